import random
from collections import defaultdict

import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Assignment, Item, Judgment, Ticket
from baobian.jobs.sweeper import sweep
from tests.factories import answer, api, ask, export, make_project, send, take, triple

pytestmark = pytest.mark.django_db
TEXT = "屏幕很清晰"


def sentence_project(count=1, **settings):
    return make_project([f"第{n}句" for n in range(count)], kind="sentence", **settings)


def gold(team):
    return [(row["label"], row["basis"]) for row in export(team)]


def test_one_answer_leaves_the_item_open_and_two_equal_ones_settle_it():
    team = sentence_project(annotators=3)
    a, b, c = team.annotators
    answer(a, team.project, "positive")
    assert gold(team) == []
    assert ask(a, team.project)["reason"] == "waiting"
    answer(b, team.project, "positive")
    assert gold(team) == [("positive", "agreed")]
    assert ask(c, team.project)["reason"] == "finished"


def test_the_second_person_is_told_nothing_about_the_first_answer():
    team = make_project([TEXT])
    a, b = team.annotators
    answer(a, team.project, {"triples": [triple(TEXT, "屏幕", "很清晰", 1)], "note": "秘密"})
    reply = ask(b, team.project, "?ahead=4")
    assert reply["assignment"]["suggestion"] is None
    rest = str(reply).replace(TEXT, "")
    assert not [part for part in ("屏幕", "清晰", "positive", "秘密", a.username) if part in rest]


def test_a_disagreement_between_the_only_two_people_asks_for_a_third():
    team = sentence_project()
    for user, label in zip(team.annotators, ("positive", "negative"), strict=True):
        answer(user, team.project, label)
    for user in team.annotators:
        reply = ask(user, team.project)
        assert (reply["assignment"], reply["reason"]) == (None, "third_needed")


def test_without_arbiters_another_annotator_breaks_the_tie():
    team = sentence_project(annotators=3)
    for user, label in zip(team.annotators, ("positive", "negative", "negative"), strict=True):
        answer(user, team.project, label)
    assert gold(team) == [("negative", "majority")]


def test_arbiters_get_the_disagreements_and_nothing_else():
    team = sentence_project(annotators=3, arbiters=1)
    a, b, c = team.annotators
    assert take(team.arbiters[0], team.project) is None
    answer(a, team.project, "positive")
    answer(b, team.project, "negative")
    assert take(c, team.project) is None
    answer(team.arbiters[0], team.project, "positive")
    assert gold(team) == [("positive", "majority")]


def test_asking_again_gives_the_same_item():
    team = sentence_project(40)
    assert take(team.annotators[0], team.project) == take(team.annotators[0], team.project)


def test_an_answer_replies_with_the_next_item():
    team = sentence_project(2)
    user = team.annotators[0]
    reply = send(user, take(user, team.project), "none").json()
    assert reply["assignment"]["item"] == "D2"
    assert reply == ask(user, team.project)


def test_a_repeat_changes_nothing_and_a_different_answer_needs_revise():
    team = sentence_project(2)
    user = team.annotators[0]
    first = answer(user, team.project, "none")
    assert send(user, first, "none").status_code == 200
    assert send(user, first, "mixed").status_code == 409
    assert Judgment.objects.count() == 1
    for _ in range(2):
        assert send(user, first, {"label": "mixed", "revise": True}).status_code == 200
    assert send(user, first, "none").status_code == 200
    assert [row["label"] for row in export(team, "judgments")] == ["mixed"]
    assert [row["counted"] for row in export(team, "history")] == [False, True]


def test_a_bad_answer_is_refused_and_the_item_stays_with_its_holder():
    team = sentence_project()
    user = team.annotators[0]
    held = take(user, team.project)
    for body in (
        {"label": "great"},
        {"label": "none", "note": "a\0"},
        {"label": "none", "words": [{}]},
    ):
        assert send(user, held, body).status_code == 400
    assert take(user, team.project) == held


def test_nobody_can_answer_for_someone_else():
    team = sentence_project()
    held = take(team.annotators[0], team.project)
    for other in (team.annotators[1], team.organizer):
        assert send(other, held, "none").status_code == 404


def test_a_revision_settles_the_item_again():
    team = sentence_project(annotators=3)
    a, b, c = team.annotators
    first = answer(a, team.project, "none")
    answer(b, team.project, "none")
    send(a, first, {"label": "mixed", "revise": True})
    assert gold(team) == []
    third = take(c, team.project)
    send(a, first, {"label": "none", "revise": True})
    assert gold(team) == [("none", "agreed")]
    assert take(c, team.project) is None
    send(c, third, "mixed")
    assert len(export(team, "judgments")) == 2


