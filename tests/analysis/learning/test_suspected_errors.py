import pytest

from analysis.models.learning import Doubt
from annotation.items.bulk_changes import set_checks
from annotation.projects.settings import change_settings
from tests.analysis.learning.helpers import call, make_team, settle, switch, texts, truth
from tests.factories import rule, run_jobs

pytestmark = pytest.mark.django_db
PLANTED = {texts(100)[n] for n in (10, 21, 32)}


def listed(team, user=None):
    return call(team, "doubts/", user=user).json()["doubts"]


def search(team):
    assert call(team, "doubts/", {}).status_code == 202
    run_jobs()


def opened(team, user, item_id):
    return call(team, f"disputes/?item={item_id}", user=user)


@pytest.fixture
def team():
    team = make_team(100, arbiters=1)
    flipped = {"positive": "negative", "negative": "positive"}
    settle(team, 100, lambda text: flipped[truth(text)] if text in PLANTED else truth(text))
    search(team)
    return team


def test_planted_errors_come_first_with_the_models_answer(team):
    first = listed(team, team.arbiters[0])[:3]
    assert {each["text"]: each["model"]["label"] for each in first} == {
        text: truth(text) for text in PLANTED
    }


def test_a_label_that_was_hidden_since_is_not_offered(team):
    assert {each["model"]["label"] for each in listed(team)} == {"positive", "negative"}
    change_settings(team.organizer, team.project.pk, labels=["negative", "none"])
    assert {each["model"]["label"] for each in listed(team)} == {"negative"}


def test_correcting_or_keeping_gold_takes_it_off_the_list_for_good(team):
    [arbiter], before = team.arbiters, listed(team)
    rulings = ((arbiter, "model"), (arbiter, "gold"), (team.organizer, "gold"))
    for doubt, (person, side) in zip(before, rulings, strict=False):
        [dispute] = opened(team, person, doubt["id"]).json()["disputes"]
        assert rule(person, dispute, doubt[side]).status_code == 200
    assert listed(team) == before[3:]
    search(team)
    assert not PLANTED & {each["text"] for each in listed(team)}


def test_an_arbiter_gets_no_say_on_other_gold_nor_sees_a_hidden_check(team):
    [arbiter], doubted = team.arbiters, [each["id"] for each in listed(team)]
    undoubted = team.project.items.exclude(pk__in=doubted).first().pk
    set_checks(team.organizer, team.project.pk, doubted[:1], True)
    assert [each["id"] for each in listed(team, arbiter)] == doubted[1:]
    assert [opened(team, arbiter, pk).status_code for pk in (undoubted, doubted[0])] == [403, 403]


def test_one_click_keeps_the_gold_or_takes_the_models_answer_once(team, client):
    client.force_login(team.arbiters[0])
    page = f"/projects/{team.project.pk}/doubts/"
    assert page in client.get("/").text
    kept, taken = Doubt.objects.select_related("gold").order_by("-strength")[:2]
    for doubt, side in [(kept, "gold"), (taken, "model"), (kept, "model")]:
        reply = client.post(f"{page}{doubt.pk}/", {"for": side}, follow=True)
    assert len(reply.context["messages"]) == 1
    assert [each.item.gold.answer for each in (kept, taken)] == [kept.gold.answer, taken.answer]
    assert not {kept.item_id, taken.item_id} & {each["id"] for each in listed(team)}


def test_a_new_model_lists_its_strongest_doubts_unasked():
    team, wrong = make_team(150), set(texts(150)[::8])
    settle(team, 150, lambda text: "mixed" if text in wrong else truth(text))
    switch(team, on=True)
    run_jobs()
    doubted = {each["text"] for each in listed(team)}
    assert len(doubted) == 15
    assert len(doubted & wrong) > 12
