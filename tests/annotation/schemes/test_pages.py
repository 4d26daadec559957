import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.kinds.presets import PRESETS
from annotation.models import Project
from annotation.projects.forms import title_field
from annotation.schemes.examples import EXAMPLES
from annotation.titles import PRESET_NAMES
from tests.factories import api, make_project, send, take

pytestmark = pytest.mark.django_db


@pytest.fixture
def team(client):
    team = make_project(
        [{"text": "早该这样了", "话题": "限行"}], "sentence", scheme={"labels": ["甲", "乙"]}
    )
    client.force_login(team.organizer)
    return team


def create(client, team, **given):
    form = client.get("/projects/new/").context["form"]
    body = {field.name: field.value() for field in form if field.initial}
    body |= {
        "name": "新",
        "corpus": team.project.corpus_id,
        "annotators": team.annotators[0].username,
    }
    return client.post("/projects/new/", body | given)


def test_each_preset_has_a_name_and_an_example():
    assert set(EXAMPLES) == set(PRESETS) == set(PRESET_NAMES)


def test_what_the_builder_removed_from_a_preset_stays_removed(client, team):
    create(client, team, kind="quadruple", scheme='{"spans": ["holder"]}')
    assert Project.objects.get(name="新").scheme_json == {"spans": [{"name": "holder"}]}


@pytest.mark.parametrize(
    "typed",
    [
        '{"labels": ["甲", "甲"]}',
        '{"labels": [',
        "[]",
        '{"fields": ' + "[" * 1000 + "]" * 1000 + "}",
    ],
    ids=range(4),
)
def test_a_refused_form_keeps_the_scheme_as_typed(client, team, typed):
    form = create(client, team, kind="sentence", scheme=typed).context["form"]
    assert form.errors
    assert form["scheme"].value() == typed


def test_the_preview_shows_the_corpus_or_the_cause(client, team):
    def preview(scheme):
        body = {"kind": "sentence", "corpus": team.project.corpus_id, "scheme": json.dumps(scheme)}
        return client.post("/projects/preview/", body).json()

    assert json.dumps("限行") in preview({"context": ["话题"]})["html"]
    assert preview({"labels": ["甲", "甲"]})["detail"] == "labels: “甲” is there twice."
    client.force_login(make_project(["很好"]).organizer)
    assert json.dumps("限行") not in preview({"context": ["话题"]})["html"]


def test_an_old_settings_page_keeps_a_newer_scheme_and_names_the_right_label(client, team):
    url = f"/projects/{team.project.pk}/settings/"
    form = client.get(url).context["form"]
    body = {field.name: field.value() for field in form if field.value()}
    body["shown"] = html.unescape(re.search('value="(.*?)"', form.shown())[1])
    newer = {"labels": ["丙", "乙", "甲"]}
    api(team.organizer).patch(f"/api/v1/projects/{team.project.pk}/", {"scheme": newer})
    refused = client.post(url, body | {"scheme": '{"labels": ["甲", "丁"]}'})
    assert "Someone changed this" in refused.context["form"].errors["scheme"][0]
    assert client.post(url, body | {title_field("甲"): "第一"}).status_code == 302
    project = Project.objects.get()
    assert (project.scheme_json, project.labels) == (newer, newer["labels"])
    assert project.titles == {"甲": "第一"}


def test_a_column_that_only_a_late_document_has_is_offered(client):
    texts = [{"text": f"第{number}条"} for number in range(30)] + [{"text": "末", "话题": "限行"}]
    team = make_project(texts)
    client.force_login(team.organizer)
    offered = client.get("/projects/new/").context["form"].builder()["columns"]
    assert offered == {team.project.corpus_id: ["话题"]}


def test_a_page_reads_the_context_of_all_its_items_at_once(client):
    texts = [{"text": "早该这样了", "target": f"话题{number}"} for number in range(3)]
    team = make_project(texts, preset="stance", calibration=3)
    client.force_login(team.organizer)
    for _ in texts:
        held = take(team.annotators[0], team.project)
        send(team.annotators[0], held, {"text": "怎么标？"}, "question")
        send(team.annotators[0], held, {"label": "favor"})
    for name in ("calibration", "questions"):
        with CaptureQueriesContext(connection) as queries:
            page = client.get(f"/projects/{team.project.pk}/{name}/").content.decode()
        assert all(text["target"] in page for text in texts)
        assert sum('"corpus_document"."columns"' in each["sql"] for each in queries) == 1


def test_refused_settings_say_so_at_the_top(client, team):
    url, notice = f"/projects/{team.project.pk}/settings/", "The settings were not saved."
    assert notice not in client.get(url).content.decode()
    assert notice in client.post(url, {"name": "新", "scheme": "{"}).content.decode()
