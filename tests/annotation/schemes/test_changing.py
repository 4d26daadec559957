import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from annotation.guidelines import guideline_markdown
from annotation.models import Project
from baobian.jobs.services import start_job
from tests.factories import answer, api, make_project, send, take

pytestmark = pytest.mark.django_db

TOPIC = {"name": "topic", "type": "choice", "options": ["价格", "物流"]}


@pytest.fixture
def team():
    return make_project(["太贵", "很快", "还行"], "sentence", scheme={"fields": [TOPIC]})


def change(team, *fields, **scheme):
    url = f"/api/v1/projects/{team.project.pk}/"
    return api(team.organizer).patch(url, {"scheme": {"fields": list(fields)} | scheme})


def log(team):
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/log/")
    return [line["message"] for line in reply.json()["actions"]]


def test_a_scheme_changes_freely_until_there_is_an_answer(team):
    held, other = take(team.annotators[0], team.project), TOPIC | {"options": ["价格", "服务"]}
    assert change(team, other).json()["scheme"] == {"fields": [other]}
    assert log(team)[:2] == [
        "Removed from the scheme: fields.topic.options.物流.",
        "Added to the scheme: fields.topic.options.服务.",
    ]
    assert send(team.annotators[0], held, {"label": "none", "topic": "服务"}).status_code == 200
    refused = change(team, TOPIC)
    assert (refused.status_code, "may use “服务”" in refused.json()["detail"]) == (400, True)


def test_a_suggestion_or_a_running_job_also_holds_the_scheme(team):
    start_job(team.organizer, "fill", "", project=team.project.pk)
    assert change(team).status_code == 409
    team.project.items.first().suggestions.create(method="x", answer={}, confidence=1)
    assert change(team).status_code == 400


def test_a_hidden_option_is_still_taken_from_an_answer_on_its_way(team):
    first, second = team.annotators
    answer(first, team.project, {"label": "none", "topic": "价格"})
    held = take(first, team.project)
    options = ["物流", {"name": "价格", "hidden": True}, "服务"]
    more = TOPIC | {"name": "more", "required": False}
    assert change(team, more, TOPIC | {"options": options, "title": "话题"}).status_code == 200
    assert "Hid in the scheme: fields.topic.options.价格." in log(team)
    row = {"label": "none", "topic": "价格"}
    assert send(first, held, row).status_code == 200
    assert send(second, take(second, team.project), row).status_code == 400


def test_the_same_change_twice_is_logged_once(team):
    change(team, TOPIC | {"title": "话题"})
    before = log(team)
    change(team, TOPIC | {"title": "话题"})
    assert log(team) == before
    assert before[0] == "Changed in the scheme: fields.topic."


def test_context_never_changes(team):
    assert "context: it cannot change" in change(team, TOPIC, context=["event"]).json()["detail"]


def test_label_settings_and_the_default_guideline_follow_new_labels(team):
    url = f"/api/v1/projects/{team.project.pk}/"
    api(team.organizer).patch(url, {"labels": ["positive", "none"], "titles": {"none": "无"}})
    changed = change(team, labels=["是", "否", "mixed"]).json()
    assert (changed["labels"], changed["titles"]) == (["是", "否"], {})
    assert guideline_markdown(Project.objects.get(), "en").startswith("## How to label")


def test_the_guideline_lists_fields_with_their_descriptions(team):
    options = [{"name": "价格", "description": "贵*或*便宜"}, {"name": "物流", "hidden": True}]
    change(team, TOPIC | {"options": options, "description": "谈的是什么"})
    reply = api(team.annotators[0]).get(f"/api/v1/projects/{team.project.pk}/guideline/")
    html = reply.json()["html"]
    assert "<p>谈的是什么</p>" in html
    assert "<li><strong>价格</strong> 贵*或*便宜</li>" in html
    assert "物流" not in html


def test_an_example_shows_its_context_and_values():
    rows = [{"text": "太贵", "event": event} for event in ("涨价", "新品")]
    team = make_project(rows, "sentence", scheme={"fields": [TOPIC], "context": ["event"]})
    for user in team.annotators * 2:
        answer(user, team.project, {"label": "negative", "topic": "价格"})
    for item in team.project.items.order_by("position"):
        url = f"/api/v1/projects/{team.project.pk}/guideline/examples/"
        text = api(team.organizer).post(url, {"item": item.pk}).json()["texts"]["en"]
    for event in ("涨价", "新品"):
        assert f"> 太贵\n\n- Shown with\\: {event}\n- Negative\n- topic 价格" in text


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("topic", "status"), [("物流", 400), ("服务", 200)])
def test_an_answer_that_waits_for_its_item_meets_the_new_scheme(team, topic, status):
    held = take(team.annotators[0], team.project)

    def submit():
        try:
            return send(team.annotators[0], held, {"label": "none", "topic": topic})
        finally:
            connection.close()

    waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    with ThreadPoolExecutor() as pool, transaction.atomic(), connection.cursor() as cursor:
        assert change(team, TOPIC | {"options": ["价格", "服务"]}).status_code == 200
        reply = pool.submit(submit)
        while not (reply.done() or cursor.execute(waiting).fetchall()):
            time.sleep(0.01)
    assert reply.result().status_code == status


def test_a_check_ends_when_its_gold_can_no_longer_be_given(team):
    for topic in TOPIC["options"]:
        for person in team.annotators:
            answer(person, team.project, {"label": "none", "topic": topic})
    team.project.items.exclude(gold=None).update(is_check=True)
    change(team, TOPIC | {"options": [{"name": "价格", "hidden": True}, "物流"]})
    assert [item.text for item in team.project.items.filter(is_check=True)] == ["很快"]
    assert "Stopped using items as hidden checks: 1." in log(team)
