import pytest

from annotation.kinds.presets import PRESETS
from tests.factories import api, make_project

pytestmark = pytest.mark.django_db

SCHEME = {
    "spans": [{"name": "holder"}],
    "mark_fields": [{"name": "category", "type": "choice", "options": ["食物", "服务"]}],
    "fields": [{"name": "sarcasm", "type": "choice", "options": ["yes", "no"], "required": False}],
}


@pytest.fixture
def team():
    return make_project([{"text": "汤很鲜。", "target": "涨价"}])


def create(team, **given):
    body = {"name": "新项目", "corpus": team.project.corpus_id}
    body["annotators"] = [team.annotators[0].username]
    return api(team.organizer).post("/api/v1/projects/", body | given)


def test_a_project_gives_back_its_scheme(team):
    made = create(team, kind="triple", scheme=SCHEME).json()
    assert api(team.organizer).get(f"/api/v1/projects/{made['id']}/").json()["scheme"] == SCHEME


def test_each_preset_makes_a_project(team):
    for name, preset in PRESETS.items():
        if name != "retrieval":
            made = create(team, preset=name).json()
            assert (made["kind"], made["allow_neutral"]) == (preset.kind.name, preset.allow_neutral)


def test_a_scheme_replaces_the_presets_keys(team):
    given = {"mark_fields": SCHEME["mark_fields"]}
    made = create(team, preset="quadruple", scheme=given, allow_neutral=False).json()
    assert made["scheme"] == given | {"spans": [{"name": "phrase"}], "preset": "quadruple"}
    assert not made["allow_neutral"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "Give a kind or a preset"),
        ({"kind": "word", "preset": "grid"}, "is of the kind “sentence”"),
        ({"kind": "triple", "scheme": []}, "scheme: give an object"),
        ({"kind": "triple", "scheme": {"fields": [{"name": "a"}]}}, "fields.a.type: use one of"),
    ],
)
def test_an_invalid_scheme_is_refused_with_its_cause(team, given, cause):
    reply = create(team, **given)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
