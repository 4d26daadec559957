import pytest
from django.core.files.storage import default_storage

from analysis.learning import priority, training
from analysis.learning.suggesting import store_suggestions
from analysis.methods import Prediction, fit_method, learned
from analysis.models.learning import Fit
from annotation.items.bulk_changes import reopen_items
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Item, Project, Suggestion
from annotation.models.releases import Release
from annotation.projects.deletion import delete_project
from annotation.projects.settings import change_settings
from annotation.releases.services import start_release
from baobian.jobs.services import cancel_job
from baobian.uploads import delete_upload
from tests.analysis.learning.helpers import (
    call,
    jobs_started_by_a_sweep,
    make_team,
    model_file,
    settle,
    state_of,
    switch,
    texts,
    truth,
)
from tests.analysis.studies.lab import Lab
from tests.factories import answer, make_project, run_jobs, take

pytestmark = pytest.mark.django_db


@pytest.fixture
def short_reserve(monkeypatch):
    """Twenty items are made ready at once, and again when fewer than five are left."""
    monkeypatch.setattr(priority, "RESERVE", 5)
    monkeypatch.setattr(priority, "RESERVE_PER_PERSON", 0)


def suggested_positions():
    return sorted(set(Suggestion.objects.values_list("item__position", flat=True)))


@pytest.mark.parametrize("kind", ["word", "sentence", "triple", "emotion"])
def test_with_no_gold_it_suggests_what_the_lexicon_does(kind):
    text = "屏幕很清晰，我很高兴"
    team = make_project([text], kind=kind)
    assert switch(team, on=True, threshold=0)["model"]["method"] == "lexicon"
    scheme = team.project.scheme
    [(expected, _)] = fit_method("lexicon", scheme, texts=[text]).predict([text])
    assert scheme.load(take(team.annotators[0], team.project)["suggestion"]) == expected


def test_it_retrains_ever_more_rarely_as_gold_grows():
    team = make_team(300)
    assert switch(team, on=True)["next_fit_at"] == 30
    settle(team, 29)
    assert jobs_started_by_a_sweep() == 0
    settle(team, 171)
    assert jobs_started_by_a_sweep() == 1
    state = state_of(team)
    model = state["model"]
    assert (state["next_fit_at"], model["trained_on"] + model["held_out"]) == (260, 200)
    assert model["score"] > 0.9 > model["rival_score"]
    held = take(team.annotators[0], team.project)
    assert held["suggestion"]["label"] == truth(held["text"])
    assert jobs_started_by_a_sweep() == 0
    settle(team, 60)
    assert (jobs_started_by_a_sweep(), state_of(team)["next_fit_at"]) == (1, 300)


def test_only_the_front_of_the_queue_is_served_and_it_is_topped_up(short_reserve):
    team = make_team()
    switch(team, on=True)
    assert suggested_positions() == list(range(1, 21))
    settle(team, 15)
    assert jobs_started_by_a_sweep() == 0
    settle(team, 1)
    assert jobs_started_by_a_sweep() == 1
    assert (suggested_positions(), Suggestion.objects.count()) == (list(range(1, 37)), 36)


def test_the_second_annotators_items_are_served_if_both_see_suggestions():
    team = make_team(3, suggest_to="both")
    for _ in range(3):
        answer(team.annotators[0], team.project, "none")
    switch(team, on=True, threshold=0)
    assert take(team.annotators[1], team.project)["suggestion"]


def test_a_model_that_is_no_better_is_not_adopted_and_one_file_is_kept(
    django_capture_on_commit_callbacks,
):
    team = make_team(200)
    switch(team, on=True)
    first = model_file(team)
    settle(team, 100)
    with django_capture_on_commit_callbacks(execute=True):
        jobs_started_by_a_sweep()
    second = model_file(team)
    settle(team, 100, lambda text: "mixed" if training.split_value(text) > 0.2 else truth(text))
    jobs_started_by_a_sweep()
    assert [fit["is_adopted"] for fit in state_of(team)["curve"]] == [True, True, False]
    assert model_file(team) == second
    assert [default_storage.exists(name) for name in (first, second)] == [False, True]


