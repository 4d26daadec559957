import pytest

from annotation.items import bulk_changes
from annotation.models import Assignment, Judgment, Project
from annotation.projects.services import remove_member
from annotation.queue.seats import stuck_items
from tests.factories import (
    answer,
    api,
    ask,
    disputes,
    export,
    make_project,
    rule,
    run_jobs,
    send,
    take,
)

pytestmark = pytest.mark.django_db


def post(team, path):
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/{path}/", {})
    assert reply.status_code == 200, reply.content
    run_jobs()


def withdraw(team, user):
    post(team, f"members/{user.username}/withdraw")


def vote(team, *labels):
    people = team.annotators + team.arbiters
    return [answer(user, team.project, label) for user, label in zip(people, labels, strict=False)]


def reopen(team):
    item_ids = team.project.items.values_list("pk", flat=True)
    bulk_changes.reopen_items(team.organizer, team.project.pk, item_ids)
    run_jobs()


def gold(team):
    return [(row["label"], row["basis"]) for row in export(team)]


def test_a_reopened_item_is_labelled_afresh_and_keeps_its_history():
    team = make_project(["还行"], "sentence")
    [old, _] = vote(team, "positive", "positive")
    reopen(team)
    assert gold(team) == []
    send(team.annotators[0], old, {"label": "mixed", "revise": True})
    vote(team, "none", "none")
    assert gold(team) == [("none", "agreed")]
    assert [row["counted"] for row in export(team, "history")] == [False] * 3 + [True] * 2


def test_reopening_touches_no_other_projects_items():
    team, other = make_project(["好"], "sentence"), make_project(["差"], "sentence")
    vote(other, "negative", "negative")
    bulk_changes.reopen_items(team.organizer, team.project.pk, [other.project.items.get().pk])
    run_jobs()
    assert gold(other) == [("negative", "agreed")]


def test_an_item_that_everyone_skipped_is_stuck_until_it_is_requeued():
    team = make_project(["看不懂"], "sentence")
    for user in team.annotators:
        send(user, take(user, team.project), {"reason": "太短"}, "skip")
    assert stuck_items(team.project).count() == 1
    post(team, "requeue")
    assert stuck_items(team.project).count() == 0
    vote(team, "none", "none")
    assert gold(team) == [("none", "agreed")]


def test_withdrawn_answers_are_kept_and_their_items_go_to_others():
    team = make_project(["还行"], "sentence", 3)
    [held, _] = vote(team, "positive", "positive")
    withdraw(team, team.annotators[0])
    send(team.annotators[0], held, {"label": "positive", "note": "再想想", "revise": True})
    assert gold(team) == []
    assert take(team.annotators[0], team.project) is None
    answer(team.annotators[2], team.project, "positive")
    assert gold(team) == [("positive", "agreed")]
    assert Judgment.objects.count() == 4


def test_a_third_annotators_answer_takes_the_seat_of_a_withdrawn_one():
    team = make_project(["还行"], "sentence", 3)
    vote(team, "negative", "positive", "positive")
    withdraw(team, team.annotators[0])
    assert gold(team) == [("positive", "agreed")]


def test_an_arbiters_answer_waits_until_two_annotators_differ_again():
    team = make_project(["还行"], "sentence", 3, arbiters=1)
    vote(team, "negative", "positive")
    answer(team.arbiters[0], team.project, "negative")
    withdraw(team, team.annotators[0])
    assert gold(team) == []
    answer(team.annotators[2], team.project, "negative")
    assert gold(team) == [("negative", "majority")]


def test_a_ruling_outlasts_a_withdrawal():
    team = make_project(["还行"], "sentence", arbitration="review")
    vote(team, "negative", "positive")
    rule(team.organizer, disputes(team.organizer, team.project)[0], "mixed")
    withdraw(team, team.annotators[0])
    assert gold(team) == [("mixed", "ruled")]


def test_a_change_of_arbitration_moves_the_items_that_wait():
    team = make_project(["还行"], "sentence", arbiters=1)
    vote(team, "negative", "positive")
    take(team.arbiters[0], team.project)
    Project.objects.update(arbitration="review")
    bulk_changes.apply_arbitration(team.organizer, team.project.pk)
    run_jobs()
    assert take(team.arbiters[0], team.project) is None
    assert len(disputes(team.arbiters[0], team.project)) == 1


def test_a_hidden_check_goes_once_to_each_newcomer_and_moves_no_gold():
    team = make_project([f"第{n}句" for n in range(8)], "sentence", 3, check_every=2)
    first, _, newcomer = team.annotators
    while not gold(team):
        vote(team, "positive", "positive")
    item_ids = team.project.items.values_list("pk", flat=True)
    assert bulk_changes.set_checks(team.organizer, team.project.pk, item_ids, True) == len(
        gold(team)
    )
    checked = [row["id"] for row in export(team)]
    while ask(first, team.project)["assignment"]:
        answer(first, team.project, "none")
    seen = []
    while held := take(newcomer, team.project):
        seen.append(held["item"])
        send(newcomer, held, "none")
    assert [key for key in seen if key in checked] == checked
    assert gold(team)[0] == ("positive", "agreed")
    checks = Assignment.objects.filter(purpose="check")
    assert set(checks.values_list("member__user", "state")) == {(newcomer.pk, "noted")}


def test_what_is_no_longer_a_check_is_taken_back_from_whoever_holds_it():
    team = make_project(["很好", "很差"], "sentence", 3, check_every=2)
    vote(team, "positive", "positive")
    check = [team.project.items.get(key="D1").pk]
    for user in team.annotators[:2]:
        remove_member(team.organizer, team.project.pk, user.username)
    bulk_changes.set_checks(team.organizer, team.project.pk, check, True)
    take(team.annotators[2], team.project)
    held = Assignment.objects.get(purpose="check", state="leased")
    bulk_changes.set_checks(team.organizer, team.project.pk, check, False)
    held.refresh_from_db()
    assert held.state == "expired"
