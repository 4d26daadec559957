import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.editor import answering
from annotation.models import Judgment, Resolution
from annotation.rulings import services as rulings
from baobian.errors import InputError
from tests.factories import (
    answer,
    api,
    ask,
    disputes,
    export,
    make_project,
    rule,
    send,
    take,
    triple,
)

pytestmark = pytest.mark.django_db
TEXT = "画面很清晰，但电池不耐用"
WEAK = triple(TEXT, "电池", "不耐用", -1)


def said(phrase):
    return {"triples": [triple(TEXT, None, phrase, 1), WEAK]}


@pytest.fixture
def team():
    """Three boundaries for one phrase, and agreement on the other."""
    team = make_project([TEXT], arbiters=1)
    people = [*team.annotators, *team.arbiters]
    team.assignments = [
        answer(user, team.project, said(phrase))
        for user, phrase in zip(people, ("清晰", "很清晰", "画面很清晰"), strict=True)
    ]
    return team


def test_a_dispute_has_no_names_and_only_what_differs_is_open(team):
    [dispute] = disputes(team.arbiters[0], team.project)
    assert dispute["label"] == "mixed"
    assert [group["settled"] for group in dispute["groups"]] == [None, [WEAK]]
    assert not any(user.username in str(dispute) for user in team.annotators)


def test_a_ruling_is_gold_and_repeating_it_changes_nothing(team):
    [dispute] = disputes(team.arbiters[0], team.project)
    for _ in range(2):
        assert rule(team.arbiters[0], dispute, said("很清晰")).status_code == 200
    assert export(team) == [
        {"id": "D1", "text": TEXT, "label": "mixed", "basis": "ruled"} | said("很清晰")
    ]
    assert len(export(team, "judgments")) == 3
    assert Resolution.objects.count() == 1
    assert ask(team.annotators[0], team.project)["reason"] == "finished"


def test_the_second_of_two_arbiters_is_told_that_the_item_changed(team):
    [dispute] = disputes(team.organizer, team.project)
    rule(team.arbiters[0], dispute, said("很清晰"))
    assert rule(team.organizer, dispute, said("清晰")).status_code == 409


def test_an_edit_while_the_arbiter_has_the_item_open_stops_the_ruling(team):
    [dispute] = disputes(team.arbiters[0], team.project)
    send(team.annotators[0], team.assignments[0], {"label": "none", "revise": True})
    assert rule(team.arbiters[0], dispute, said("清晰")).status_code == 409
    [dispute] = disputes(team.arbiters[0], team.project)
    assert dispute["answers"][0]["label"] == "none"


def test_a_revision_after_a_ruling_flags_the_item_and_changes_no_gold(team):
    rule(team.arbiters[0], disputes(team.arbiters[0], team.project)[0], said("很清晰"))
    before = export(team), export(team, "judgments")
    send(team.annotators[0], team.assignments[0], {"label": "none", "revise": True})
    assert (export(team), export(team, "judgments")) == before
    [dispute] = disputes(team.arbiters[0], team.project)
    assert dispute["flagged"]
    assert rule(team.arbiters[0], dispute, said("很清晰")).status_code == 200
    assert disputes(team.arbiters[0], team.project) == []


def test_review_arbitration_asks_no_third_person():
    team = make_project([TEXT], arbiters=1, arbitration="review")
    answer(team.annotators[0], team.project, said("清晰"))
    answer(team.annotators[1], team.project, said("很清晰"))
    assert take(team.arbiters[0], team.project) is None
    assert len(disputes(team.arbiters[0], team.project)[0]["answers"]) == 2


@pytest.mark.parametrize(("arbiters", "shown"), [(0, 1), (1, 0)])
def test_the_organizer_sees_two_answers_only_when_no_third_person_is_left(arbiters, shown):
    team = make_project([TEXT], arbiters=arbiters)
    answer(team.annotators[0], team.project, said("清晰"))
    answer(team.annotators[1], team.project, said("很清晰"))
    assert len(disputes(team.organizer, team.project)) == shown
    assert all(disputes(arbiter, team.project) == [] for arbiter in team.arbiters)


def test_an_arbiter_cannot_rule_on_an_item_that_is_not_in_dispute():
    team = make_project([TEXT], arbiters=1)
    guess = {"id": team.project.items.get().pk, "stamp": "1-0-0"}
    assert rule(team.arbiters[0], guess, "none").status_code == 403


@pytest.mark.parametrize(("stated", "status"), [(False, 400), (True, 200), (None, 200)])
def test_a_label_against_the_marks_needs_an_override_from_who_states_one(team, stated, status):
    [dispute] = disputes(team.arbiters[0], team.project)
    body = said("清晰") | {"label": "none"} | ({} if stated is None else {"override": stated})
    assert rule(team.arbiters[0], dispute, body).status_code == status
    assert Resolution.objects.exists() == (status == 200)


def test_the_list_of_disputes_counts_the_third_answers_that_one_may_give():
    team = make_project(["还行", "一般"], "sentence", arbiters=1)
    for user, label in zip(team.annotators * 2, ["none", "mixed"] * 2, strict=True):
        answer(user, team.project, label)
    [arbiter] = team.arbiters

    def count(user):
        return (
            api(user).get(f"/api/v1/projects/{team.project.pk}/disputes/").json()["third_answers"]
        )

    held = take(arbiter, team.project)
    assert (count(arbiter), count(team.organizer)) == (2, 0)
    send(arbiter, held, {"reason": "不懂"}, "skip")
    assert count(arbiter) == 1


def wide(count):
    return {"triples": [{"phrase_span": [n, n + 10_000], "polarity": 1} for n in range(count)]}


@pytest.mark.parametrize("count", [3, 200, 201])
def test_marks_that_cover_too_much_are_refused_before_the_database_is_touched(count):
    with CaptureQueriesContext(connection) as queries:
        with pytest.raises(InputError, match="at most"):
            answering.submit_answer(None, 1, wide(count))
        with pytest.raises(InputError, match="at most"):
            rulings.rule(None, 1, wide(count), stamp="")
    assert len(queries) == 0


def test_marks_up_to_the_limit_are_taken_and_stored_ones_beyond_it_still_count():
    team = make_project(["好" * 11_000], arbitration="review")
    answer(team.annotators[0], team.project, wide(2))
    kind = team.project.scheme
    Judgment.objects.update(answer=kind.dump(kind.clean("好" * 11_000, wide(5))))
    answer(team.annotators[1], team.project, "none")
    [dispute] = disputes(team.organizer, team.project)
    assert len(dispute["answers"][0]["triples"]) == 5
