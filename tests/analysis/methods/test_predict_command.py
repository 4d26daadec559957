import io
import json

import pytest
from django.core.management import CommandError, call_command

from analysis.management import options
from tests.analysis.methods import schemes as made


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "texts.csv": "id,text,domain\na,屏幕很亮，就是太贵,电子\nb,明天开会,\nc,服务很差,\n",
        "train.csv": "text,label\n很好,1\n很差,-1\n",
        "unlabelled.csv": "text,label\n很好,1\n很差,\n",
        "broken.jsonl": "".join(f'{{"text": "很好{n}"}}\n' for n in range(600)) + "{\n",
        "unnamed.jsonl": '{"text": "唉", "source_label": "感慨"}',
        "words.tsv": "开会\t-1\n",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


@pytest.fixture
def predict(capsysbinary):
    def run(arguments):
        call_command("predict", *arguments.split())
        return [json.loads(line) for line in capsysbinary.readouterr().out.splitlines()]

    return run


def labels_of(rows):
    return [row["label"] for row in rows]


def test_each_row_gets_an_answer_in_order(predict):
    rows = predict("triple texts.csv")
    assert all(0 <= row.pop("confidence") <= 1 for row in rows)
    assert labels_of(rows) == ["mixed", "none", "negative"]
    assert rows[0]["domain"] == "电子"
    assert rows[0]["triples"][0] == {
        "target": "屏幕",
        "target_span": [0, 2],
        "phrase": "很亮",
        "phrase_span": [2, 4],
        "polarity": 1,
    }
    assert rows[1] == {"id": "b", "text": "明天开会", "label": "none", "triples": []}


@pytest.mark.parametrize(
    "option", ["--labels positive,negative", "--labels -1,1", "--train train.csv"]
)
def test_labels_and_training_files_narrow_the_labels(predict, option):
    assert labels_of(predict(f"sentence texts.csv {option}")) == [
        "negative",
        "positive",
        "negative",
    ]


def test_training_triples_may_be_neutral_or_lack_a_phrase(predict, tmp_path):
    triples = [{"target": "屏幕", "phrase": None, "polarity": 1}, {"phrase": "一般", "polarity": 0}]
    (tmp_path / "train.jsonl").write_text(json.dumps({"text": "屏幕一般", "triples": triples}))
    assert labels_of(predict("triple texts.csv --train train.jsonl")) == ["positive"] * 3


def test_a_lexicon_adds_words(predict):
    [word] = predict("word texts.csv --lexicon words.tsv --seed 7")[1]["words"]
    assert word == {"word": "开会", "word_span": [2, 4], "polarity": -1}


def test_a_folder_of_lists_is_a_lexicon(predict, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "負面詞.txt").write_text("開會\n", encoding="utf-8")
    assert labels_of(predict("sentence texts.csv --lexicon lists"))[1] == "negative"


def test_settings_reach_the_method(predict):
    rows = predict("sentence texts.csv --labels 1,-1 --set blame-weight=0.1 --set adapt=no")
    assert labels_of(rows)[0] == "positive"


def test_emotions_are_predicted(predict, tmp_path):
    (tmp_path / "posts.csv").write_text("text\n吓死我了\n明天开会\n", encoding="utf-8")
    assert labels_of(predict("emotion posts.csv")) == ["fear", "none"]


def test_training_rows_whose_published_label_has_no_name_here_are_skipped(predict, tmp_path):
    rows = [{"text": "唉", "source_label": "感慨"}, {"text": "好", "label": 1, "source_label": "1"}]
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert (
        labels_of(predict("sentence texts.csv --method lexicon --train train.jsonl"))
        == ["positive"] * 3
    )


def test_unlabelled_training_rows_are_counted(capsys):
    call_command("predict", "sentence", "texts.csv", "--train", "unlabelled.csv")
    assert "Rows with no label: 1 (unlabelled.csv:3)" in capsys.readouterr().err


def test_a_long_run_reports_progress_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(options, "SECONDS_BETWEEN_LINES", 0)
    call_command("predict", "sentence", "texts.csv")
    printed = capsys.readouterr()
    assert printed.err == "Predicting: 100%\n"
    assert len(printed.out.splitlines()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("broken.jsonl", "broken.jsonl, line 601"),
        ("missing.csv", "missing.csv: No such file"),
        ("texts.csv --method magic", "no method “magic”"),
        ("texts.csv --labels 1,0", "label 0 means different things"),
        ("texts.csv --train train.csv --labels none", "none of the requested labels"),
        ("texts.csv --train unnamed.jsonl", "unnamed.jsonl: No row has a label"),
        ("texts.csv --set blame_weight", "NAME=VALUE"),
        ("texts.csv --set speed=1", "no parameter “speed”"),
        ("texts.csv --set blame_weight=0", "from 0.1 to 10"),
        ("texts.csv --seed -1", "invalid seed"),
        ("texts.csv --lexicon texts.csv", "texts.csv, line 1"),
    ],
)
def test_bad_input_is_named_and_prints_no_rows(predict, capsysbinary, arguments, message):
    with pytest.raises(CommandError, match=message):
        predict(f"sentence {arguments}")
    assert capsysbinary.readouterr().out == b""


