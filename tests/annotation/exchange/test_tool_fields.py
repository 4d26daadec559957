"""Label Studio, doccano and brat carry a scheme's fields and spans."""

import io
import json
import zipfile

import pytest

from annotation.formats import FORMATS
from annotation.formats.reading import clean_rows, read_file
from annotation.kinds import TRIPLE
from annotation.kinds.schemes import with_scheme
from corpus.formats import Source
from tests.annotation.exchange.test_preset_formats import load, written

TOOLS = ("label-studio", "doccano", "brat")
FIELDS = [
    {"name": "category", "type": "choice", "options": ["食物#品质", "其他"], "required": False},
    {"name": "语气", "type": "choices", "options": ["反 讽", "a=b"]},
    {"name": "grid", "type": "grid", "rows": ["taste", "位置"], "options": [1, -1, 0]},
    {"name": "valence", "type": "number", "min": -5, "max": 9, "required": False},
]
KIND = with_scheme(
    "triple",
    {
        "labels": ["有 观点", "转述", "void"],
        "spans": ["phrase", "holder", {"name": "实体", "outside": True}],
        "fields": [field | {"name": f"item_{field['name']}"} for field in FIELDS],
        "mark_fields": FIELDS,
        "context": ["event"],
    },
)
EMPTY = {"语气": [], "grid": {}}
FULL = {
    "category": "食物#品质",
    "语气": ["反 讽", "a=b"],
    "grid": {"taste": 0, "位置": -1},
    "valence": 0,
}
TEXT = "妈妈说这家的汤很鲜"
MARKS = [
    {"holder": "妈妈", "实体": "这家", "target": "汤", "phrase": "很鲜", "polarity": 1, **FULL},
    {"target": "汤", "phrase": "很鲜", "polarity": 1, **EMPTY, "category": "其他"},
    {"phrase": "很鲜", "polarity": -1, **EMPTY, "valence": -1.25},
    {"target": "汤", "polarity": 0, **EMPTY},
    {"实体": "这家", "polarity": 1, **EMPTY},
    {"polarity": -1, **FULL},
]


def row(key, label, marks, values):
    raw = {"label": label, "triples": marks} | {f"item_{k}": v for k, v in values.items()}
    answer = KIND.clean(TEXT, raw, allow_neutral=True)
    return {"id": key, "text": TEXT, "event": f"事件{key}", **KIND.dump(answer)}


@pytest.mark.parametrize("name", TOOLS)
def test_every_part_of_a_scheme_comes_back(name):
    rows = [
        row("1", "有 观点", MARKS, FULL),
        row("{2}", "转述", [], EMPTY),
        row("3", "void", [], {}),
    ]
    content, lost = written(name, KIND, rows)
    assert (load(f"a.{FORMATS[name].suffix}", content, KIND, infer=False)[1], lost) == (rows, {})


@pytest.mark.parametrize("name", TOOLS)
def test_a_string_outside_the_text_comes_back_or_is_reported(name):
    rows = [row("1", "转述", [{"实体": "隔壁店", "polarity": 1, **EMPTY}], EMPTY)]
    content, lost = written(name, KIND, rows)
    back = load(f"a.{FORMATS[name].suffix}", content, KIND, infer=False)[1]
    assert (back == rows, lost) == ((False, {"parts": 1}) if name == "doccano" else (True, {}))


@pytest.mark.parametrize("name", TOOLS)
def test_a_new_project_finds_the_fields_and_a_plain_one_reports_them(name):
    kind = with_scheme("triple", {"spans": ["holder"], "mark_fields": [FIELDS[0], FIELDS[3]]})
    mark = {"holder": "妈妈", "target": "汤", "phrase": "很鲜", "polarity": 1}
    answer = kind.clean(TEXT, {"triples": [mark | {"category": "其他", "valence": 6.5}]})
    rows = [{"id": "1", "text": TEXT, **kind.dump(answer)}]
    source = Source(f"a.{FORMATS[name].suffix}", written(name, kind, rows)[0])
    assert load(source.name, source.data)[1] == rows
    file = read_file(source, TRIPLE, infer=False)
    assert ([each.answer for each in clean_rows(file)], file.report.counts["keys"]) == ([None], 3)


def test_label_studio_gets_choices_and_numbers_on_the_region():
    [task] = json.loads(written("label-studio", KIND, [row("1", "转述", MARKS[2:3], EMPTY)])[0])
    [number] = [part for part in task["annotations"][0]["result"] if part["type"] == "number"]
    assert (number["id"], number["from_name"]) == ("s1", "valence")
    assert number["value"] == {"start": 7, "end": 9, "text": "很鲜", "number": -1.25}


def test_a_result_of_an_unknown_type_is_not_taken_for_no_marks():
    part = {"from_name": "t", "type": "ranker", "value": {"ranker": ["好"]}}
    task = {"data": {"text": TEXT}, "annotations": [{"result": [part]}]}
    assert load("a.json", json.dumps([task]))[1] == []


def test_brats_configuration_has_ascii_names_for_all_that_is_used():
    archive = zipfile.ZipFile(io.BytesIO(written("brat", KIND, [row("1", "转述", MARKS, FULL)])[0]))
    declared = {
        line.split("\t")[0] for line in archive.read("annotation.conf").decode().split("\n")
    }
    lines = archive.read("000001.ann").decode().splitlines()
    used = {line.split()[1] for line in lines if line[0] != "#"}
    assert {"holder", "Span2", "Implicit", "category", "grid--taste"} <= used <= declared
    assert "".join(used).isascii()
