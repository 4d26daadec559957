"""Other tools' older and shorter exports, and the parts of a file that no reader understands."""

import io
import json
import zipfile
from xml.etree import ElementTree

import pytest

from annotation.formats import Writing, formats_for, write_rows
from annotation.formats.reading import clean_rows, read_file
from annotation.kinds import EMOTION, SENTENCE, TRIPLE, WORD
from annotation.kinds.schemes import with_scheme
from baobian.errors import InputError
from corpus.formats import Source
from tests.annotation.exchange.helpers import TEXT, as_bytes, zipped
from tests.annotation.exchange.test_preset_formats import lines, written
from tests.annotation.exchange.test_readers import entity, region, task

CLEAR, WEAK = ("屏幕", "很清晰", 1), ("电池", "不耐用", -1)
LINKED = {
    "entities": [entity(1, 7, 9, "Target"), entity(2, 9, 12, "Phrase")],
    "relations": [{"id": 1, "from_id": 1, "to_id": 2, "type": "negative"}],
}
SPANS = "T1\tTarget 0 2\t屏幕\nT2\tPositive 2 5\t很清晰\n"


def outcome(name, content, kind=TRIPLE, **choices):
    """Each row's label and marks, or None, and the report's places."""
    file = read_file(Source(name, as_bytes(content)), kind, **{"infer": False} | choices)
    answers = [
        row.answer
        and (row.answer.label, *((m.target, m.text, m.polarity) for m in row.answer.marks))
        for row in clean_rows(file)
    ]
    return answers, file.report.places


def standoff(annotations, text=TEXT):
    return "a.zip", zipped({"x.txt": text, "x.ann": annotations})


def short(**controls):
    return [{"id": 4, "body": TEXT, **controls, "annotator": 2, "annotation_id": 9}]


def test_json_min_gives_its_spans_and_its_label():
    spans = [region("", 2, 5, "Positive")["value"]]
    mark = (None, "很清晰", 1)
    assert outcome("a.json", short(label=spans))[0] == [("positive", mark)]
    assert outcome("a.json", short(sentiment="Mixed", ner=spans))[0] == [("mixed", mark)]
    with pytest.raises(InputError, match="no marks"):
        outcome("a.json", short(quality="fine"))


def test_a_taxonomy_names_a_region_or_the_text():
    about = {"type": "taxonomy", "value": {"start": 2, "end": 5, "taxonomy": [["观点词", "正面"]]}}
    whole = {"type": "taxonomy", "value": {"taxonomy": [["Mixed"]]}}
    assert outcome("a.json", task([about, whole]))[0] == [("mixed", (None, "很清晰", 1))]


def test_the_ids_of_predictions_are_no_suggestions():
    content = [json.loads(task([]))[0] | {"predictions": [31]}]
    with pytest.raises(InputError, match=r"line 1: .*only the ids"):
        outcome("a.json", content, wants_predictions=True)


def test_doccano_1_0_has_numbers_for_labels_and_everyone_in_one_list():
    spans = [entity(5, 2, 5, 1) | {"user": 3}, entity(6, 9, 12, 1) | {"user": 4}]
    content = [{"id": 1, "text": TEXT, "annotations": spans, "meta": {"店": "甲"}}]
    with pytest.raises(InputError, match="mean: 1"):
        outcome("a.jsonl", content)
    file = read_file(Source("a.jsonl", as_bytes(content)), WORD, mapping={"1": "negative"})
    assert [
        (row.about["annotator"], row.answer.marks[0].text, row.columns) for row in clean_rows(file)
    ] == [("3", "很清晰", {"店": "甲"}), ("4", "不耐用", {"店": "甲"})]


def test_doccano_1_6_nests_its_relations():
    assert outcome("a.jsonl", [{"data": TEXT, "label": LINKED}])[0] == [("negative", WEAK)]


@pytest.mark.parametrize(
    ("more", "label"),
    [
        ({"label": ["positive"], "Comments": []}, "negative"),
        ({"label": ["void"], "Comments": []}, "negative"),
        ({"label": ["mixed"], "label_of_marks": "positive"}, "negative"),
        ({"label": ["mixed"], "label_of_marks": "negative", "Comments": []}, "mixed"),
        ({"label": ["mixed"]}, "mixed"),
    ],
)
def test_a_label_that_doccano_handed_back_stands_only_if_its_marks_do(more, label):
    answers, places = outcome("a.jsonl", [{"text": TEXT, **LINKED, **more}])
    assert (answers, "stale" in places) == ([(label, WEAK)], label == "negative")


def test_a_member_who_marked_nothing_does_not_get_the_exported_label():
    row = {"text": TEXT, "label": ["positive"], "entities": [], "label_of_marks": "positive"}
    assert outcome("a.jsonl", [row], mapping={"(no marks)": "ignore"})[0] == [None]


