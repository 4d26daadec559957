import json

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def reviews(tmp_path):
    path = tmp_path / "评论.csv"
    path.write_bytes('编号,评论内容\n007,"屏幕很亮。就是太贵！\n不推荐"\n'.encode("gbk"))
    return path


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_split_prints_a_row_for_each_sentence(reviews, capsys):
    call_command("split", reviews)
    rows = printed(capsys)
    assert [row["text"] for row in rows] == ["屏幕很亮。", "就是太贵！", "不推荐"]
    assert rows[2] == {
        "id": "007-3",
        "document": "007",
        "number": 3,
        "start": 11,
        "end": 14,
        "text": "不推荐",
    }


@pytest.mark.parametrize(("mode", "ids"), [("lines", ["007-1", "007-2"]), ("none", ["007"])])
def test_split_takes_a_mode(reviews, capsys, mode, ids):
    call_command("split", reviews, "--split", mode)
    assert [row["id"] for row in printed(capsys)] == ids


def test_a_bad_file_prints_nothing_and_names_the_line(tmp_path, capsys):
    path = tmp_path / "a.jsonl"
    path.write_bytes('{"text": "很好。"}\n{"text": '.encode())
    with pytest.raises(CommandError, match=r"a\.jsonl, line 2: The JSON is not valid"):
        call_command("split", path)
    assert printed(capsys) == []


def test_a_missing_file_is_a_message(tmp_path):
    with pytest.raises(CommandError, match=r"gone\.txt"):
        call_command("split", tmp_path / "gone.txt")
