"""One campaign neither reveals another's answers nor ruins its training data unnoticed."""

import pytest

from tests.analysis.campaigns.helpers import call, hand_in, logged_in, make_team, publish
from tests.analysis.campaigns.split_helpers import (
    SPLITS,
    add_track,
    another_campaign,
    change,
    ids,
    mistakes_page,
    on_the_test_split,
    plain_world,
    released,
)
from tests.annotation.releases.test_splits import prose
from tests.factories import make_corpus

pytestmark = pytest.mark.django_db
TEXTS = [f"屏幕很亮{prose(n, 12)}" for n in range(len(SPLITS))]


def page(world, path):
    return logged_in(world.organizer).get(f"/{path}").text


def close(world):
    call(world.organizer, "post", f"phases/{world.phase}/close/")


def test_another_campaign_cannot_take_as_gold_what_one_hands_out():
    first = on_the_test_split(plain_world())
    second = another_campaign(first, "第二届")
    assert "hands out" in add_track(second, 400, project=first.project.pk)["detail"]
    whole = add_track(second, kind="sentence", corpus=first.project.corpus_id)["id"]
    assert "hands out" in change(second, whole, 400, project=first.project.pk)["detail"]
    assert ids(first.organizer, first.track, "training") == []


def test_a_later_track_cannot_test_on_rows_that_its_own_teams_could_download():
    world = on_the_test_split(plain_world())
    make_team(world)
    assert "hands out" in add_track(world, 400, name="全部", project=world.project.pk)["detail"]


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_draft_cannot_empty_the_training_data_of_a_running_campaign(is_copy):
    first = on_the_test_split(plain_world())
    team, draft = make_team(first), another_campaign(first, "试一试")
    corpus = make_corpus(first.organizer, TEXTS).pk if is_copy else first.project.corpus_id
    assert "remove most" in add_track(draft, 400, kind="emotion", corpus=corpus)["detail"]
    assert ids(team, first.track, "training") == ["D13", "D14"]
    add_track(draft, project=first.project.pk, split="test")
    publish(first, accept_gaps=True)
    add_track(draft, kind="emotion", corpus=corpus)


def test_the_pages_count_the_rows_that_a_draft_holds_out_and_name_only_that_draft():
    first = on_the_test_split(plain_world())
    team, other = make_team(first), another_campaign(first, "无关")
    add_track(other, kind="sentence", corpus=make_corpus(first.organizer, ["周末去爬山"]).pk)
    pages = f"tracks/{first.track}/", f"{first.path}organize/"
    assert not any("teams do not get" in page(first, path) for path in pages)
    copied = make_corpus(first.organizer, [TEXTS[12]]).pk
    body = {"name": "第二届", "kinds": ["sentence"], "time_zone": "Asia/Shanghai"}
    body |= {"judged_texts": copied, "pooled_texts": copied}
    made = logged_in(first.organizer).post("/campaigns/new/", body, follow=True)
    assert "reveal the new test texts: 1." in made.text
    assert ids(team, first.track, "training") == ["D14"]
    assert all("campaigns (第二届): 1." in page(first, path) for path in pages)


def test_a_development_run_is_scored_again_when_a_draft_takes_its_rows():
    splits = ["test", "train", "dev", "dev"]
    first = on_the_test_split(released(lambda n: "positive", splits, kind="sentence"))
    body = {"name": "开发", "closes_at": "2099-01-01", "is_development": True}
    phase = call(first.organizer, "post", f"{first.path}phases/", body)["id"]
    rows = [{"id": key, "label": "negative"} for key in ("D3", "D4")]
    run = hand_in(make_team(first), first.track, rows, phase=phase)
    copied = make_corpus(first.organizer, [TEXTS[3]]).pk
    add_track(another_campaign(first, "试一试"), kind="sentence", corpus=copied)
    mistakes_page(first.organizer, run)
    listed = mistakes_page(first.organizer, run)
    assert (TEXTS[2] in listed, TEXTS[3] in listed) == (True, False)


def test_two_campaigns_may_share_a_test_split_but_neither_publishes_while_the_other_is_open():
    first = on_the_test_split(plain_world())
    second = on_the_test_split(first)
    assert "still accepts runs" in page(first, f"{first.path}organize/")
    close(first)
    refused = call(first.organizer, "patch", first.path, {"state": "published"}, 409)
    assert "still accepts runs" in refused["detail"]
    publish(second)
    assert "have been published" in page(first, f"tracks/{first.track}/")
    publish(first)


@pytest.mark.parametrize(("texts", "status"), [(TEXTS[:3], 409), (["不错", "周末去爬山"], 200)])
def test_the_same_texts_in_another_corpus_are_not_revealed_either(texts, status):
    first = on_the_test_split(plain_world())
    second = another_campaign(first, "第二届")
    add_track(second, kind="sentence", corpus=make_corpus(first.organizer, texts).pk)
    call(first.organizer, "patch", second.path, {"state": "open"})
    close(first)
    call(first.organizer, "patch", first.path, {"state": "published"}, status)


def test_a_draft_on_the_same_texts_is_a_warning_when_publishing():
    first = on_the_test_split(plain_world())
    add_track(another_campaign(first, "试一试"), project=first.project.pk, split="test")
    assert "The draft “试一试”" in page(first, f"{first.path}organize/")
    close(first)
    refused = call(first.organizer, "patch", first.path, {"state": "published"}, 409)
    assert "The draft “试一试”" in refused["detail"]
    asked = logged_in(first.organizer).post(f"/{first.path}state/", {"state": "published"})
    assert "Publish anyway" in asked.text
    publish(first, accept_gaps=True)
