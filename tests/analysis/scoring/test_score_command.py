import json
import os
import subprocess
import sys
from math import log2

import pytest
from django.core.management import CommandError, call_command

from annotation.formats import Writing
from annotation.formats.coae import write_key, write_qrels
from annotation.kinds import KINDS
from tests.analysis.scoring import examples
from tests.analysis.scoring.examples import jsonl, lines, summary
from tests.factories import triple

GOLD = """\
{"id": "1", "domain": "电子产品", "text": "屏幕很亮", "label": 1}
{"id": "2", "domain": "电子产品", "text": "电池太差", "label": -1}
{"id": "3", "domain": "film", "text": "周五上映", "label": "none"}
{"id": "4", "domain": "film", "text": "配乐动人", "label": 1}
"""
RUN = "id,label,confidence\n1,positive,0.9\n2,positive,0.6\n9,none,0.5\n"


@pytest.fixture
def score(tmp_path, capsys):
    def run_command(run, *options, encoding="utf-8"):
        (tmp_path / "run.csv").write_text(run, encoding=encoding)
        (tmp_path / "gold.jsonl").write_text(GOLD, encoding="utf-8")
        call_command("score", "sentence", tmp_path / "run.csv", tmp_path / "gold.jsonl", *options)
        return capsys.readouterr().out

    return run_command