def test_a_skipped_item_goes_to_others_and_never_back():
    team = sentence_project(annotators=3)
    a, b, c = team.annotators
    held = take(a, team.project)
    assert send(a, held, {"reason": ""}, "skip").status_code == 400
    for _ in range(2):
        assert send(a, held, {"reason": "看不懂"}, "skip").json()["assignment"] is None
    answer(b, team.project, "none")
    answer(c, team.project, "none")
    assert gold(team) == [("none", "agreed")]
    assert Assignment.objects.get(pk=held["id"]).skip_reason == "看不懂"


def test_a_late_answer_is_kept_but_only_two_count(clock):
    team = sentence_project(annotators=3)
    a, b, c = team.annotators
    left_open = take(a, team.project)
    answer(b, team.project, "none")
    assert take(c, team.project) is None
    clock(minutes=31)
    answer(c, team.project, "none")
    assert send(a, left_open, "mixed").status_code == 200
    assert gold(team) == [("none", "agreed")]
    assert {row["annotator"] for row in export(team, "judgments")} == {b.username, c.username}
    [late] = [row for row in export(team, "history") if not row["counted"]]
    assert (late["annotator"], late["label"]) == (a.username, "mixed")


def test_a_late_answer_counts_once_a_seat_is_free(clock):
    team = sentence_project(annotators=3)
    a, b, c = team.annotators
    left_open = take(a, team.project)
    answer(b, team.project, "none")
    clock(minutes=31)
    take(c, team.project)
    send(a, left_open, "none")
    assert gold(team) == []
    clock(minutes=31)
    sweep()
    assert gold(team) == [("none", "agreed")]


def test_an_expired_lease_bars_nobody(clock):
    team = sentence_project()
    first = take(team.annotators[0], team.project)
    clock(minutes=31)
    sweep()
    assert Ticket.objects.values_list("seat", "lane").get() == (1, "")
    assert take(team.annotators[0], team.project) == first


def test_someone_at_work_keeps_their_leases(clock):
    team = sentence_project(40)
    for _ in range(4):
        answer(team.annotators[0], team.project, "none")
        clock(minutes=20)
        sweep()
    assert not Assignment.objects.filter(state="expired").exists()


def test_the_clean_up_a_week_later_leaves_finished_work_alone(clock):
    team = sentence_project(2)
    for user in team.annotators * 2:
        answer(user, team.project, "none")
    before = (
        export(team),
        export(team, "judgments"),
        list(Assignment.objects.order_by("pk").values()),
    )
    clock(days=7)
    sweep()
    after = (
        export(team),
        export(team, "judgments"),
        list(Assignment.objects.order_by("pk").values()),
    )
    assert after == before


def test_started_items_come_first():
    team = sentence_project(60, annotators=3)
    a, b, _ = team.annotators
    started = [held["item"] for held in ask(a, team.project, "?ahead=4")["held"]]
    assert [held["item"] for held in ask(b, team.project, "?ahead=4")["held"]] == started


def test_pairs_mix():
    random.seed(0)
    team = sentence_project(200, annotators=5)
    for _ in range(3):
        for user in random.sample(team.annotators, 5):
            held = take(user, team.project)
            for _ in range(16):
                held = send(user, held, "none").json()["assignment"]
    names = defaultdict(set)
    for row in export(team, "judgments"):
        names[row["id"]].add(row["annotator"])
    assert len({frozenset(pair) for pair in names.values() if len(pair) == 2}) >= 5


def test_the_neighbours_come_with_the_item():
    team = make_project(["一句。二句。三句。四句。五句。"], split="auto", annotators=2)
    for _ in range(3):
        answer(team.annotators[0], team.project, "none")
    held = ask(team.annotators[0], team.project, "?ahead=1")["held"][0]
    assert (held["item"], held["before"], held["after"]) == ("D1-4", "二句。三句。", "五句。")


def test_the_database_refuses_a_second_person_in_a_seat():
    team = sentence_project()
    seats = [take(user, team.project)["id"] for user in team.annotators]
    with pytest.raises(IntegrityError):
        Assignment.objects.filter(pk__in=seats).update(seat=1)


def test_an_answer_takes_as_many_queries_in_a_large_project_as_in_a_small_one():
    counts = []
    for size in (40, 4000):
        team = sentence_project(size, check_every=1)  # Other rates look for a check at random.
        user = team.annotators[0]
        held = take(user, team.project)
        with CaptureQueriesContext(connection) as queries:
            for _ in range(8):
                held = send(user, held, "none").json()["assignment"]
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 8 * 11


def test_removing_a_member_frees_their_items_and_keeps_their_answers():
    team = sentence_project(2, annotators=3)
    a, b, c = team.annotators
    answer(a, team.project, "none")
    api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/members/{a.username}/")
    assert api(a).post(f"/api/v1/projects/{team.project.pk}/next/").status_code == 404
    for user in (b, b, c):
        answer(user, team.project, "none")
    assert Item.objects.filter(state="settled").count() == 2