def test_phrases_without_arrows_are_named_and_can_be_paired():
    spans = [[0, 2, "Aspect_POS"], [2, 5, "Opinion"], [7, 9, "负面-属性"], [9, 12, "Opinion"]]
    content = [{"text": TEXT, "label": spans}]
    answers, places = outcome("a.jsonl", content)
    assert (answers, places["unjoined"]) == ([None], ["a.jsonl:1 “很清晰”", "a.jsonl:1 “不耐用”"])
    assert outcome("a.jsonl", content, pair_in_clause=True)[0] == [("mixed", CLEAR, WEAK)]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("甲乙好", ["甲好", "乙好"]),
        ("甲好乙美", ["甲好", "乙美"]),
        ("甲3.5寸好，美", None),
        ("甲乙好美", None),
        ("甲，好", None),
    ],
)
def test_pairing_does_not_guess(text, pairs):
    names = dict.fromkeys("甲乙", "target-positive") | dict.fromkeys("好美", "phrase")
    spans = [[at, at + 1, names[each]] for at, each in enumerate(text) if each in names]
    [answer], _ = outcome("a.jsonl", [{"text": text, "label": spans}], pair_in_clause=True)
    assert (answer and [target + phrase for target, phrase, _ in answer[1:]]) == pairs


def test_each_event_of_brat_is_a_mark():
    annotations = (
        "T1\tTarget 3 5\t屏幕\nT2\tTarget 6 8\t电池\nT3\tOpinion 8 10\t还行\nT4\tPerson 0 2\t妈妈\n"
        "E1\tOpinion:T3 Target:T1 Holder:T4\nE2\tOpinion:T3 Target:T2\n"
        "A1\tPolarity E1 Positive\nA2\tPolarity E2 Negative\n"
    )
    file = read_file(Source(*standoff(annotations, "妈妈说屏幕和电池还行")), TRIPLE)
    marks = file.kind.dump(clean_rows(file)[0].answer)["triples"]
    found = [(mark["holder"], mark["target"], mark["polarity"]) for mark in marks]
    assert found == [("妈妈", "屏幕", 1), (None, "电池", -1)]


@pytest.mark.parametrize("shift", [0, 1])
def test_a_byte_order_mark_came_before_or_after_brat(shift):
    annotations = f"T1\tPositive {2 + shift} {5 + shift}\t很清晰\n"
    assert outcome(*standoff(annotations, f"\ufeff{TEXT}"))[0] == [
        ("positive", (None, "很清晰", 1))
    ]


def test_a_relation_of_brat_may_carry_the_polarity():
    annotations = SPANS.replace("Positive", "Phrase") + "R1\tOn Arg1:T1 Arg2:T2\nA1\tP R1 pos\n"
    assert outcome(*standoff(annotations))[0] == [("positive", CLEAR)]


def test_nlpcc_2013s_tags():
    content = (
        '<D><weibo id="3" emotion-type="fear"><sentence id="1" emotion_tag="N">停电了。</sentence>'
        '<sentence id="2" emotion_tag="Y" emotion-1-type="fear">好怕</sentence></weibo></D>'
    )
    assert outcome("a.xml", content, EMOTION)[0] == [("none",), ("fear",)]


JOINED = SPANS + "R1\tOpinion Arg1:T1 Arg2:T2\n"
POSITIVE = region("a", 2, 5, "Positive")
LOSSES = {
    "result type": ("a.json", task([{"type": "ranker", "value": {"ranker": 1}}]), "1 “ranker”"),
    "value's key": (
        "a.json",
        task([POSITIVE | {"value": POSITIVE["value"] | {"holder": "我"}}]),
        "1 “holder”",
    ),
    "annotation's key": ("a.json", task([], regions=[[2, 5]]), "1 “regions”"),
    "two phrases": (
        "a.json",
        task(
            [
                POSITIVE,
                region("b", 9, 12, "neg"),
                {"type": "relation", "from_id": "a", "to_id": "b"},
            ]
        ),
        "1 “relation”",
    ),
    "no polarity": ("a.json", task([region("a", 2, 5, "Phrase")]), "1 “很清晰”"),
    "two polarities": (
        "a.json",
        task([POSITIVE, region("a", 2, 5, "Negative")]),
        "1 “negative, positive”",
    ),
    "doccano's key": (
        "a.jsonl",
        [{"text": TEXT, "label": ["none"], "spans": [{"start": 2}]}],
        "1 “spans”",
    ),
    "entity's key": (
        "a.jsonl",
        [{"text": TEXT, "entities": [entity(1, 2, 5, "pos") | {"degree": 2}]}],
        "1 “degree”",
    ),
    "normalization": (*standoff(JOINED + "N1\tReference T1 W:1\t屏"), "4 “Reference”"),
    "equivalence": (*standoff(JOINED + "*\tAlias T1 T2"), "4 “Alias”"),
    "relation's attribute": (*standoff(JOINED + "A1\tIrony R1"), "“Irony”"),
    "element": (
        "a.xml",
        '<R><weibo><sentence opinionated="N"><t>屏</t>好</sentence></weibo></R>',
        "1 “t”",
    ),
    "acos phrase": (
        "a.jsonl",
        [{"text": TEXT, "labels": [{"aspect": "屏幕", "opinion": "清楚", "polarity": "positive"}]}],
        "1 “清楚”",
    ),
    "acos key": ("a.jsonl", [{"text": TEXT, "labels": [], "quads": [["屏幕"]]}], "1 “quads”"),
    "semeval key": ("a.json", [{"text": TEXT, "opinions": [], "more": [{"a": 1}]}], "1 “more”"),
}


