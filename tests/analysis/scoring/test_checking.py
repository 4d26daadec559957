import io

import pytest

from analysis.scoring import TRACKS, Collection, check_run
from analysis.scoring.checking import MAX_ERRORS
from analysis.scoring.records import read_records
from corpus.formats import Source
from corpus.formats.source import pack
from tests.analysis.scoring.examples import SENTENCES, checked, jsonl, lines, triples, words

GOOD = triples(("特效", "很棒", 1))
TRIPLES = (
    "3\tfzu\tD1\t1\t屏幕\t很亮\t1\n3\tfzu\tD1\t2\tNULL\t太贵\t-1\n3\tfzu\tE3\t1\t票价\t最低\t1\n"
)
TABLE = "id,target,phrase,polarity\nD1-1,屏幕,很亮,1\nD1-2,,太贵,-1\nE3,票价,最低,+1\n"


def zipped(**files):
    return Source("run.zip", pack((name, io.BytesIO(data)) for name, data in files.items()))


@pytest.mark.parametrize(
    "source",
    [
        Source("run.txt", TRIPLES.encode("gbk")),
        Source("fzu.task3", TRIPLES.replace("\n", "\t\r\n\r\n").encode("utf-16")),
        Source("run.txt", TRIPLES.replace("\t", "  ").encode("utf-8-sig")),
        Source("run.csv", ("评测结果,,\n" + TRIPLES.replace("\t", ",")).encode()),
        Source("run.tsv", ("task\ttag\tdoc-id\tno\ttarget\tphrase\tpolarity\n" + TRIPLES).encode()),
        *(Source("run.txt", TRIPLES.replace("\t", each).encode()) for each in ";|，；"),
        Source("run.csv", TABLE.encode()),
        Source("run.txt", TABLE.replace(",", "\t").encode("utf-16")),
        zipped(run=TRIPLES.encode("gb18030"), README=b"Our run."),
        jsonl(
            {"id": "E3", "confidence": 0.1, **triples(("票价", "最低", 1))},
            {"id": "D1-2", "confidence": 0.2, **triples((None, "太贵", -1))},
            {"id": "D1-1", "target": "屏幕", "phrase": "很亮", "polarity": 1, "score": 7},
            name="run.txt",
        ),
    ],
)
def test_every_format_gives_the_same_run(source):
    assert [claim[:4] for claim in checked("triple", source).parsed().claims] == [
        ("D1-1", "很亮", 1, "屏幕"),
        ("D1-2", "太贵", -1, None),
        ("E3", "最低", 1, "票价"),
    ]


def test_coae_codes_are_read_as_labels():
    run = checked("sentence", lines("2 a D1 1 0", "2.0 a D1 2.0 +1.0", "2 a E1 1 -1", "2 a E3 1 2"))
    assert [claim[2] for claim in run.parsed().claims] == ["mixed", "positive", "negative", "none"]


def test_a_coae_word_finds_its_sentence_by_its_context():
    collection = Collection({"D1-1": "屏幕清晰。", "D1-2": "声音也清晰。"})
    run = check_run(TRACKS["word"], lines("1 a D1 清晰 音也清晰 1"), collection).parsed()
    assert run.answered == ["D1-2"]


