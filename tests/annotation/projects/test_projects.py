from urllib.parse import quote

import pytest

from annotation.models import Item, Project
from tests.factories import (
    answer,
    api,
    ask,
    export,
    make_corpus,
    make_project,
    make_user,
    run_jobs,
    triple,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def organizer():
    make_user("a"), make_user("b")
    return make_user(is_organizer=True)


@pytest.fixture
def body(organizer):
    corpus = make_corpus(organizer, ["屏幕很亮"])
    return {"name": "项目", "corpus": corpus.pk, "kind": "sentence", "annotators": ["a", "b"]}


def test_a_project_made_by_api_opens_when_its_job_is_done(organizer, body):
    made = api(organizer).post("/api/v1/projects/", body | {"calibration": 0}).json()
    project = Project.objects.get(pk=made["id"])
    user = project.members.first().user
    assert ask(user, project)["reason"] == "preparing"
    run_jobs()
    assert api(organizer).get(f"/api/v1/jobs/{made['job']}/").json()["state"] == "done"
    answer(user, project, "positive")
    assert Item.objects.get().state == "open"


def test_a_project_made_by_form_is_still_open_after_one_answer(client, organizer, body):
    client.force_login(organizer)
    form = client.get("/projects/new/").context["form"]
    defaults = {field.name: field.value() for field in form if field.initial}
    assert client.post("/projects/new/", defaults | body).status_code == 302
    run_jobs()
    project = Project.objects.get()
    answer(project.members.first().user, project, "positive")
    assert Item.objects.get().state != "settled"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"annotators": ["a", "nobody"]}, "no active account named: nobody"),
        ({"annotators": []}, "needs annotators"),
        ({"arbiters": ["a"]}, "both annotator and arbiter: a"),
        ({"corpus": 10**18}, "no corpus"),
        ({"kind": "poem"}, "kind"),
    ],
)
def test_a_bad_project_is_refused_with_its_cause(organizer, body, change, cause):
    reply = api(organizer).post("/api/v1/projects/", body | change)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
    assert not Project.objects.exists()


def test_another_organizer_cannot_build_on_the_corpus(body):
    assert api(make_user(is_organizer=True)).post("/api/v1/projects/", body).status_code == 400


def test_a_cancelled_project_leaves_nothing(organizer, body):
    made = api(organizer).post("/api/v1/projects/", body).json()
    api(organizer).post(f"/api/v1/jobs/{made['job']}/cancel/")
    assert api(organizer).get("/api/v1/projects/").json() == []
    run_jobs()
    assert not Project.objects.exists()


def test_identical_sentences_share_an_item_and_each_gets_its_gold(monkeypatch):
    monkeypatch.setattr("annotation.projects.jobs.BATCH", 2)
    monkeypatch.setattr("annotation.exchange.rows.BATCH", 2)
    team = make_project(["很好。很差。", "很好。", "很差。很好。"], kind="sentence", split="auto")
    for user in team.annotators:
        for label in ("positive", "negative"):
            answer(user, team.project, label)
    assert [(row["id"], row["text"], row["label"]) for row in export(team)] == [
        ("D1-1", "很好。", "positive"),
        ("D1-2", "很差。", "negative"),
        ("D2-1", "很好。", "positive"),
        ("D3-1", "很差。", "negative"),
        ("D3-2", "很好。", "positive"),
    ]
    assert len(export(team, "judgments")) == len(export(team, "history")) == 10


def test_sharing_can_be_switched_off():
    assert make_project(["很好", "很好"], share_duplicates=False).project.items.count() == 2


@pytest.mark.parametrize(
    ("text", "target", "span", "phrase"),
    [
        ("屏幕好\r\n电池差", "电池", [5, 7], "差"),
        ("𠮷👨‍👩‍👧屏幕很清晰\u2028", "屏幕", [6, 8], "很清晰"),
        ("屏幕很亮，但屏幕太费电", "屏幕", [6, 8], "太费电"),
    ],
)
def test_text_and_spans_come_out_as_they_went_in(text, target, span, phrase):
    team = make_project([{"text": text, "domain": "数码"}])
    mark = triple(text, target, phrase, -1) | {"target_span": span}
    for user in team.annotators:
        answer(user, team.project, {"triples": [mark]})
    [row] = export(team)
    expected = {"id": "D1", "text": text, "label": "negative", "triples": [mark], "basis": "agreed"}
    assert row == expected | {"domain": "数码"}
    assert team.project.scheme.clean(row["text"], row).marks[0].target_span == tuple(span)


def test_an_export_is_readable_streamed_text_under_the_projects_name():
    team = make_project(["很好\u2028"], kind="sentence", name='酒店\r\n"评论"')
    answer(team.annotators[0], team.project, "positive")
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?what=judgments")
    assert reply.streaming
    assert quote("酒店__") in reply["Content-Disposition"]
    [line] = reply.getvalue().decode().splitlines()
    assert "很好" in line


def test_an_unknown_export_is_refused():
    team = make_project(["很好"])
    for query in ("what=all", "as=pdf"):
        reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?{query}")
        assert reply.status_code == 400
