"""Calls to a stand-in server, and its faults."""

import logging
import socket
import time
import traceback
from contextlib import closing
from itertools import count

import pytest

from analysis.methods.llm import (
    BudgetError,
    Endpoint,
    FileStore,
    Item,
    Pass,
    Prompt,
    Settings,
    StoppedError,
    client,
    passes,
)
from annotation.kinds import SENTENCE
from baobian.errors import InputError
from tests.llm_stand_in import KEY, Response, StandIn, completion, fault

GOOD = {"label": "positive"}


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0.01, 0.01, 0.01))
    monkeypatch.setattr(client, "PAUSES_WHEN_THROTTLED", (0.01,) * 30)
    monkeypatch.setattr(passes, "_SECONDS_TO_FINISH", 0.5)


def items(number):
    return [Item(f"第{each}句") for each in range(number)]


def a_pass(server, store=None, **settings):
    return Pass(server.endpoint, Prompt(SENTENCE), Settings(**settings), store)


def run(server, number=3, store=None, **settings):
    return list(a_pass(server, store, **settings).results(items(number)))


def labels(results):
    return [result.answer and result.answer.label for result in results]


def test_results_come_in_order_from_calls_side_by_side_up_to_the_limit():
    def reply(request):
        time.sleep(0.2 if request.text == "第1句" else 0.05)
        return {"label": "negative" if request.text == "第1句" else "none"}

    with StandIn(reply) as server:
        results = run(server, 12, concurrency=4)
    assert labels(results) == ["none", "negative", *["none"] * 10]
    assert (server.most_at_once, len(server.requests)) == (4, 12)
    assert {(each.path, each.format) for each in server.requests} == {
        ("/v1/chat/completions", "json_schema")
    }
    assert [result.tokens for result in results] == [110] * 12


def test_nothing_is_paid_for_twice(tmp_path):
    with StandIn(lambda request: "不行" if request.text == "第1句" else GOOD) as server:
        with closing(FileStore(tmp_path / "replies")) as store:
            first = list(a_pass(server, store).results(items(3) * 2))
        with closing(FileStore(tmp_path / "replies")) as store:
            again = a_pass(server, store)
            assert labels(again.results(items(4))) == [*labels(first)[:3], "positive"]
            assert (again.calls, again.reused, again.spent, len(server.requests)) == (1, 3, 110, 4)
            run(server, 4, store, ask_again=True)
            assert [each.text for each in server.requests[4:]] == ["第1句"]
            other = Pass(Endpoint(server.url, "another"), again.prompt, store=store)
            assert sum(result.tokens for result in other.results(items(2))) == 220
    assert sum(result.tokens for result in first) == 330


def test_a_reply_that_was_cut_off_is_no_answer_and_is_asked_again_only_with_more_room():
    def reply(request):
        is_cut = request.text == "第0句" and request.body["max_tokens"] < 100
        return completion('{"label": "positive"}', "length" if is_cut else "stop")

    store = {}
    with StandIn(reply) as server:
        for _ in range(2):
            assert "cut off" in str(run(server, 2, store, reply_tokens=50)[0].error)
        assert labels(run(server, 2, store)) == ["positive"] * 2
    assert len(server.requests) == 3


def test_the_budget_stops_the_pass_and_a_second_pass_goes_on():
    store, seen = {}, []
    with StandIn() as server:
        limited = a_pass(server, store, budget=1000, reply_tokens=20)
        with pytest.raises(BudgetError, match="budget of 1000"):
            seen.extend(limited.results(items(20)))
        assert 500 < limited.spent == 110 * len(seen) <= 1000
        assert labels(run(server, 20, store)) == ["positive"] * 20
    assert len(server.requests) == 20


@pytest.mark.parametrize("accepted", [["json_object", None], [None]])
@pytest.mark.parametrize("refusal", [fault(400), fault(422), fault(500, "no response_format")])
def test_structured_output_is_given_up_once(accepted, refusal):
    with StandIn(lambda request: GOOD if request.format in accepted else refusal) as server:
        assert labels(run(server, 20)) == ["positive"] * 20
    assert [each.format for each in server.requests].count(accepted[0]) == 20
    assert len(server.requests) == 23 - len(accepted)


def test_a_reasoning_model_gets_the_parameters_that_it_takes():
    def reply(request):
        if "max_tokens" in request.body:
            return fault(400, "Use 'max_completion_tokens' instead.")
        return fault(400, "'temperature' is fixed") if "temperature" in request.body else GOOD

    with StandIn(reply) as server:
        assert labels(run(server, 5)) == ["positive"] * 5
    assert [each.format for each in server.requests] == ["json_schema"] * 7


@pytest.mark.parametrize("bad", ["第0句", "第2句"])
@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (fault(400, "too long"), "replied 400: too long"),
        (fault(500, f"oops {KEY}"), "replied 500: oops ***"),
        (Response(200, "<html>"), "chat completion: <html>"),
        (Response(200, {"choices": []}), "chat completion"),
        (Response(0), "broke"),
        (completion(None, refusal="不能回答"), "refused: “不能回答”"),
        (completion("", "content_filter"), "refused"),
        (completion('{"label": "none"}', "insufficient_system_resource"), "cut off"),
        (completion(None), "no answer in JSON"),
    ],
)
def test_a_fault_costs_its_item_alone(bad, response, cause):
    with StandIn(lambda request: response if request.text == bad else GOOD) as server:
        results = run(server, 4, concurrency=1)
    assert labels(results) == [None if item.text == bad else "positive" for item in items(4)]
    assert cause in str(results[int(bad[1])].error)
    assert server.requests[-1].format == "json_schema"


