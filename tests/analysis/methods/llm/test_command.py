"""`baobian predict --method llm`."""

import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.llm_stand_in import KEY, StandIn, fault

FILES = {
    "texts.csv": "id,text\na,屏幕很亮，就是太贵\nb,明天开会\nc,服务很差\n",
    "train.jsonl": '{"text": "服务很差", "label": "negative"}\n'
    '{"text": "屏幕很好", "label": "positive"}',
    "stances.csv": "id,text,TARGET\na,早该如此,禁烟\n",
    "pairs.csv": "id,text,topic,query\na,单车很方便,T1,共享单车\n",
    "judged.jsonl": '{"text": "地铁很快", "label": "irrelevant", "topic": "T2", "query": "高铁"}',
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    with StandIn() as server:
        for name, value in (server.environment | {"BAOBIAN_HOME": "home"}).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def printed(capsysbinary):
    def read():
        out, err = capsysbinary.readouterr()
        return [json.loads(line) for line in out.splitlines()], err.decode()

    return read


def predict(arguments):
    call_command("predict", *arguments.split(), "--method", "llm")


def test_an_invented_string_costs_its_item_and_a_repeat_is_free(server, printed):
    phrases = {"屏幕很亮，就是太贵": "太贵", "明天开会": "很烦", "服务很差": "很差"}
    server.reply = lambda request: {"triples": [{"phrase": phrases[request.text], "polarity": -1}]}
    for summary in ("New replies: 3, for 330 tokens", "Stored replies: 3"):
        predict("triple texts.csv")
        rows, said = printed()
        assert [(row["id"], row["label"], row["triples"][0]["phrase_span"]) for row in rows] == [
            ("a", "negative", [7, 9]),
            ("c", "negative", [2, 4]),
        ]
        assert "Left out b (line 3): “很烦” is not in the text." in said
        assert summary in said
    assert len(server.requests) == 3
    assert not any(KEY.encode() in file.read_bytes() for file in Path("home").iterdir())


def test_the_prompt_has_the_guideline_and_the_other_training_rows(server):
    Path("guideline.md").write_bytes("反讽按本意标注，不看字面。".encode("gb18030"))
    predict("sentence texts.csv --train train.jsonl --guideline guideline.md")
    body = next(each.body for each in server.requests if each.text == "服务很差")
    system, *rest = (each["content"] for each in body["messages"])
    assert "反讽按本意标注" in system
    assert rest == ["Text:\n屏幕很好", '{"label": "positive"}', "Text:\n服务很差"]
    schema = body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["label"]["enum"] == ["positive", "negative"]


@pytest.mark.parametrize(
    ("arguments", "row", "sent"),
    [
        ("stance stances.csv", {"label": "favor", "target": "禁烟"}, ['target: "禁烟"']),
        (
            "retrieval pairs.csv --train judged.jsonl",
            {"label": "irrelevant", "topic": "T1"},
            ['topic query: "高铁"', 'topic query: "共享单车"'],
        ),
    ],
)
def test_context_and_topics_are_sent_and_kept(server, printed, arguments, row, sent):
    server.reply = lambda request: {"label": row["label"]}
    predict(arguments)
    assert printed()[0][0].items() >= row.items()
    messages = server.requests[0].body["messages"][1::2]
    assert [each["content"].splitlines()[0] for each in messages] == sent


def test_a_stop_prints_the_rows_before_it_and_the_next_run_goes_on(server, printed):
    good = server.reply
    server.reply = lambda request: (
        fault(402, "欠费") if request.text == "服务很差" else good(request)
    )
    with pytest.raises(CommandError, match="replied 402: 欠费"):
        predict("sentence texts.csv --set concurrency=1")
    assert [row["id"] for row in printed()[0]] == ["a", "b"]
    server.reply = good
    predict("sentence texts.csv")
    assert (len(printed()[0]), len(server.requests)) == (3, 4)


def test_a_damaged_store_is_named(server):
    Path("home").mkdir()
    Path("home/llm-replies.sqlite3").write_text("damaged" * 100)
    with pytest.raises(CommandError, match=r"llm-replies\.sqlite3: file is not a database"):
        predict("sentence texts.csv")


def test_no_usable_reply_at_all_is_an_error(server):
    server.reply = lambda request: "不知道"
    with pytest.raises(CommandError, match="No item got a usable reply"):
        predict("sentence texts.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("retrieval texts.csv", "texts.csv, line 2: This row needs a “query”"),
        ("stance texts.csv", "needs the column “target”"),
        ("sentence texts.csv --set budget=10", "budget of 10 tokens"),
        ("sentence texts.csv --set url=elsewhere", "no parameter “url”"),
        ("sentence texts.csv --lexicon texts.csv", "uses no lexicon"),
    ],
)
def test_bad_input_sends_nothing(server, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        predict(arguments)
    assert server.requests == []


def test_nothing_is_sent_unless_the_method_is_named_and_has_its_address(server, monkeypatch):
    call_command("predict", "sentence", "texts.csv")
    monkeypatch.delenv("BAOBIAN_LLM_URL")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(CommandError, match="needs BAOBIAN_LLM_URL"):
        predict("sentence texts.csv")
    assert server.requests == []


def test_training_rows_narrow_labels_that_follow_from_marks(server, printed):
    marks = [{"phrase": "很亮", "polarity": 1}, {"phrase": "太贵", "polarity": -1}]
    rows = [{"text": mark["phrase"], "triples": [mark]} for mark in marks]
    Path("marks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    both = {"label": "negative", "triples": marks}
    server.reply = lambda request: both if "太贵" in request.text else {"triples": []}
    predict("triple texts.csv --train marks.jsonl")
    rows, said = printed()
    assert [(row["label"], len(row["triples"])) for row in rows] == [("negative", 2)]
    assert "Left out b (line 3): “none” is not a label" in said
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["label"]["enum"] == ["positive", "negative"]