def test_no_model_is_scored_on_what_it_or_its_rival_trained_on(monkeypatch):
    trained, scored, quality = set(), set(), learned.quality

    def noting_fit(*arguments, examples, **options):
        trained.update(each.text for each in examples)
        return fit_method(*arguments, examples=examples, **options)

    def noting_quality(predictor, examples):
        assert not trained & {each.text for each in examples}
        scored.add(len(examples))
        return quality(predictor, examples)

    monkeypatch.setattr(training, "fit_method", noting_fit)
    monkeypatch.setattr(training, "quality", noting_quality)
    monkeypatch.setattr(training, "MAX_HELD_OUT", 15)
    team = make_team(200)
    settle(team, 60)
    switch(team, on=True)
    settle(team, 140)
    jobs_started_by_a_sweep()
    assert len(state_of(team)["curve"]) == 3
    assert max(scored) < 25


def test_an_answer_that_is_not_gold_teaches_nothing():
    team = make_team(70)
    for _ in range(60):
        answer(team.annotators[0], team.project, "mixed")
    assert switch(team, on=True)["model"]["trained_on"] == 0


def test_a_reopened_item_or_a_copy_gets_no_suggestion_from_a_model_that_was_taught_it():
    originals = texts(100)
    taught = next(text for text in originals if training.split_value(text) > 0.2)
    copies = [taught, taught.replace("，", " ,").replace("号", "號")]
    team = make_project(
        [*originals, *copies, "新房：泳池"], kind="sentence", share_duplicates=False
    )
    settle(team, 100)
    assert switch(team, on=True, threshold=0)["model"]["method"] == "learned"
    item = team.project.items.filter(text=taught).earliest("position")
    reopen_items(team.organizer, team.project.pk, [item.pk])
    run_jobs()
    assert (jobs_started_by_a_sweep(), jobs_started_by_a_sweep()) == (1, 0)
    learned = Suggestion.objects.filter(method="learned")
    assert list(learned.values_list("item__text", flat=True)) == ["新房：泳池"]


@pytest.mark.parametrize(("confidences", "is_shown"), [((0.3, 0.9), True), ((0.9, 0.3), False)])
def test_the_newest_suggestion_decides_whether_one_is_shown(confidences, is_shown):
    team = make_team(1)
    assert switch(team, on=True)["threshold"] == 0.5
    for confidence in confidences:
        prediction = Prediction(Answer("mixed"), confidence)
        store_suggestions(team.project, "mine", {team.project.items.get().pk: prediction})
    answer(team.annotators[0], team.project, "none")
    assert call(team, "assistance/").json()["accepted"]["n"] == is_shown


def test_nothing_runs_while_it_is_off_paused_or_cancelled(clock):
    team = make_team()
    cancel_job(team.organizer, call(team, "learning/", {"on": True}).json()["job"]["id"])
    assert jobs_started_by_a_sweep() == 0
    clock(hours=1)
    change_settings(team.organizer, team.project.pk, state="paused")
    assert jobs_started_by_a_sweep() == 0
    change_settings(team.organizer, team.project.pk, state="open")
    assert jobs_started_by_a_sweep() == 1
    switch(team, on=False)
    settle(team, 100)
    assert jobs_started_by_a_sweep() == 0


def test_a_lost_model_or_one_for_other_labels_is_made_again():
    team = make_team()
    settle(team, 100)
    switch(team, on=True)
    delete_upload(model_file(team))
    call(team, "learning/train/", {})
    run_jobs()
    assert state_of(team)["model"]["trained_on"]
    assert default_storage.exists(model_file(team))
    Project.objects.update(hidden_labels=["positive"])
    assert (jobs_started_by_a_sweep(), jobs_started_by_a_sweep()) == (1, 0)
    assert take(team.annotators[0], team.project)["suggestion"]["label"] != "positive"