@pytest.mark.parametrize(
    ("track", "row", "cause"),
    [
        ("triple", {"id": "Y", "triples": []}, "No sentence has the id “Y”"),
        ("triple", {"id": "E3", "triples": []}, "already on line 1"),
        ("triple", {"id": [1], "triples": []}, "no “id”"),
        ("triple", {"text": "特效很差", "triples": []}, "not the corpus's"),
        ("triple", triples(("特效", "很差", -1)), "“很差” is not in the text"),
        ("triple", triples(("特效", "很棒", 2)), "Polarity must be"),
        ("triple", triples(("特效", "很棒", True)), "Polarity must be"),
        ("triple", triples(("特效", 7, 1)), "must be text"),
        ("triple", triples((None, None, 1)), "no “phrase”"),
        ("triple", {"phrase": "很棒", "polarity": 1}, "no “target”"),
        ("triple", {"triples": ["很棒"]}, "list of objects"),
        ("triple", {"triples": "很棒"}, "list of objects"),
        ("triple", {"triples": [{"phrase": "很棒", "phrase_span": [1, 3]}]}, "reads “效很”"),
        ("triple", {"triples": [{"phrase": "很棒", "phrase_span": [2, 9]}]}, "within 0 to 4"),
        ("triple", {"triples": [{"phrase": "效很", "phrase_span": [-3, -1]}]}, "within 0 to 4"),
        ("triple", {"triples": [{"phrase": "效很", "phrase_span": [True, 3]}]}, "within 0 to 4"),
        ("triple", {"label": "void", **GOOD}, "void item"),
        ("triple", {"label": "positive"}, "another track"),
        ("triple", words(("棒", 1)), "takes no “words”"),
        ("sentence", {"label": "usable", "words": []}, "not a label"),
        ("sentence", {"label": 0}, "different things"),
        ("sentence", {"label": ["mixed"]}, "not a label"),
        ("sentence", {"prediction": 1}, "no “label”"),
        ("sentence", {"label": 1, "confidence": "NaN"}, "must be a number"),
        ("sentence", {"label": 1, "confidence": [1]}, "must be a number"),
        ("sentence", {"label": 1, "confidence": float("nan")}, "JSON"),
        ("emotion", {"label": "positive"}, "not a label"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(track, row, cause):
    result = checked(track, jsonl({"id": "E3", "label": "none"}, {"id": "E2-1", **row}))
    [error] = result.errors
    assert (result.run, error.file, error.line) == (None, "run.jsonl", 2)
    assert cause in str(error)


@pytest.mark.parametrize(
    ("track", "line", "cause"),
    [
        ("retrieval", "101 Q0 D2 2 NaN a", "must be a number"),
        ("retrieval", "101 Q0 D9 2 1 a", "No document has the id “D9”"),
        ("retrieval", "103 Q0 D2 2 1 a", "no topic “103”"),
        ("retrieval", "101 Q0 D1 2 1 a", "“D1” is already on line 1"),
        ("retrieval", "101 0 D2 1", "Give these fields"),
        ("retrieval", "3 a D1 1 屏幕 很亮 1", "for task 3"),
        ("word", "1 a D2 粗糙 做工粗糙 -1", "“粗糙” is not in the document D2"),
        ("word", "1 a D9 粗糙 做工粗糙 -1", "No document"),
        ("word", "101 Q0 D2 2 1 a", "Give these fields"),
        ("sentence", "#REF! a D1 2 1", "Give these fields"),
        ("sentence", "2 a D1 一 1", "numbered"),
    ],
)
def test_a_bad_line_is_refused_with_its_number(track, line, cause):
    good = {"retrieval": "101 Q0 D1 1 2 a", "word": "1 a D1 清晰 清晰 1", "sentence": "2 a D1 1 1"}
    [error] = checked(track, lines(good[track], line)).errors
    assert (error.line, cause in str(error)) == (2, True)


@pytest.mark.parametrize("track", TRACKS)
@pytest.mark.parametrize(
    "source",
    [
        Source("run.txt", b""),
        Source("run.txt", b"\n \n"),
        Source("run.txt", b"words alone\n"),
        Source("run.jsonl", b"\n"),
        Source("run.bin", bytes(range(256))),
        Source("run.xlsx", b"no workbook"),
        Source("run.zip", b"no zip"),
        zipped(a=b"1", b=b"2"),
    ],
)
def test_an_empty_or_unreadable_file_is_refused(track, source):
    result = checked(track, source)
    assert (result.run, result.errors[0].file) == (None, source.name)


def test_a_file_for_another_task_gets_dozens_of_errors_and_no_more():
    errors = checked("triple", lines(*["2 a D1 1 1"] * 500)).errors
    assert [error.line for error in errors] == list(range(1, MAX_ERRORS + 1))
    assert "for task 2, but the track is task 3" in str(errors[0])
    assert len(checked("word", jsonl(*SENTENCES[:3])).errors) == 3


@pytest.mark.parametrize(
    ("header", "meant"),
    [("note,more", "'@甲"), ("domain,more", "@甲"), ("basis,document", "@甲")],
)
def test_only_baobians_own_csv_loses_an_apostrophe(header, meant):
    source = Source("run.csv", f"id,text,{header},label\n'@甲,好,,,1\n".encode())
    assert [row["id"] for _, row in read_records(TRACKS["sentence"], source)] == [meant]