def write_rows(path, found):
    path.write_text("".join(json.dumps(row) + "\n" for row in found))


def as_dimabsa(found, prefix):
    for number, row in enumerate(found):
        tuples = [
            {
                "Aspect": each["target"],
                "Category": each["category"],
                "Opinion": each["phrase"],
                "VA": f"{each['valence']:.2f}#{each['arousal']:.2f}",
            }
            for each in row["triples"]
        ]
        yield {"ID": f"{prefix}:S{number:02}", "Text": row["text"], "Quadruplet": tuples}


def test_dimabsa_files_are_predicted_and_scored_as_they_are(
    predict, tmp_path, capsysbinary, monkeypatch
):
    gold = list(as_dimabsa(made.rows(made.review, 20, seed=1), "test"))
    write_rows(tmp_path / "train.jsonl", as_dimabsa(made.rows(made.review, 120), "train"))
    write_rows(tmp_path / "gold.jsonl", gold)
    write_rows(tmp_path / "test.jsonl", ({"ID": row["ID"], "Text": row["Text"]} for row in gold))
    run = predict("triple test.jsonl --train train.jsonl --as dimabsa")
    assert [row["ID"] for row in run] == [row["ID"] for row in gold]
    piped = "\n".join(map(json.dumps, run)).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    call_command("score", "triple", "-", "gold.jsonl", "--json")
    assert json.loads(capsysbinary.readouterr().out)["overall"]["quadruplet_cf1"] > 0.9


def test_a_stance_is_predicted_towards_each_rows_own_target(predict, tmp_path):
    write_rows(tmp_path / "train.jsonl", made.rows(made.stance, 100))
    (tmp_path / "test.csv").write_text("ID,TARGET,TEXT\n1,禁燃,我只要空气\n2,烟花,我只要空气\n")
    (tmp_path / "test.txt").write_text('ID\tTARGET\tTEXT\tSTANCE\n9\t烟花\t"我只要年味\tUNKNOWN\n')
    [row] = predict("sentence test.txt --train train.jsonl")
    assert (row["id"], row["label"]) == ("9", "favor")
    found = predict("sentence test.csv --train train.jsonl")
    assert [(row["target"], row["label"]) for row in found] == [
        ("禁燃", "favor"),
        ("烟花", "against"),
    ]
    with pytest.raises(CommandError, match="csv: The model needs the column “target”"):
        predict("sentence texts.csv --train train.jsonl")
    with pytest.raises(CommandError, match="“lexicon” cannot predict: "):
        predict("sentence test.csv --train train.jsonl --method lexicon")


def test_a_grid_in_the_training_file_is_predicted(predict, tmp_path):
    write_rows(tmp_path / "train.jsonl", made.rows(made.meal, 100))
    write_rows(tmp_path / "test.jsonl", [{"text": "7号桌，味道很好，装修很差"}])
    [row] = predict("sentence test.jsonl --train train.jsonl")
    assert row["aspects"] == {"口味": 1, "环境": -1}


def test_what_a_method_or_a_format_leaves_out_is_said(capsys):
    call_command("predict", "quadruple", "texts.csv", "--as", "aste")
    assert "Not predicted: category" in capsys.readouterr().err
    with pytest.raises(CommandError, match="“dimabsa” does not suit this scheme"):
        call_command("predict", "triple", "texts.csv", "--as", "dimabsa")


def test_a_named_key_of_the_training_rows_is_predicted_and_an_unnamed_one_is_said(tmp_path, capsys):
    rows = [{"text": "很好", "stars": 4.5, "split": "train"}, {"text": "太差", "stars": 1.5}] * 3
    (tmp_path / "stars.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["predict", "sentence", "stars.jsonl", "--train", "stars.jsonl"]
    with pytest.raises(CommandError, match="--field with one of: stars"):
        call_command(*command)
    call_command(*command, "--field", "stars")
    good, bad, *_ = map(json.loads, capsys.readouterr().out.splitlines())
    assert good["stars"] > 3 > bad["stars"]
    labelled = [row | {"label": "positive" if row["stars"] > 3 else "negative"} for row in rows]
    (tmp_path / "stars.jsonl").write_text("\n".join(map(json.dumps, labelled)))
    call_command(*command)
    assert "Not predicted without --field: stars\n" in capsys.readouterr().err
