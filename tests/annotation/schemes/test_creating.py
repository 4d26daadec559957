import pytest
from django.utils import translation

from annotation.kinds.presets import PRESETS, choose_scheme
from annotation.projects.services import add_member
from annotation.queue.resplitting import NewSentence, replace_items
from annotation.titles import scheme_title
from tests.factories import api, make_project, run_jobs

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


def test_a_context_column_must_be_in_the_corpus(team):
    reply = create(team, preset="stance", scheme={"context": ["话题"]})
    assert reply.json()["detail"] == "context: the corpus has no column “话题”. It has: target."


def test_identical_texts_share_an_item_only_with_equal_context():
    def rows(*targets):
        return [
            {"text": "早该这样了", "target": target, "likes": n} for n, target in enumerate(targets)
        ]

    team = make_project(rows("限行", "禁烟", "限行"), preset="stance")
    later = [row | {"id": f"E{n}"} for n, row in enumerate(rows("禁烟", "涨价"))]
    client, project = api(team.organizer), team.project
    client.post(f"/api/v1/corpora/{project.corpus_id}/imports/", {"documents": later})
    run_jobs()
    client.post(f"/api/v1/projects/{project.pk}/new-documents/")
    run_jobs()
    positions = project.occurrences.order_by("sentence").values_list("item__position", flat=True)
    assert list(positions) == [1, 2, 1, 2, 3]


def test_a_sentence_that_is_split_anew_joins_an_item_with_its_context():
    texts = [("太好了。", "限行"), ("太好了。", "禁烟"), ("真的。太好了。", "禁烟")]
    rows = [{"text": text, "target": target} for text, target in texts]
    project = make_project(rows, preset="stance").project
    old = project.items.get(position=3).sentence
    new = old.document.sentences.create(number=9, key="D3-2", start=3, end=7)
    replace_items(project, [old.pk], [NewSentence(new, "太好了。", None)])
    assert project.occurrences.get(sentence=new).item.position == 2


def test_a_copy_has_the_scheme_label_settings_and_guideline(team):
    client = api(team.organizer)
    url = f"/api/v1/projects/{team.project.pk}/"
    client.patch(url, {"scheme": SCHEME, "titles": {"advert": "推广"}, "allow_neutral": True})
    client.post(f"{url}guideline/", {"texts": {"zh-hans": "只标口味"}, "based_on": 1})
    made = create(team, copy_from=team.project.pk).json()
    assert (made["scheme"], made["titles"], made["allow_neutral"]) == (
        SCHEME,
        {"advert": "推广"},
        True,
    )
    guideline = client.get(f"/api/v1/projects/{made['id']}/guideline/").json()
    assert guideline["texts"] == {"zh-hans": "只标口味"}


def test_only_a_project_that_one_organizes_can_be_copied(team):
    other = make_project(["很好"])
    add_member(other.organizer, other.project.pk, team.organizer.username, "arbiter")
    assert "You organize no project" in create(team, copy_from=other.project.pk).json()["detail"]


@pytest.mark.parametrize(
    ("preset", "scheme", "title"),
    [
        ("quadruple", {}, "Opinion quadruples"),
        ("quadruple", {"mark_fields": []}, "Custom scheme"),
        ("sentence", {"context": ["event"]}, "Opinion sentences"),
        ("sentence", {"labels": ["是", "否"]}, "Custom scheme"),
    ],
)
def test_a_project_is_named_for_its_preset_while_that_describes_it(preset, scheme, title):
    with translation.override("en"):
        assert scheme_title(choose_scheme(preset=preset, scheme=scheme).kind) == title
