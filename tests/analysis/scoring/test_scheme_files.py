import json
import math
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

TEXT = "湯頭很鮮，就是太貴"


@pytest.fixture
def score(tmp_path, capsys):
    def write(name, content):
        if not isinstance(content, str):
            content = "".join(json.dumps(row) + "\n" for row in content)
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    def run_command(track, run, gold, *options, suffixes=("jsonl", "jsonl"), as_json=True):
        files = write(f"run.{suffixes[0]}", run), write(f"gold.{suffixes[1]}", gold)
        call_command("score", track, *files, *options, *["--json"] * as_json)
        out, run_command.notes = capsys.readouterr()
        return json.loads(out) if as_json else out

    return run_command


def dim(aspect, opinion, va, category=None):
    return {"Aspect": aspect, "Opinion": opinion, "VA": va} | (
        {"Category": category} if category else {}
    )


QUADRUPLETS = [
    dim("湯頭", "很鮮", "7.00#6.00", "FOOD#QUALITY"),
    dim("NULL", "太貴", "3.50#5.88", "FOOD#PRICES"),
]
TRIPLETS = [dim("湯頭", "很鮮", "4.00#2.00"), dim("NULL", "太貴", "3.50#5.88")]
NEAR = 1 - 5 / math.sqrt(128)


def test_dimabsa_quadruplets(score):
    run = [dim("湯頭", "很鮮", "4#2", "food#quality"), dim("NULL", "太貴", "3.5#5.88", "NEW#ONE")]
    found = score(
        "triple",
        [{"ID": "r7:S01", "Quadruplet": run}],
        [{"ID": "r7:S01", "Text": TEXT, "Quadruplet": QUADRUPLETS}],
    )
    assert found["main"] == "quadruplet_cf1"
    assert found["overall"]["quadruplet_cf1"] == pytest.approx(NEAR / 2)
    assert found["overall"]["triplet_cf1"] == pytest.approx((NEAR + 1) / 2)
    assert "the gold never has: 1" in score.notes


def test_dimabsa_triplets_against_either_gold(score):
    run = [{"ID": "a", "Triplet": [*TRIPLETS, TRIPLETS[1]]}]
    gold = [{"ID": "a", "Text": TEXT, "Quadruplet": QUADRUPLETS}]
    found = score("triple", run, gold)["overall"]
    assert (found["triplet_cf1"], found["quadruplet_cf1"]) == pytest.approx((2 * NEAR / 5, 0))
    assert "no “category”: 3" in score.notes
    assert score("triple", run, gold, "--without", "category")["main"] == "triplet_cf1"
    found = score("triple", run, [{"ID": "a", "Text": TEXT, "Triplet": TRIPLETS}])
    assert (found["main"], found["overall"]["triplet_cf1"]) == ("triplet_cf1", 2 / 5)


def test_a_fault_in_another_format_has_its_line(score):
    run = [{"ID": "a", "Triplet": []}, {"ID": "b", "Triplet": [dim("湯頭", "很鮮", "7")]}]
    with pytest.raises(CommandError, match=r"run.jsonl.*2.*valence#arousal"):
        score("triple", run, [{"ID": "a", "Text": TEXT, "Triplet": TRIPLETS}])


def test_a_category_is_found_however_late_in_the_gold(score):
    mark = {"target": "湯頭", "phrase": "很鮮", "polarity": 1}
    gold = [{"id": str(n), "text": TEXT, "triples": []} for n in range(200)]
    gold.append({"id": "x", "text": TEXT, "triples": [mark | {"category": "食物"}]})
    run = "id,target,phrase,polarity,category\nx,湯頭,很鮮,1,服务\n"
    found = score("triple", run, gold, suffixes=("csv", "jsonl"))["overall"]
    assert (found["triple_f1"], found["tuple_f1"]) == (1, 0)
    table = score("triple", run, gold, suffixes=("csv", "jsonl"), as_json=False)
    assert "Main measure: tuple_f1 = 0.0000" in table


def test_stance_in_its_own_format_and_as_rows(score):
    gold = (
        "ID\tTARGET\tTEXT\tSTANCE\n1\t二胎\t好\tFAVOR\n2\t二胎\t不好\tAGAINST\n3\t二胎\t嗯\tNONE\n"
    )
    run = [{"id": n, "label": label} for n, label in enumerate(["favor", "against", "favor"], 1)]
    found = score("sentence", run, gold, suffixes=("jsonl", "txt"))
    assert found["overall"][found["main"]] == pytest.approx((2 / 3 + 1) / 2)
    assert score("sentence", gold, gold, suffixes=("txt", "txt"))["overall"]["accuracy"] == 1


