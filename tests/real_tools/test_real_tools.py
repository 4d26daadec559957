"""Exports load in Label Studio and doccano, are corrected there, and come back."""

import json

import pytest

from annotation.formats import Writing, write_rows
from annotation.formats.doccano_writing import has_relations
from annotation.formats.reading import clean_rows, read_file
from annotation.kinds import EMOTION, RETRIEVAL, SENTENCE, TRIPLE, WORD
from annotation.kinds.schemes import with_scheme
from baobian.errors import InputError
from corpus.formats import Source
from tests.annotation.exchange import test_tool_fields as fields
from tests.real_tools.servers import Doccano, LabelStudio

pytestmark = pytest.mark.real_tools

TEXT = "👍𠮷屏幕很亮，\n但电池不耐用"
BRIGHT = {"target": "屏幕", "phrase": "很亮", "polarity": 1}
WEAK = {"target": "电池", "phrase": "不耐用", "polarity": -1}
VOID = {"label": "void", "reason": "advert"}
WORDS = [{"word": "很亮", "polarity": 1}, {"word": "不耐用", "polarity": -1}]
WITH_FIELDS = with_scheme("sentence", {"fields": fields.FIELDS, "context": ["话题"]})
CLASHING = with_scheme(
    "word",
    {
        "fields": [{"name": "span", "type": "choice", "options": ["a", "b"]}],
        "mark_fields": [{"name": "span", "type": "choice", "options": [1, 2]}],
    },
)


def rows(kind, *answers, **about):
    return [
        {"id": f"00{n}", "text": (text := f"{TEXT}{n}"), **kind.dump(kind.clean(text, answer))}
        | about
        | ({"domain": "数码"} if n == 1 else {})
        for n, answer in enumerate(answers, 1)
    ]


TRIPLES = rows(
    TRIPLE,
    {"triples": [BRIGHT]},
    {"triples": [BRIGHT, WEAK]},
    {"label": "mixed", "triples": [{"phrase": "不耐用", "polarity": -1}]},
    {"label": "positive"},
    {"triples": []},
    VOID,
)
CASES = {
    "triple": (TRIPLE, TRIPLES),
    "word": (WORD, rows(WORD, {"words": WORDS}, {"words": []}, VOID)),
    "candidate": (WORD, rows(WORD, {"words": WORDS[:1]}, VOID, candidate=[4, 6])),
    "sentence": (SENTENCE, rows(SENTENCE, {"label": "positive"}, {"label": "negative"}, VOID)),
    "emotion": (EMOTION, rows(EMOTION, {"label": "like"}, {"label": "none"})),
    "retrieval": (RETRIEVAL, rows(RETRIEVAL, {"label": "irrelevant"}, topic="007")),
    "item-fields": (
        WITH_FIELDS,
        rows(WITH_FIELDS, {"label": "mixed"} | fields.FULL, VOID, 话题="限行"),
    ),
    "one-name-twice": (
        CLASHING,
        rows(CLASHING, {"span": "a", "words": [WORDS[0] | {"span": 1}]}, VOID),
    ),
    "every-part": (
        fields.KIND,
        [
            fields.row("1", "有 观点", fields.MARKS, fields.FULL),
            fields.row("2", "转述", [], fields.EMPTY),
            fields.row("3", "void", [], {}),
        ],
    ),
}
JUDGMENTS = [
    TRIPLES[1] | {"annotator": "小明", "seat": 1, "note": "拿不准"},
    TRIPLES[1] | {"annotator": "wang", "seat": 2, **TRIPLE.dump(TRIPLE.clean(TEXT, VOID))},
]


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with LabelStudio(tmp_path_factory.mktemp("label-studio")).running() as tool:
        yield tool


@pytest.fixture(scope="module")
def doccano(tmp_path_factory):
    with Doccano(tmp_path_factory.mktemp("doccano")).running() as tool:
        yield tool


def exported(name, kind, given, *, labelled=True):
    writing = Writing(kind if labelled else None, list(given[0]), scheme=kind)
    return b"".join(write_rows(name, given, writing))


def imported(name, content, kind, **choices):
    """The rows that could become gold, and the report."""
    file = read_file(Source(name, content), kind, infer=False, offsets="utf16", **choices)
    kept = ("domain", "topic", "candidate", "annotator", "note")
    found = [
        {"id": row.id, "text": row.text, **row.columns, **kind.dump(row.answer)}
        | {key: row.about[key] for key in kept if row.about.get(key)}
        for row in clean_rows(file)
        if row.answer
    ]
    return sorted(found, key=lambda row: row["text"]), file.report


def without(given, *keys):
    return [{key: row[key] for key in row if key not in keys} for row in given]


def in_order(given):
    return sorted(given, key=lambda row: (row["id"], row.get("annotator", "")))


def task_for(kind):
    if not kind.marks_field:
        return "DocumentClassification"
    return "RelationExtraction" if has_relations(kind) else "SequenceLabeling"


@pytest.mark.parametrize("case", CASES)
def test_label_studio_gives_back_what_it_was_given(studio, case):
    kind, given = CASES[case]
    project = studio.load(exported("label-studio-zip", kind, given))
    back, _ = imported("a.json", studio.export(project), kind)
    assert without(in_order(back), "annotator") == given


def test_label_studio_takes_judgments_and_keeps_their_names(studio):
    project = studio.load(exported("label-studio-zip", TRIPLE, JUDGMENTS))
    content = studio.export(project)
    assert in_order(imported("a.json", content, TRIPLE)[0]) == in_order(without(JUDGMENTS, "seat"))
    assert not any(each["ground_truth"] for each in json.loads(content)[0]["annotations"])


