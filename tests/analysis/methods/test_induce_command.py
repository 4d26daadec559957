import json

import pytest
from django.core.management import CommandError, call_command

from tests.analysis.methods.network.corpus import POLARITIES, sentences


@pytest.fixture
def induce(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{line},酒店\n" for line in sentences())
    (tmp_path / "texts.csv").write_text(f"text,domain\n{rows}明天开会,会议\n", encoding="gbk")
    (tmp_path / "tiny.txt").write_text("很干净\n", encoding="utf-8")
    (tmp_path / "words.tsv").write_text("干净\t-1\n", encoding="utf-8")

    def run(arguments):
        call_command("induce", *arguments.split())
        out, err = capsysbinary.readouterr()
        return [json.loads(line) for line in out.splitlines()], err.decode()

    return run


@pytest.mark.parametrize("options", ["", "--method ansorn --set alpha=8", "--method hm --seed 3"])
def test_each_word_gets_a_row(induce, options):
    rows, _ = induce(f"texts.csv {options}")
    assert {row["word"]: row["polarity"] for row in rows} == POLARITIES
    assert all(row.keys() == {"word", "polarity", "confidence", "count"} for row in rows)


def test_a_lexicon_overrides_the_built_in_one(induce):
    [row], _ = induce("tiny.txt --lexicon words.tsv")
    assert (row["word"], row["polarity"]) == ("干净", -1)


def test_rows_name_their_domain_and_skipped_domains_are_reported(induce):
    rows, errors = induce("texts.csv --method bsorn --set by_domain=true")
    assert {row["domain"] for row in rows} == {"酒店"}
    assert "会议" in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tiny.txt --method ansorn", "tiny.txt: Too few adjectives"),
        ("absent.txt", "absent.txt"),
        ("texts.csv --method magic", "invalid choice"),
        ("texts.csv --set alpha=3", "no parameter “alpha”"),
        ("texts.csv --method ansorn --set alpha=-1", "whole number from 0 to 100"),
        ("texts.csv --method hm --lexicon words.tsv --set restarts", "NAME=VALUE"),
    ],
)
def test_bad_input_is_refused_with_its_cause(induce, arguments, message):
    with pytest.raises(CommandError, match=message):
        induce(arguments)
