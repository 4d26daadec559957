"""Files as other tools write them."""

import json

import pytest

from annotation.kinds import SENTENCE, WORD
from annotation.kinds.answers import Answer, Mark
from baobian.errors import InputError
from tests.annotation.exchange.helpers import TEXT, read, zipped

CLEAR = Mark("很清晰", (2, 5), 1, "屏幕", (0, 2))
WEAK = Mark("不耐用", (9, 12), -1, "电池", (7, 9))
TEXTS = [{"id": "D1", "text": TEXT}]


def only(*arguments, **options):
    [[(_, answer)]] = read(*arguments, **options)[0].values()
    return answer


def region(key, start, end, name, text=TEXT):
    value = {"start": start, "end": end, "text": text[start:end], "labels": [name]}
    return {"id": key, "type": "labels", "value": value}


def task(result, text=TEXT, **more):
    annotation = {"completed_by": 3, "result": result} | more
    return json.dumps([{"id": 1, "data": {"review": text}, "annotations": [annotation]}])


def entity(key, start, end, name):
    return {"id": key, "label": name, "start_offset": start, "end_offset": end}


def test_label_studios_choice_about_a_span_is_not_the_sentences_label():
    result = [
        region("a", 0, 2, "Target"),
        region("b", 2, 5, "Phrase"),
        {"id": "b", "type": "choices", "value": {"start": 2, "end": 5, "choices": ["POS"]}},
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left"},
        {"id": "c", "type": "choices", "value": {"choices": ["mixed"]}},
    ]
    assert only("a.json", task(result)) == Answer("mixed", (CLEAR,))


def test_label_studios_old_utf16_offsets_are_told_by_the_spans_text():
    old = region("a", 2, 4, "positive")
    old["value"]["text"] = "很好"
    assert only("a.json", task([old], "👍很好啊")).marks == (Mark("很好", (1, 3), 1),)


def test_skips_and_predictions_are_no_answers():
    choice = [{"type": "choices", "value": {"choices": ["正面"]}}]
    [skipped] = json.loads(task([], was_cancelled=True))
    skipped["predictions"] = [{"result": choice, "score": 0.9}]
    assert read("a.json", [skipped], SENTENCE) == ({}, {"uncounted": 1, "predictions": 1})
    assert only("a.json", [skipped], SENTENCE, wants_predictions=True).label == "positive"


def test_every_unknown_name_is_asked_for_at_once():
    content = [{"text": TEXT, "label": [[0, 2, "ASP"], [2, 5, "夸"]]}]
    with pytest.raises(InputError, match="mean: asp, 夸"):
        read("a.jsonl", content)
    answer = only("a.jsonl", content, WORD, mapping={"ASP": "ignore", "夸": "positive"})
    assert answer == Answer("usable", (Mark("很清晰", (2, 5), 1),))


def test_label_0_needs_a_mapping_but_polarity_0_does_not_take_it():
    neutral = {"phrase": "不耐用", "polarity": 0}
    content = [{"text": TEXT, "label": 0, "triples": [neutral]}]
    with pytest.raises(InputError, match="mean: 0"):
        read("a.jsonl", content)
    answer = only("a.jsonl", content, mapping={"0": "negative"})
    assert answer == Answer("negative", (Mark("不耐用", (9, 12), 0),))


def test_doccanos_offsets_are_asked_about_only_where_an_emoji_shifts_them():
    assert only("a.jsonl", [{"text": "很好👍", "label": [[0, 2, "正向"]]}]).marks[0].text == "很好"
    shifted = [{"data": "👍很好啊呀", "label": [[2, 4, "正向"]]}]
    with pytest.raises(InputError, match=r"line 1: .*“很好” in UTF-16.*“好啊” in code points"):
        read("a.jsonl", shifted)
    assert only("a.jsonl", shifted, offsets="utf16").marks[0].text == "很好"
    assert only("a.jsonl", shifted, offsets="codepoints").marks[0].text == "好啊"


def test_a_doccano_text_without_spans_is_not_taken_for_no_opinion_unasked():
    content = [{"text": TEXT, "entities": [], "relations": []}]
    with pytest.raises(InputError, match="no marks"):
        read("a.jsonl", content)
    assert read("a.jsonl", content, mapping={"(no marks)": "ignore"})[0] == {}


def test_doccano_names_the_annotator_only_by_the_file():
    files = {f"{name}.jsonl": [{"text": TEXT, "label": [name]}] for name in ("mixed", "none")}
    [said] = read("a.zip", zipped(files), SENTENCE, use="judgments")[0].values()
    assert said == [("mixed", Answer("mixed")), ("none", Answer("none"))]
    with pytest.raises(InputError, match="whose answer"):
        read("all.jsonl", files["none.jsonl"], SENTENCE, use="judgments")


def test_uie_puts_polarity_on_the_target():
    entities = [entity(7, 7, 9, "评价维度##负向"), entity(2, 9, 12, "观点词")]
    relations = [{"id": 1, "from_id": 7, "to_id": 2, "type": "观点词"}]
    content = [{"text": TEXT, "entities": entities, "relations": relations}]
    assert only("doccano_ext.json", content) == Answer("negative", (WEAK,))


