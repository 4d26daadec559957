"""Releases of projects with a scheme, and of corpora that give their own splits."""

import json
from collections import Counter

import pytest

from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from annotation.models import Project
from annotation.releases import card, reading
from baobian.errors import InputError
from tests.annotation.releases.test_releases import (
    fetch,
    files,
    fits,
    front_matter,
    release,
    settle,
    storage,  # noqa: F401
)
from tests.annotation.releases.test_splits import prose
from tests.factories import make_project

pytestmark = pytest.mark.django_db
MARK = {"target": "屏幕", "phrase": "很亮", "polarity": 1}
EVERY_TYPE = [
    {"name": "topic", "type": "choice", "options": ["甲", "乙"], "required": False},
    {"name": "stars", "type": "choice", "options": [1, 2], "required": False},
    {"name": "tags", "type": "choices", "options": ["甲", "乙"]},
    {"name": "codes", "type": "choices", "options": [1, 2]},
    {"name": "表", "type": "grid", "rows": ["价#格", "a.b"], "options": ["好", "<坏>|"]},
    {"name": "score", "type": "number", "min": 0, "max": 9, "required": False},
]
EMPTY = {"tags": [], "codes": [], "表": {}}
FULL = {"topic": "乙", "stars": 2, "tags": ["乙"], "codes": [1, 2], "表": {"a.b": "好"}, "score": 3}
# For each: an answer with as little as may be, and one with everything.
ANSWERS = {
    "quadruple": [{"triples": []}, {"triples": [MARK | {"category": "质量"}]}],
    "dimensional": [
        {"triples": [{"target": "屏幕", "category": "外观", "valence": 5}]},
        {"triples": [MARK | {"category": "质量", "valence": 7.25, "arousal": 6}]},
    ],
    "grid": [{"aspects": {}}, {"aspects": {"价格": -1, "位置": 1}}],
    "targets": [{"triples": []}, {"triples": [{"target": "别处", "polarity": -1}]}],
    "comparison": [{"triples": []}, {"triples": [{"entity": "屏幕", "polarity": 1}]}],
    "stance": ["neither", "favor"],
    "emotions": ["none", {"label": "like", "label2": "surprise"}],
    "holder": [{"label": "void"}, {"triples": [MARK | {"holder": "我"}]}],
    "every type": [EMPTY | {"triples": []}, FULL | {"triples": [MARK | EMPTY, MARK | FULL]}],
}


def release_of(name):
    if name in PRESETS:
        kind, scheme = PRESETS[name].kind.name, scheme_of(PRESETS[name].kind)
    else:
        kind, scheme = "triple", {"labels": [], "fields": EVERY_TYPE, "mark_fields": EVERY_TYPE}
    texts = [
        {"text": f"我说屏幕很亮{prose(n)}", "target": target, "split": split, "作者": "楼主"}
        for n, (target, split) in enumerate([(5, "train"), ("手机", "test")])
    ]
    team = make_project(texts, kind=kind, scheme=scheme, allow_neutral=True)
    for body in ANSWERS[name]:
        settle(team, 1, body)
    return team, release(team, language="en")


@pytest.mark.parametrize("name", ANSWERS)
def test_a_release_carries_its_scheme_and_declares_every_type(name, client):
    team, made = release_of(name)
    contents, kind = files(team), team.project.scheme
    assert made.scheme == kind
    assert json.loads(contents["scheme.json"]) == {"kind": kind.name, "scheme": scheme_of(kind)}
    declared = front_matter(contents["README.md"])
    for config, info in zip(declared["configs"], declared["dataset_info"], strict=True):
        lines = b"".join(contents[file["path"]] for file in config["data_files"]).splitlines()
        assert len(lines) == {"default": 2, "judgments": 4}[config["config_name"]]
        assert all(fits(json.loads(line), info["features"]) for line in lines)
    gold = [kind.load(item.gold.answer) for item in team.project.items.order_by("position")]
    assert list(map(kind.load, reading.release_rows(made))) == gold
    assert "楼主" not in b"".join(contents.values()).decode()
    for each in reading.formats_of(made):
        assert "楼主".encode() not in fetch(team, f"1/rows/?as={each.name}").getvalue()
    client.force_login(team.organizer)
    assert "<坏>" not in client.get(f"/projects/{team.project.pk}/releases/1/").text
    assert release(team).summary["changes"]["changed"] == 0


