"""Who may still change an answer or the gold, and what they are told."""

import pytest
from django.test import Client

from annotation.items import bulk_changes
from annotation.models import Judgment, Resolution
from annotation.projects.services import add_member, remove_member
from annotation.projects.settings import change_settings
from baobian.api.endpoints import identity_of
from tests.factories import answer, ask, disputes, export, make_project, rule, run_jobs, send, take

pytestmark = pytest.mark.django_db
REVISION = {"label": "negative", "revise": True}


def remove(team, user):
    remove_member(team.organizer, team.project.pk, user.username)


def archive(team, user):
    change_settings(team.organizer, team.project.pk, state="archived")


def deactivate(team, user):
    user.is_active = False
    user.save()


def answered(*labels, **settings):
    """The team, its first annotator and their assignment."""
    team = make_project(["还行"], "sentence", max(len(labels), 2), **settings)
    people = zip(team.annotators, labels, strict=False)
    held = [answer(user, team.project, label) for user, label in people]
    return team, team.annotators[0], held[0]


def gold(team):
    return [row["label"] for row in export(team)]


@pytest.mark.parametrize(
    ("end", "why"), [(remove, "removed"), (archive, "archived"), (deactivate, "removed")]
)
def test_a_revision_after_the_end_moves_no_gold_and_says_why(end, why):
    team, user, held = answered("positive", "positive")
    end(team, user)
    reply = send(user, held, REVISION)
    assert (reply.status_code, why in reply.json()["detail"]) == (409, True)
    assert (gold(team), Judgment.objects.count()) == (["positive"], 2)


@pytest.mark.parametrize(("end", "reason"), [(remove, "removed"), (archive, "archived")])
def test_a_first_answer_on_its_way_is_stored_and_may_be_sent_again(end, reason):
    team = make_project(["还行"], "sentence")
    user = team.annotators[0]
    held = take(user, team.project)
    end(team, user)
    for body in ("none", "none", {"label": "none", "revise": True}):
        assert send(user, held, body).json()["reason"] == reason
    assert Judgment.objects.count() == 1


@pytest.mark.parametrize("end", [remove, archive])
def test_a_skipped_item_cannot_be_taken_up_after_the_end(end):
    team, _, _ = answered("positive")
    user = team.annotators[1]
    send(user, held := take(user, team.project), {"reason": "不懂"}, "skip")
    end(team, user)
    assert send(user, held, "positive").status_code == 409
    assert gold(team) == []


def test_a_pause_or_a_return_to_the_project_allows_revisions():
    team, user, held = answered("positive", "negative")
    remove(team, user)
    add_member(team.organizer, team.project.pk, user.username, "annotator")
    change_settings(team.organizer, team.project.pk, state="paused")
    assert send(user, held, REVISION).json()["revision"] == "replaced"
    assert gold(team) == ["negative"]


@pytest.mark.parametrize(
    ("end", "status", "why"), [(remove, 404, "member"), (archive, 409, "arch")]
)
def test_nobody_rules_after_the_end(end, status, why):
    team, _, _ = answered("positive", "negative", arbiters=1, arbitration="review")
    [arbiter] = team.arbiters
    [dispute] = disputes(arbiter, team.project)
    end(team, arbiter)
    reply = rule(arbiter, dispute, "mixed")
    assert (reply.status_code, why in reply.json()["detail"]) == (status, True)
    assert not Resolution.objects.exists()


def test_a_revision_of_a_decided_item_is_reported_as_flagged_each_time_it_is_sent():
    team, user, held = answered("positive", "none", "positive")
    assert [send(user, held, REVISION).json()["revision"] for _ in range(2)] == ["flagged"] * 2
    assert (gold(team), Judgment.objects.count()) == (["positive"], 4)


@pytest.mark.parametrize("calibration", [0, 1])
@pytest.mark.parametrize("undoing", ["withdraw", "reopen"])
def test_a_revision_that_counts_for_nothing_is_reported_so(undoing, calibration):
    team, user, held = answered("positive", "positive", calibration=calibration)
    if undoing == "withdraw":
        bulk_changes.withdraw_answers(team.organizer, team.project.pk, user.username)
    else:
        bulk_changes.reopen_items(team.organizer, team.project.pk, [team.project.items.get().pk])
    run_jobs()
    assert send(user, held, REVISION).json()["revision"] == "uncounted"


def test_a_page_made_for_one_person_does_nothing_as_another():
    team = make_project(["还行"], "sentence")
    first, second = team.annotators
    browser = Client(headers={"X-Page-Owner": identity_of(first)})
    browser.force_login(second)
    paths = [f"assignments/{take(second, team.project)['id']}/answer/"]
    for path in [*paths, f"projects/{team.project.pk}/next/"]:
        reply = browser.post(f"/api/v1/{path}", {"label": "none"}, "application/json")
        assert (reply.status_code, reply.json()["code"]) == (401, "other_user")
    assert not Judgment.objects.exists()
    browser.force_login(first)
    assert browser.post(f"/api/v1/projects/{team.project.pk}/next/").json()["assignment"]


def test_only_those_who_rule_are_told_of_disputes():
    team, user, _ = answered("positive", "negative", arbiters=1, arbitration="review")
    told = ask(team.arbiters[0], team.project)
    assert (told["disputes"], "other people" in told["message"]) == (1, False)
    assert "disputes" not in ask(user, team.project)