def test_brat_counts_from_the_documents_start_with_its_line_ends():
    standoff = (
        "T1\tTarget 5 7\t电池\t\nT2\tPhrase 7 8;9 10\t不 用\nR1\tOpinion Arg1:T1 Arg2:T2\t\n"
        "A1\tPolarity T2 Negative\n#1\tAnnotatorNotes T2\t注\n"
    )
    content = zipped({"x.txt": "屏幕好\r\n电池不耐用", "x.ann": standoff})
    found, counts = read("a.zip", content, texts=[{"id": "x", "text": "屏幕好\n电池不耐用"}])
    assert found == {"x": [("", Answer("negative", (Mark("不耐用", (6, 9), -1, "电池", (4, 6)),)))]}
    assert counts == {"split_spans": 1, "notes": 1}


def test_aste_may_have_words_for_tokens():
    line = "#话题# iPhone 4 很 清晰####[([1, 2], [3, 4], 'POS')]"
    mark = Mark("很清晰", (13, 16), 1, "iPhone 4", (5, 13))
    assert only("a.txt", line) == Answer("positive", (mark,))


def test_semeval_is_matched_to_unspaced_text():
    opinion = {"Target": [["屏幕"], ["0:2"]], "Polar_expression": [["很 清晰"], ["3:7"]]}
    record = {"sent_id": "x", "text": "屏幕 很 清晰 ， 但 电池 不 耐用"}
    content = json.dumps([record | {"opinions": [opinion | {"Polarity": "Positive"}]}], indent=1)
    assert only("a.json", content, texts=TEXTS) == Answer("positive", (CLEAR,))


def test_coae2015s_codes_are_coaes():
    assert only("label.txt", "2\tANSWER\t0\tD1\t0\r\n", SENTENCE, texts=TEXTS).label == "mixed"


def test_coae2013s_comparisons_are_no_gold_where_a_phrase_is_needed():
    content = "2.2\tD1\tXXX\tNULL\t屏幕\t1\r\n2.2\tD1\tXXX\t别家\tNULL\t-1\r\n"
    assert read("a.txt", content, texts=TEXTS) == ({}, {"no_phrase": 2, "withheld": 1})


def test_a_table_may_have_a_mark_on_each_row():
    content = (
        "id,AspectTerms,A_start,A_end,OpinionTerms,O_start,O_end,Polarities\n"
        "D1,_, , ,很清晰,2,5,正面\nD1,电池,7,9,不耐用,9,12,负面\n"
    )
    marks = (CLEAR._replace(target=None, target_span=None), WEAK)
    assert only("a.csv", content, texts=TEXTS) == Answer("mixed", marks)


def test_offsets_may_be_written_as_data_frames_write_them():
    assert only("a.jsonl", [{"text": TEXT, "label": [[2.0, "5", "pos"]]}]).marks[0].text == "很清晰"
    table = "id,target_start,target_end,phrase_start,phrase_end,polarity\nD1,0.0,2.0,2,5,1\n"
    assert only("a.csv", table, texts=TEXTS).marks == (CLEAR,)


def test_a_phrase_without_offsets_takes_its_first_place():
    content = "text,phrase,polarity\n好，真好,好,1\n"
    assert only("a.csv", content).marks == (Mark("好", (0, 1), 1),)


def test_published_xml_gives_labels_and_reports_the_rest():
    content = (
        '<Result><weibo id="1"><sentence id="1" opinionated="Y" polarity="NEG" target_word_1="电池"'
        ' target_polarity_1="NEG">电池差</sentence><sentence id="2" opinionated="Y"'
        ' polarity="OTHER">难说</sentence></weibo></Result>'
    )
    found = {"1-1": [("", Answer("negative"))]}
    counts = {"marks": 1, "ignored": 1}
    assert read("a.xml", content, SENTENCE) == ({}, counts | {"withheld": 1})
    assert read("a.xml", content, SENTENCE, ignored=["marks"]) == (found, counts)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", task([region("a", 0, 2, "pos", "电池")]), "line 1: .*reads “屏幕”, not “电池”"),
        ("a.json", task([{"type": "relation", "from_id": "a", "to_id": "b"}]), "not there"),
        ("a.json", task(None), "line 1: .*not laid out"),
        ("a.json", '[{"data": {"a": "甲", "b": "乙"}}]', "which of these keys.*a, b"),
        ("a.jsonl", [{"text": "好", "label": [[0, 9, "pos"]]}], "line 1: .*not within"),
        ("a.jsonl", [{"text": "好", "label": ["pos", "neg"]}], "several labels"),
        ("a.jsonl", [{"text": "好", "words": [{"word": "好", "polarity": 1}]}], "takes no"),
        ("a.jsonl", [{"text": "好", "triples": [{"phrase": "坏", "polarity": 1}]}], "not in the"),
        ("a.txt", "\n\n好####[([0], [7], 'POS')]", "line 3: The span .7. is not within"),
        ("a.txt", "好####[]\n好\0####[]", "line 2: .*NUL"),
        ("a.txt", "好####[__import__('os')]", "not laid out"),
        ("a.zip", zipped({"x.txt": "好", "x.ann": "\nT1\tPhrase 0 1\t坏"}), "x.ann, line 2"),
        ("a.zip", zipped({"x.ann": ""}), "no .txt file"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