@pytest.mark.parametrize(
    "scheme", [{"context": ["split"]}, {"fields": [EVERY_TYPE[0] | {"name": "domain"}]}]
)
def test_a_scheme_cannot_take_the_name_of_a_releases_column(scheme):
    with pytest.raises(InputError, match="something else"):
        with_scheme("sentence", scheme)


def test_context_is_in_the_gold_and_the_answers_as_text():
    _, made = release_of("stance")
    assert [row["target"] for row in reading.release_rows(made)] == ["5", "手机"]
    assert [row["target"] for row in reading.release_judgments(made, "test")] == ["手机"] * 2


def test_the_card_counts_every_field_and_no_label_that_the_scheme_lacks():
    readme = files(release_of("dimensional")[0])["README.md"].decode()
    for line in ("| 质量 | 0 | 1 | 1 |", "| Mean | 5.00 | 7.25 | 6.12 |", "| Phrase | 0 | 1 | 1 |"):
        assert line in readme
    assert "| Mean | – | 6.00 | 6.00 |" in readme
    readme = files(release_of("grid")[0])["README.md"].decode()
    assert "| 价格 | 0 | 1 | 0 |" in readme
    assert "Labels" not in readme
    assert "Same label" not in readme
    assert "| Aspects: Krippendorff's α | 1.000 |" in readme


def test_a_changed_value_is_a_change_and_an_added_field_is_not():
    scale = {"name": "tone", "type": "choice", "options": [-2, -1]}
    team = make_project(["很差", "不好"], "sentence", scheme={"labels": [], "fields": [scale]})
    settle(team, 2, {"tone": -1})
    first = release(team)
    wider = {"labels": [], "fields": [scale, EVERY_TYPE[-1]]}
    Project.objects.update(scheme_json=wider)
    gold = team.project.items.get(key="D2").gold
    type(gold).objects.filter(pk=gold.pk).update(answer={"tone": -2})
    second = release(team)
    assert list(reading.file_rows(second, reading.CHANGES)) == [{"id": "D2", "change": "changed"}]
    assert [row["score"] for row in reading.release_rows(second)] == [None, None]
    first.refresh_from_db()
    assert len(first.scheme.fields) == 1


def split_as(values, column="split", texts=(), **choices):
    texts = texts or map(prose, range(len(values)))
    rows = [{"text": text, column: value} for text, value in zip(texts, values, strict=True)]
    team = make_project(rows, kind="sentence")
    settle(team, team.project.items.count())
    made = release(team, **choices)
    found = {row["id"]: row["split"] for row in reading.release_rows(made)}
    return made, [found[f"D{n + 1}"] for n in range(len(values))]


@pytest.mark.parametrize("column", ["split", " Split", "划分"])
def test_a_split_column_is_kept_as_people_write_it(column):
    values = ["Train", "訓練集", "validation", " valid", "开发集", "TEST", "测试", "test_set"]
    made, splits = split_as(values, column)
    assert splits == ["train"] * 2 + ["dev"] * 3 + ["test"] * 3
    assert card.split_notes(made.summary) == ["Rows that keep the split given in the corpus: 8."]


def test_blank_rows_never_join_a_given_split_and_unknown_ones_are_withheld():
    made, splits = split_as(["test", "testB", *[""] * 7, None], dev_percent=20, test_percent=50)
    assert splits[:2] == ["test", "withheld"]
    assert Counter(splits[2:]) == {"train": 6, "dev": 2}
    given = {"kept": 1, "blank": 8, "unknown": 1, "unknown_values": ["testB"]}
    assert made.summary["given_splits"] == given


def test_a_column_that_names_no_split_is_reported_and_not_used():
    made, splits = split_as([1, 2], dev_percent=0, test_percent=50)
    assert sorted(splits) == ["test", "train"]
    assert "is not used" in card.split_notes(made.summary)[0]


def test_a_text_given_in_two_splits_stays_in_both_and_is_reported():
    made, splits = split_as(["train", "test", ""], texts=[prose(1)] * 3)
    assert splits == ["train", "test", "withheld"]
    listed = list(reading.file_rows(made, reading.OVERLAPS))
    assert listed == [{"id": "D1", "split": "train", "overlap": "same"}]
    assert "overlap a held-out text: 1." in card.split_notes(made.summary)[-1]