def test_a_correction_in_label_studio_comes_back(studio):
    project = studio.load(exported("label-studio-zip", TRIPLE, TRIPLES[:1]))
    [annotation] = json.loads(studio.export(project))[0]["annotations"]
    result = json.loads(json.dumps(annotation["result"]).replace("positive", "negative"))
    studio("PATCH", f"/api/annotations/{annotation['id']}/", json={"result": result})
    [back], _ = imported("a.json", studio.export(project), TRIPLE)
    assert (back["label"], back["triples"][0]["polarity"]) == ("negative", -1)


def test_texts_are_labelled_in_label_studio_and_its_predictions_are_read(studio):
    project = studio.load(exported("label-studio-zip", SENTENCE, TRIPLES[:1], labelled=False))
    [task] = json.loads(studio.export(project))

    def result(label):
        part = {"from_name": "label", "to_name": "text", "type": "choices"}
        return {"task": task["id"], "result": [part | {"value": {"choices": [label]}}]}

    studio("POST", f"/api/tasks/{task['id']}/annotations/", json=result("mixed"))
    studio("POST", "/api/predictions/", json=result("negative"))
    content = studio.export(project)
    assert imported("a.json", content, SENTENCE)[0][0]["label"] == "mixed"
    with pytest.raises(InputError, match="only the ids"):
        imported("a.json", content, SENTENCE, wants_predictions=True)
    tasks = studio("GET", f"/api/tasks?project={project}&fields=all").json()["tasks"]
    [back], _ = imported("a.json", json.dumps(tasks).encode(), SENTENCE, wants_predictions=True)
    assert back["label"] == "negative"


@pytest.mark.parametrize(("format", "name"), [("JSON_MIN", "a.json"), ("CSV", "a.csv")])
@pytest.mark.parametrize("case", CASES)
def test_label_studios_short_exports_give_a_row_whole_or_not_at_all(studio, case, format, name):
    kind, given = CASES[case]
    project = studio.load(exported("label-studio-zip", kind, given))
    back, report = imported(name, studio.export(project, format), kind)
    # They have no relations, and do not say which region a choice is about.
    whole = [
        row
        for row in given
        if not any(mark.get("target") or kind.mark_fields for mark in kind.raw_marks(row))
    ]
    assert report.counts["withheld"] == len(given) - len(whole)
    expected = sorted(without(whole, "id"), key=lambda row: (row["text"], row["label"]))
    assert (
        sorted(without(back, "id", "annotator"), key=lambda r: (r["text"], r["label"])) == expected
    )


@pytest.mark.parametrize("case", CASES)
def test_doccano_gives_back_what_it_was_given(doccano, case):
    kind, given = CASES[case]
    project = doccano.load(exported("doccano", kind, given), task_for(kind))
    assert in_order(imported("a.zip", doccano.export(project), kind)[0]) == given


def test_doccano_takes_judgments_and_texts(doccano):
    project = doccano.load(exported("doccano", TRIPLE, JUDGMENTS), task_for(TRIPLE))
    back, _ = imported("a.zip", doccano.export(project), TRIPLE)
    assert in_order(back) == in_order(without(JUDGMENTS, "seat"))
    project = doccano.load(exported("doccano", TRIPLE, TRIPLES, labelled=False), task_for(TRIPLE))
    assert doccano("GET", f"{project}/examples").json()["count"] == len(TRIPLES)


def test_a_word_added_in_doccano_comes_back(doccano):
    project = doccano.load(exported("doccano", *CASES["word"]), task_for(WORD))
    spans = doccano("GET", f"{doccano.example(project, '001')}/spans").json()
    assert [(each["start_offset"], each["end_offset"]) for each in spans] == [(6, 8), (13, 16)]
    span = {"label": doccano.type_named(project, "span", "Negative")}
    span |= {"start_offset": 14, "end_offset": 16}
    doccano("POST", f"{doccano.example(project, '002')}/spans", json=span)
    back, _ = imported("a.zip", doccano.export(project), WORD)
    assert back[1]["words"] == [{"word": "耐用", "word_span": [12, 14], "polarity": -1}]


def test_a_relation_corrected_in_doccano_changes_the_label(doccano):
    project = doccano.load(exported("doccano", TRIPLE, TRIPLES), task_for(TRIPLE))
    relations = f"{doccano.example(project, '001')}/relations"
    [relation] = doccano("GET", relations).json()
    negative = doccano.type_named(project, "relation", "negative")
    doccano("PATCH", f"{relations}/{relation['id']}", json={"type": negative})
    back, report = imported("a.zip", doccano.export(project), TRIPLE)
    assert (back[0]["label"], back[0]["triples"][0]["polarity"]) == ("negative", -1)
    assert (back[1:], report.counts["stale"]) == (TRIPLES[1:], 1)


def test_a_category_corrected_in_doccano_comes_back(doccano):
    project = doccano.load(exported("doccano", *CASES["sentence"]), task_for(SENTENCE))
    categories = f"{doccano.example(project, '003')}/categories"
    doccano("DELETE", categories)
    doccano("POST", categories, json={"label": doccano.type_named(project, "category", "negative")})
    back, _ = imported("a.zip", doccano.export(project), SENTENCE)
    assert back[2] == {"id": "003", "text": f"{TEXT}3", "label": "negative"}