@pytest.mark.parametrize("response", [fault(503), fault(429), Response(0)])
def test_a_passing_fault_is_tried_again(response):
    calls = count()
    with StandIn(lambda request: response if next(calls) < 2 else GOOD) as server:
        assert labels(run(server)) == ["positive"] * 3


def test_retry_after_holds_back_every_call():
    moments = []

    def reply(request):
        moments.append(time.monotonic())
        return fault(429, Retry_After="0.3") if len(moments) == 2 else GOOD

    with StandIn(reply) as server:
        assert labels(run(server, 4, concurrency=1)) == ["positive"] * 4
    assert moments[2] - moments[1] >= 0.3


def test_throttling_loses_nothing_while_other_calls_get_through():
    calls = count()
    with StandIn(lambda request: fault(429) if next(calls) % 4 else GOOD) as server:
        assert labels(run(server, 30, concurrency=4)) == ["positive"] * 30


def test_an_item_that_is_always_throttled_is_left_out():
    with StandIn(lambda request: fault(429) if request.text == "第1句" else GOOD) as server:
        assert labels(run(server, 40, concurrency=2)) == ["positive", None, *["positive"] * 38]


def test_a_time_out_is_tried_once_more_and_costs_its_item():
    with StandIn(lambda request: server.hang() if request.text == "第1句" else GOOD) as server:
        results = run(server, timeout=1)
    assert labels(results) == ["positive", None, "positive"]
    assert "no reply within 1 seconds" in str(results[1].error)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("response", "message", "most_calls"),
    [
        (fault(401, f"Wrong key {KEY}"), "refused the key", 1),
        (fault(402, "Insufficient Balance"), "Insufficient Balance", 1),
        (fault(404, f"no model for {KEY}"), "no such address or model", 1),
        (fault(429, Retry_After="86400"), "no more calls", 1),
        (fault(429, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "no more calls", 1),
        (fault(429), "no more calls", 62),
        (fault(400, "Model Not Exist"), "Model Not Exist", 30),
        (fault(503), "replied 503", 40),
    ],
)
def test_a_server_that_answers_nothing_stops_the_pass_soon(response, message, most_calls, caplog):
    caplog.set_level(logging.DEBUG)
    with StandIn(lambda request: response) as server, pytest.raises(StoppedError) as stopped:
        run(server, 1000, concurrency=2)
    assert message in str(stopped.value)
    assert len(server.requests) <= most_calls
    shown = [*traceback.format_exception(stopped.value), caplog.text, repr(server.endpoint)]
    assert KEY not in f"{shown} {stopped.value.to_json()}"


def test_a_dead_server_stops_the_pass():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1", "m")
        with pytest.raises(StoppedError, match=r"Cannot connect to 127\.0\.0\.1"):
            list(Pass(endpoint, Prompt(SENTENCE)).results(items(1000)))


def test_the_key_goes_nowhere_else_and_no_other_key_is_sent(monkeypatch):
    with StandIn() as other, StandIn() as server:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient\nAuthorization: ambient")
        for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("no_proxy", "")
        run(server, 1)
        server.endpoint = Endpoint(server.url + "/chat/completions", "m")
        server.reply = lambda request: fault(307, Location=other.url + "/chat/completions")
        with pytest.raises(StoppedError, match="redirects"):
            run(server, 1)
    assert [each.headers.get("authorization") for each in server.requests] == [
        f"Bearer {KEY}",
        None,
    ]
    assert "ambient" not in str(server.requests)
    assert other.requests == []


def test_cancelling_keeps_the_replies_that_were_paid_for():
    def pulse():
        if len(server.requests) > 4:
            raise KeyboardInterrupt

    store = {}
    with StandIn(delay=0.1) as server, pytest.raises(KeyboardInterrupt):
        list(a_pass(server, store, concurrency=4).results(items(1000), pulse))
    assert 4 < len(store) == len(server.requests) < 100


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("", ""),
        ("example.org/v1", ""),
        ("file:///secret", ""),
        ("https://me:secret@example.org/v1", ""),
        ("https://example.org/v1?key=secret", ""),
        ("https://example.org:secret/v1", ""),
        ("https://example.org/v1", "secret\n"),
        ("https://example.org/v1", "secret密"),
    ],
)
def test_a_bad_address_or_key_is_refused_without_quoting_it(url, key):
    with pytest.raises(InputError) as refused:
        Endpoint(url, "m", key)
    assert "secret" not in str(refused.value)


def test_scattered_failures_that_end_together_stop_neither_a_pass_nor_its_repeat():
    def reply(request):
        if int(request.text[1:-1]) % 3 < 2:
            return GOOD
        time.sleep(0.05)
        return fault(500)

    store = {}
    with StandIn(reply) as server:
        for _ in range(2):
            assert labels(run(server, 36, store)) == ["positive", "positive", None] * 12


def test_a_reply_with_half_a_character_is_paid_for_once(tmp_path):
    with StandIn(lambda request: '{"label": "none"} \ud83d') as server:
        for _ in range(2):
            with closing(FileStore(tmp_path / "replies")) as store:
                assert labels(run(server, 1, store)) == ["none"]
    assert len(server.requests) == 1