def test_a_grid_in_columns_and_as_rows(score):
    gold = "id,review,star,口味,服务\n1,好吃,5,1,-2\n2,太慢,1,-2,-1\n"
    run = [{"id": 1, "aspects": {"口味": 1}}, {"id": 2, "aspects": {"服务": 0}}]
    assert (
        score("sentence", run, gold, suffixes=("jsonl", "csv"))["overall"]["aspects_accuracy"]
        == 0.5
    )
    rows = [{**row, "text": text} for row, text in zip(run, ("好吃", "太慢"), strict=True)]
    assert (
        score("sentence", gold, rows, suffixes=("csv", "jsonl"))["overall"]["aspects_macro_f1"]
        == 0.5
    )


def test_another_key_is_a_field_if_named(score):
    gold = [{"id": n, "text": "好", "label": "positive", "score": 1.5 + n} for n in range(3)]
    gold = [{**row, "stars": row["score"]} for row in gold]
    run = [{"id": n, "label": "positive", "stars": 2.5 + n, "score": 1.5 + n} for n in range(3)]
    assert "main" not in score("sentence", run, gold)
    assert "Not scored: stars" in score.notes
    found = score("sentence", run, gold, "--field", "stars", "--field", "score")["overall"]
    assert (found["stars_rmse"], found["score_rmse"], found["polarity_f1"]) == pytest.approx(
        (1, 0, 1)
    )
    with pytest.raises(CommandError, match="no field or further span named colour"):
        score("sentence", run, gold, "--without", "colour")


def test_an_opinion_that_the_gold_left_unmarked_is_unresolved(score):
    gold = """<Result><weibo id="1">
    <sentence id="1" opinionated="Y" polarity="POS">真好</sentence>
    <sentence id="2" opinionated="Y" polarity="POS" target_word_1="湯頭" target_begin_1="2"
     target_end_1="3" target_polarity_1="POS">湯頭很鮮</sentence></weibo></Result>"""
    found = score("triple", gold, gold, suffixes=("xml", "xml"))
    assert (found["overall"]["tuple_f1"], found["counts"]["unresolved"]) == (1, 1)


def test_a_release_states_its_scheme(tmp_path):
    scheme = {"kind": "sentence", "scheme": {"labels": ["a", "b"]}}
    with ZipFile(tmp_path / "gold.zip", "w") as archive:
        archive.writestr("scheme.json", json.dumps(scheme))
        archive.writestr("documents.jsonl", '{"document": "1", "split": "test"}')
        archive.writestr("data/test.jsonl", '{"id": "1", "text": "好", "label": "a"}')
    (tmp_path / "run.jsonl").write_text('{"id": "1", "label": "c"}')
    with pytest.raises(CommandError, match="Use one of: a, b"):
        call_command("score", "sentence", tmp_path / "run.jsonl", tmp_path / "gold.zip")
    with pytest.raises(CommandError, match="can score only: sentence"):
        call_command("score", "triple", tmp_path / "run.jsonl", tmp_path / "gold.zip")


def test_a_grid_run_needs_no_text_and_no_unmentioned_aspect(score):
    gold = "id,review,Food#Taste,Price#Level\n1,好吃但贵,1,-1\n2,很好吃,1,-2\n"
    run = "id,Food#Taste,Price#Level\n1,1,-1\n2,-1,0\n"
    found = score("sentence", run, gold, suffixes=("csv", "csv"))
    assert found["overall"]["aspects_accuracy"] == pytest.approx(2 / 3)


def test_a_zhijiang_run_has_no_header(score):
    gold = (
        "id,text,AspectTerms,OpinionTerms,Categories,Polarities\n"
        f"1,{TEXT},湯頭,很鮮,口味,正面\n1,{TEXT},_,太貴,价格,负面\n3,到了,_,_,_,_\n"
    )
    run, suffixes = "1,湯頭,很鮮,口味,正面\r\n1,_,太貴,口味,负面\r\n3,_,_,_,_\r\n", ("csv", "csv")
    assert score("triple", run, gold, suffixes=suffixes)["overall"]["tuple_f1"] == 0.5
    with pytest.raises(CommandError, match=r"run\.csv, line 4"):
        score("triple", f"{run}4,太少\r\n", gold, suffixes=suffixes)