@pytest.mark.parametrize("case", LOSSES)
def test_what_is_not_read_is_named_and_keeps_its_row_from_gold(case):
    name, content, place = LOSSES[case]
    answers, places = outcome(name, content, mapping={"(no marks)": "none"})
    assert answers == [None]
    assert any(each.endswith(place) for listed in places.values() for each in listed), places


@pytest.mark.parametrize(
    "record",
    [
        {"text": "", **LINKED},
        {"data": {"text": None}, "annotations": [{"result": [POSITIVE]}]},
        {"text": " ", "label": [POSITIVE["value"]]},
    ],
)
def test_an_empty_text_with_spans_stops_nothing(record):
    file = read_file(Source("a.json", as_bytes([record])), TRIPLE, infer=False)
    assert not any(each.is_labelled for each in file.records)


def test_a_relation_across_sentences_costs_both_and_no_other():
    annotations = (
        "T1\tSentence 0 2\t屏幕\nT2\tSentence 3 5\t很亮\nT3\tSentence 6 8\t太贵\n"
        "T4\tTarget 0 2\t屏幕\nT5\tPositive 3 5\t很亮\nT6\tNegative 6 8\t太贵\n"
        "R1\tOpinion Arg1:T4 Arg2:T5\n"
    )
    answers, _ = outcome(*standoff(annotations, "屏幕\n很亮\n太贵"))
    assert answers == [None, None, ("negative", (None, "太贵", -1))]


def test_a_mistyped_phrase_of_dimabsa_costs_only_its_row():
    content = [
        {
            "ID": phrase,
            "Text": TEXT,
            "Triplet": [{"Aspect": "屏幕", "Opinion": phrase, "VA": "7#6"}],
        }
        for phrase in ("很清楚", "很清晰")
    ]
    answers, places = outcome("a.jsonl", content, infer=True)
    assert (answers, places["not_in_text"]) == ([None, ("positive", CLEAR)], ["a.jsonl:1 “很清楚”"])


def test_every_row_for_doccano_has_the_same_keys_and_no_null():
    kind = with_scheme("sentence", {"context": ["stars"]})
    rows = [
        {"id": "1", "text": "甲", "label": "none", "annotator": "a", "seat": 1, "stars": 4},
        {"id": "2", "text": "乙", "label": "void", "reason": "advert", "domain": "数码"}
        | {"annotator": "a", "seat": None, "note": "广告"},
    ]
    first, second = lines(written("doccano", kind, rows)[0])
    assert first.keys() == second.keys() >= rows[0].keys() | rows[1].keys()
    assert None not in (*first.values(), *second.values())


def test_doccano_gets_words_as_the_spans_of_its_label():
    answer = WORD.clean(TEXT, {"words": [{"word": "不耐用", "polarity": -1}]})
    [row] = lines(written("doccano", WORD, [{"id": "1", "text": TEXT, **WORD.dump(answer)}])[0])
    assert row["label"] == [[9, 12, "Negative"]]


def test_label_studios_config_follows_the_scheme_and_its_zip_reads_back():
    kind = with_scheme("sentence", {"labels": ['<好 & "坏">', "其他"]})
    rows = [{"id": "1", "text": TEXT, "label": kind.labels[0], "annotator": "小明"}]
    content = b"".join(write_rows("label-studio-zip", rows, Writing(kind, reasons=())))
    archive = zipfile.ZipFile(io.BytesIO(content))
    config = ElementTree.fromstring(archive.read("labeling-config.xml"))
    assert tuple(each.get("value") for each in config.iter("Choice")) == kind.labels
    assert "completed_by" not in json.loads(archive.read("tasks.json"))[0]["annotations"][0]
    [row] = clean_rows(read_file(Source("a.zip", content), kind, infer=False))
    assert (row.answer.label, row.about["annotator"]) == (kind.labels[0], "小明")


def test_a_corpus_has_no_scheme_to_make_a_config_from():
    def names(kind):
        return {each.name for each in formats_for("sentences", kind)}

    assert names(SENTENCE) - names(None) == {"label-studio-zip"}