def test_a_terminal_without_chinese_still_gets_the_table(score, tmp_path):
    score(RUN)
    command = [sys.executable, "-c", "from baobian.cli import main; main()", "score", "sentence"]
    files = [tmp_path / "run.csv", tmp_path / "gold.jsonl"]
    shown = subprocess.check_output(command + files, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "电子产品".encode("unicode_escape") in shown


def test_json_is_one_object_with_measures_and_counts(score):
    scores = json.loads(score(RUN, "--json"))
    assert scores["overall"]["opinion_f1"] == pytest.approx(4 / 5)
    assert scores["domains"]["电子产品"]["polarity_f1"] == pytest.approx(1 / 2)
    assert scores["counts"] == {
        "gold": 4,
        "answered": 2,
        "omitted": 2,
        "unjudged": 1,
        "unresolved": 0,
    }


def test_the_table_lines_up_under_chinese_domain_names(score):
    table = score(RUN).splitlines()
    assert table[:3] + table[-4:] == [
        "Domain         Criterion  Precision  Recall  F1      P@100   P@1000  R-precision  MAP",
        "Overall        opinion    1.0000     0.6667  0.8000  0.0100  0.0010  0.6667       0.6667",
        "               polarity   0.5000     0.3333  0.4000  0.0050  0.0005  0.3333       0.3333",
        "电子产品       opinion    1.0000     1.0000  1.0000  0.0200  0.0020  1.0000       1.0000",
        "               polarity   0.5000     0.5000  0.5000  0.0100  0.0010  0.5000       0.5000",
        "",
        "Gold items: 4 (2 answered, 2 omitted). Run items with no gold: 1. "
        "Unresolved items, left out: 0.",
    ]


def test_a_run_saved_by_a_spreadsheet_scores_the_same(score):
    saved = RUN.replace(",", ";").replace("positive", "Positive").replace("\n", "\r\n")
    assert score(saved, encoding="utf-8-sig") == score(RUN)


def test_bad_input_names_the_file_the_line_and_the_cause(score):
    with pytest.raises(
        CommandError, match=r"run\.csv, line 3: A score or confidence must be a number"
    ):
        score(RUN.replace("0.6", "NaN"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.jsonl"):
        call_command("score", "word", tmp_path / "absent.jsonl", tmp_path / "gold.jsonl")


@pytest.fixture
def overall(tmp_path, capsys):
    def run_command(track, run, gold, *options, gold_name="gold"):
        (tmp_path / run.name).write_bytes(run.data)
        (tmp_path / gold_name).write_bytes(gold)
        call_command("score", track, tmp_path / run.name, tmp_path / gold_name, "--json", *options)
        return json.loads(capsys.readouterr().out)["overall"]

    return run_command


@pytest.fixture
def corpus(tmp_path):
    documents = ({"id": key, **each._asdict()} for key, each in examples.DOCUMENTS.items())
    (corpus := tmp_path / "corpus.jsonl").write_bytes(jsonl(*documents).data)
    return corpus


def test_plain_qrels_keep_their_grades_as_gains(overall):
    qrels = b"1 0 a 3\n1 0 b 1\n1 0 c 0\n1 0 d -2\n2 0 a 1\n"
    found = overall("retrieval", lines("1 Q0 b 1 2 x", "1 Q0 a 2 1 x", "9 Q0 a 1 1 x"), qrels)
    assert found["map"] == found["Rprec"] == found["bpref"] == 0.5
    assert found["ndcg"] == pytest.approx((1 + 3 / log2(3)) / (3 + 1 / log2(3)) / 2)


@pytest.mark.parametrize(
    ("track", "write", "options"),
    [
        ("retrieval", write_qrels, ["--labelled-qrels"]),
        ("triple", write_key, []),
        ("sentence", write_key, []),
    ],
)
def test_an_exported_key_scores_as_the_rows_do(overall, corpus, track, write, options):
    rows = examples.GOLD[track][:4]
    run = jsonl(*rows[:0:-1])
    kind = KINDS["retrieval" if track == "retrieval" else "triple"]
    clean = [
        row | kind.dump(kind.clean(row["text"], placed(row), allow_neutral=True)) for row in rows
    ]
    key = b"".join(write(clean, Writing(kind)))
    assert overall(track, run, key, "--corpus", corpus, *options) == summary(track, run)["overall"]


def placed(row):
    marks = [triple(row["text"], **mark) for mark in row.get("triples", ())]
    return row | {"triples": marks}


def test_beside_a_key_of_opinions_alone_any_other_sentence_is_wrong(overall):
    run = lines("2 a D1 1 1", "2 a D1 2 1")
    key = b"2\tANSWER\tD1\t1\t1\n"
    assert overall("sentence", run, key)["opinion_precision"] == 0.5
    assert overall("sentence", run, key + b"2\tANSWER\tD2\t1\t2\n")["opinion_precision"] == 1


def test_a_word_outside_the_pooled_documents_needs_the_corpus_for_its_domain(overall, corpus):
    run, gold = (
        lines("1 a E2 上映 上映 1", "1 a E1 拖沓 拖沓 -1"),
        jsonl(*examples.GOLD["word"]).data,
    )
    with pytest.raises(CommandError, match=r"line 1: .*Add --corpus"):
        overall("word", run, gold)
    assert overall("word", run, gold, "--corpus", corpus) == summary("word", run)["overall"]


def test_a_gold_file_with_no_ids_is_numbered_from_one(overall):
    run, gold = jsonl({"id": 2, "label": -1}), "text,label\n很好,1\n很差,-1\n".encode()
    assert overall("sentence", run, gold, gold_name="gold.csv")["polarity_recall"] == 0.5


@pytest.mark.parametrize(
    ("track", "gold", "cause"),
    [
        ("triple", {"id": "D1", "text": "很好", "label": 1}, "gold, line 1: .*another track"),
        ("triple", {**examples.SENTENCES[3], "text": None}, "line 1: .*marks but no text"),
        ("sentence", {"id": "other", "label": 1}, "shares no id"),
    ],
)
def test_gold_that_does_not_suit_is_refused(overall, track, gold, cause):
    with pytest.raises(CommandError, match=cause):
        overall(track, jsonl(examples.SENTENCES[3]), jsonl(gold).data)


@pytest.mark.parametrize(
    "qrels",
    [
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t0\n4\tc\t1\n",
        "1\ta\t2\n1\tb\t0\n4\tc\t1\n",
        "1 4.5 a 2\n1 1 b 0\n4 2 c 1\n",
    ],
)
def test_qrels_may_be_beirs_or_number_their_rounds(qrels, tmp_path, capsys):
    (tmp_path / "run.txt").write_text("1 Q0 b 1 2 t\n1 Q0 a 2 1 t\n4 Q0 c 1 1 t\n")
    (tmp_path / "qrels.tsv").write_text(qrels)
    call_command("score", "retrieval", tmp_path / "run.txt", tmp_path / "qrels.tsv", "--json")
    assert json.loads(capsys.readouterr().out)["overall"]["map"] == 0.75