def test_active_ordering_puts_the_least_sure_first_is_undone_and_stays_on_the_card(
    short_reserve, client
):
    odd = "明天开会"
    team = make_project([*texts(180), odd], kind="sentence")
    settle(team, 100)
    positions = list(Item.objects.order_by("pk").values_list("position", flat=True))
    assert not switch(team, on=True)["was_reordered"]
    assert switch(team, active_ordering=True, threshold=0)["was_reordered"]
    take(team.annotators[0], team.project)
    assert Assignment.objects.get(item__text=odd).suggestion
    assert not switch(team, on=False)["active_ordering"]
    assert all(each.position == each.item.position for each in team.project.tickets.all())
    assert list(Item.objects.order_by("pk").values_list("position", flat=True)) == positions
    start_release(team.organizer, team.project.pk, language="en")
    run_jobs()
    page = f"/projects/{team.project.pk}/releases/{Release.objects.get().number}/"
    client.force_login(team.organizer)
    assert "not a random sample" in client.get(page, headers={"Accept-Language": "en"}).text


def test_active_ordering_draws_from_all_of_a_long_queue(short_reserve):
    plain_facts, opinions = texts(40), [f"很好，非常满意{n}" for n in range(200)]
    team = make_project(plain_facts + opinions, kind="sentence")
    switch(team, on=True, active_ordering=True)
    promoted = Item.objects.filter(pk__in=priority.promoted_items(team.project))
    assert promoted.count() == promoted.filter(position__gt=40).count() == 20
    assert jobs_started_by_a_sweep() == 0


def test_a_project_with_a_model_can_be_deleted(django_capture_on_commit_callbacks):
    team = make_team(5)
    switch(team, on=True)
    name = model_file(team)
    call(team, "labellings/", {"corpus": team.project.corpus_id})
    run_jobs()
    call(team, "learning/train/", {})
    with django_capture_on_commit_callbacks(execute=True):
        assert delete_project(team.organizer, team.project.pk)
        run_jobs()
    assert not (Project.objects.exists())
    assert not (Fit.objects.exists())
    assert not (default_storage.exists(name))


@pytest.mark.parametrize(
    "body", [{"threshold": 1.5}, {"threshold": "nan"}, {"on": "maybe"}, {"active_ordering": True}]
)
def test_bad_settings_are_refused(body):
    team = make_team(1)
    assert call(team, "learning/", body).status_code == 400
    assert not state_of(team)["on"]


def test_the_model_follows_its_lexicons_as_they_are_chosen_corrected_and_deleted():
    team = make_project(["这家店很泳池"], kind="sentence")
    lab = Lab(team.organizer)
    lexicon = lab.upload("泳池,1\n")

    def suggested():
        return Suggestion.objects.latest("pk").answer["label"]

    assert switch(team, on=True, lexicons=[lexicon])["lexicons"] == [lexicon]
    assert (suggested(), jobs_started_by_a_sweep()) == ("positive", 0)
    lab.post(f"lexicons/{lexicon}/words/", {"word": "泳池", "polarity": -1})
    path, body = f"projects/{team.project.pk}/labellings/", {"corpus": team.project.corpus_id}
    assert "lexicons have changed" in lab.refusal(path, body)
    assert (jobs_started_by_a_sweep(), suggested()) == (1, "negative")
    lab.api.delete(f"/api/v1/lexicons/{lexicon}/")
    assert (jobs_started_by_a_sweep(), jobs_started_by_a_sweep()) == (1, 0)
    assert state_of(team)["lexicons"] == []
    foreign = Lab().upload("泳池,1\n")
    assert call(team, "learning/", {"lexicons": [foreign]}).status_code == 400


@pytest.mark.parametrize(
    ("method", "shown"), [("gpt", "mixed"), ("neural", "mixed"), ("wlda", "positive")]
)
def test_the_model_gives_way_to_outside_suggestions_and_the_encoders(method, shown):
    team = make_project(["屏幕很清晰"], kind="sentence")
    store_suggestions(team.project, method, {Item.objects.get().pk: Prediction(Answer("mixed"), 1)})
    switch(team, on=True)
    assert take(team.annotators[0], team.project)["suggestion"]["label"] == shown
