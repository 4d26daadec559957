"""The calls and pages behind the editor and the ruling page."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.items.bulk_changes import set_checks
from annotation.models import Assignment, Judgment, Question
from annotation.pairs import NewTopic, Pair
from annotation.projects.settings import change_settings
from tests.factories import answer, api, ask, make_project, send, take

pytestmark = pytest.mark.django_db


def get(user, path):
    reply = api(user).get(f"/api/v1/{path}")
    assert reply.status_code == 200, reply.content
    return reply.json()


def history(user, project, query=""):
    return get(user, f"projects/{project.pk}/me/answers/{query}")["answers"]


def sentences(count, **settings):
    return make_project([f"第{number}句" for number in range(count)], kind="sentence", **settings)


def test_a_reply_leaves_out_what_the_caller_has_and_holds_few_long_documents():
    team = make_project(
        ["屏幕" * 20_000 + str(number) for number in range(2)],
        kind="retrieval",
        topics=[NewTopic("7", "屏幕", description="对屏幕的评价")],
        pairs=[Pair("7", "D1"), Pair("7", "D2")],
    )
    person = team.annotators[0]
    assert take(person, team.project)["topic"]["description"] == "对屏幕的评价"
    reply = ask(person, team.project, "?ahead=8")
    [first] = reply["held"]
    assert (reply["more"], first["topic"]["terms"], len(first["text"])) == (True, ["屏幕"], 40_001)
    reply = ask(person, team.project, f"?ahead=8&have={first['id']}")
    assert (reply["more"], reply["held"][0]) == (False, {"id": first["id"]})
    assert reply["held"][1]["text"].endswith("1")


@pytest.mark.parametrize("state", ["paused", "archived"])
def test_a_project_that_gives_out_nothing_says_why(state):
    team = sentences(1)
    change_settings(team.organizer, team.project.pk, state=state)
    reply = ask(team.annotators[0], team.project)
    assert reply["reason"] == state
    assert state in reply["message"]


def test_calibration_is_announced_and_then_waited_for():
    team = sentences(3, calibration=1)
    assert answer(team.annotators[0], team.project, "none")["calibration"] is True
    reply = ask(team.annotators[0], team.project)
    assert reply["reason"] == "calibrating"
    assert "organizer opens" in reply["message"]


def test_a_hidden_check_looks_like_any_other_item():
    team = sentences(3, annotators=3, check_every=2)
    *others, person = team.annotators
    for other in others:
        answer(other, team.project, "positive")
    settled = team.project.items.get(state="settled")
    set_checks(team.organizer, team.project.pk, [settled.pk], True)
    Assignment.objects.filter(state="leased").update(expires_at="2000-01-01T00:00Z")

    seen = {}
    while held := ask(person, team.project, "?ahead=1")["assignment"]:
        path = f"assignments/{held['id']}/"
        statuses = [
            send(person, held, body, action).status_code
            for body, action in [
                ({"text": "？"}, "question"),
                ("none", "answer"),
                ("mixed", "answer"),
                ({"label": "mixed", "revise": True}, "answer"),
                ({"reason": "不懂"}, "skip"),
            ]
        ]
        own = get(person, path)
        shapes = [
            sorted(each) for each in (held, own["assignment"], get(person, f"{path}document/"))
        ]
        purpose = Assignment.objects.get(pk=held["id"]).purpose
        seen[purpose] = statuses, shapes, own["answer"], held["suggestion"]
    assert seen["check"] == seen["vote"]
    done = history(person, team.project)
    summary = get(person, f"projects/{team.project.pk}/me/")
    assert summary["answered"] == summary["today"] == len(done) == 3
    assert not any(word in json.dumps([done, summary]) for word in ("check", "noted", "positive"))


def test_history_is_ones_own_latest_word_newest_first():
    team = sentences(4, annotators=3)
    person, *others = team.annotators
    first = answer(person, team.project, "none")
    for other, label in zip(others, ["positive", "negative"], strict=True):
        assert answer(other, team.project, label)["item"] == first["item"]
    send(person, first, {"label": "mixed", "note": "再看", "revise": True})
    skipped = take(person, team.project)
    send(person, skipped, {"reason": "不懂"}, "skip")
    rows = [(row["assignment"]["id"], row["answer"]) for row in history(person, team.project)]
    assert rows == [(skipped["id"], None), (first["id"], {"label": "mixed", "note": "再看"})]
    for query in (f"?before={skipped['id']}", "?search=第0", "?search=D1"):
        assert [row["assignment"]["id"] for row in history(person, team.project, query)] == [
            first["id"]
        ]


def test_revising_an_older_answer_is_not_todays_work():
    team = sentences(3)
    person = team.annotators[0]
    old = answer(person, team.project, "none")
    Judgment.objects.update(created_at="2000-01-01T00:00Z")
    send(person, old, {"label": "mixed", "revise": True})
    answer(person, team.project, "none")
    send(person, take(person, team.project), {"reason": "不懂"}, "skip")
    summary = get(person, f"projects/{team.project.pk}/me/")
    assert (summary["answered"], summary["today"], summary["skipped"]) == (2, 1, 1)


def test_a_question_and_its_reply_reach_no_other_annotator():
    team = sentences(1)
    asker, other = team.annotators
    held = answer(asker, team.project, "mixed")
    assert answer(other, team.project, "none")["item"] == held["item"]
    asked = [send(asker, held, {"text": "算反讽吗？"}, "question").json() for _ in range(2)]
    assert asked == [{"id": Question.objects.get().pk}] * 2
    [listed] = get(team.organizer, f"projects/{team.project.pk}/questions/")["questions"]
    path = f"/api/v1/questions/{listed['id']}/reply/"
    assert api(team.organizer).post(path, {"text": " "}).status_code == 400
    assert api(team.organizer).post(path, {"text": "算。"}).status_code == 200
    [own] = get(asker, f"projects/{team.project.pk}/me/")["questions"]
    assert (own["text"], own["reply"]) == ("算反讽吗？", "算。")
    assert get(other, f"projects/{team.project.pk}/me/")["questions"] == []
    for path in ("", "document/"):
        assert api(other).get(f"/api/v1/assignments/{held['id']}/{path}").status_code == 404


def test_queries_do_not_grow_with_answers_or_questions(client):
    team = sentences(12)
    person, base = team.annotators[0], f"/api/v1/projects/{team.project.pk}"
    client.force_login(team.organizer)

    def queries_after(count):
        for _ in range(count):
            send(person, answer(person, team.project, "none"), {"text": "？"}, "question")
        with CaptureQueriesContext(connection) as queries:
            api(person).get(f"{base}/me/")
            api(person).get(f"{base}/me/answers/")
            client.get(f"{base}/questions/")
            client.get(f"/projects/{team.project.pk}/questions/")
        return len(queries)

    assert queries_after(1) == queries_after(10)


@pytest.mark.parametrize(
    ("back", "kept"),
    [
        ("/projects/?a=1", True),
        ("//elsewhere.example/", False),
        ("https://elsewhere.example/", False),
        ("javascript:alert(1)", False),
    ],
)
def test_the_ruling_page_leads_back_only_to_this_site(client, back, kept):
    team = sentences(1)
    client.force_login(team.organizer)
    query = {"item": team.project.items.get().pk, "next": back}
    config = client.get(f"/projects/{team.project.pk}/rulings/", query).context["config"]
    assert config.get("next") == (back if kept else None)


def test_an_item_is_opened_by_link_only_by_who_may_rule_on_it(client):
    team, other = sentences(1, arbiters=1), sentences(1)
    answer(team.annotators[0], team.project, "none")
    client.force_login(team.arbiters[0])
    own, foreign = team.project.items.get().pk, other.project.items.get().pk
    for item, status in [(own, 403), (foreign, 404), ("x", 404), ("9" * 30, 404)]:
        assert client.get(f"/projects/{team.project.pk}/rulings/?item={item}").status_code == status
    assert client.get(f"/api/v1/projects/{team.project.pk}/disputes/?item={own}").status_code == 403
