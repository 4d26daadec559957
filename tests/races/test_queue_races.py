"""Real threads on a real database, each with its own connection."""

import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from annotation.items.verification import find_faults
from annotation.models import Assignment, Item, Judgment, Resolution, Ticket
from annotation.queue.leases import end_leases
from annotation.queue.shares import seats_of
from tests.factories import answer, disputes, export, make_project, rule, send, take

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*calls):
    barrier = threading.Barrier(len(calls))

    def run(call):
        try:
            barrier.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def project_of(count, **settings):
    return make_project([f"第{n}句" for n in range(count)], kind="sentence", **settings)


def work(user, project, label):
    while held := take(user, project):
        assert send(user, held, label).status_code == 200


def voters(team):
    names = defaultdict(list)
    for row in export(team, "judgments"):
        names[row["id"]].append(row["annotator"])
    return list(names.values())


@pytest.mark.parametrize("items", [10, 80])
def test_twenty_people_with_two_tabs_each_give_every_item_exactly_two_answers(items):
    team = project_of(items, annotators=20)
    at_once(*(partial(work, user, team.project, "none") for user in team.annotators * 2))
    assert [len(set(names)) for names in voters(team)] == [2] * items
    assert Judgment.objects.count() == 2 * items
    assert not Ticket.objects.exists()


def test_two_tabs_are_given_the_same_item():
    team = project_of(10)
    tabs = at_once(*[partial(take, team.annotators[0], team.project)] * 6)
    assert all(tab == tabs[0] for tab in tabs)
    assert Assignment.objects.count() == 1


def test_one_answer_sent_many_times_at_once_is_stored_once():
    team = project_of(1)
    user = team.annotators[0]
    replies = at_once(*[partial(send, user, take(user, team.project), "none")] * 6)
    assert {reply.status_code for reply in replies} == {200}
    assert Judgment.objects.count() == 1


def test_of_different_answers_sent_at_once_one_wins():
    team = project_of(1)
    user = team.annotators[0]
    held = take(user, team.project)
    replies = at_once(*(partial(send, user, held, label) for label in ("none", "mixed", "void")))
    assert Counter(reply.status_code for reply in replies) == {200: 1, 409: 2}


def test_disagreements_get_exactly_one_third_person():
    team = project_of(40, annotators=5)
    labels = ("positive", "negative", "mixed", "none", "void")
    crowd = [
        partial(work, u, team.project, label)
        for u, label in zip(team.annotators, labels, strict=True)
    ]
    at_once(*crowd)
    at_once(*crowd)
    assert [len(set(names)) for names in voters(team)] == [3] * 40
    assert set(Item.objects.values_list("state", flat=True)) == {"disputed"}


def test_answers_racing_with_expiry_are_all_kept_and_none_counts_twice():
    team = project_of(60, annotators=6)

    def expire():
        for _ in range(10):
            end_leases(
                Assignment.objects.filter(
                    pk__in=list(Assignment.objects.values_list("pk", flat=True))
                )
            )

    at_once(expire, *(partial(work, user, team.project, "none") for user in team.annotators))
    for user in team.annotators * 2:
        work(user, team.project, "none")
    assert [len(names) for names in voters(team)] == [2] * 60
    assert (
        Judgment.objects.count() == Assignment.objects.filter(state__in=["counted", "late"]).count()
    )


def test_of_two_rulings_at_once_one_is_refused():
    team = project_of(1, arbiters=2, arbitration="review")
    answer(team.annotators[0], team.project, "positive")
    answer(team.annotators[1], team.project, "negative")
    [dispute] = disputes(team.arbiters[0], team.project)
    replies = at_once(*(partial(rule, arbiter, dispute, "mixed") for arbiter in team.arbiters))
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert Resolution.objects.count() == 1


@pytest.mark.parametrize("answers", [1, 2, 5])
def test_models_racing_with_people_hold_the_first_seat_or_none(answers):
    team = project_of(40, annotators=6, models=2, answers=answers, overlap=0.5)
    everyone = team.models * 2 + team.annotators
    at_once(*(partial(work, user, team.project, "none") for user in everyone))
    for user in team.annotators * 2:
        work(user, team.project, "none")
    assert not Item.objects.filter(gold=None).exists()
    votes = Assignment.objects.filter(state="counted")
    assert set(votes.filter(member__role="model").values_list("seat", flat=True)) <= {1}
    assert votes.count() == sum(seats_of(team.project, item.pk) for item in Item.objects.all())
    assert list(find_faults()) == []
