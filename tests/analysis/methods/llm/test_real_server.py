"""The protocol, against a server with structured output. A tiny model will do."""

import dataclasses
import json
import os

import jsonschema
import pytest

from analysis.methods.llm import Endpoint, Example, Item, Pass, Prompt, Settings, StoppedError
from annotation.kinds import SENTENCE, TRIPLE
from tests.analysis.methods.llm.test_prompts import CASES, TEXT

pytestmark = [
    pytest.mark.real_llm,
    pytest.mark.skipif(not os.environ.get("BAOBIAN_LLM_URL"), reason="needs BAOBIAN_LLM_URL"),
]


def ask(prompt, text="屏幕很亮", endpoint=None, **settings):
    settings = Settings(**{"reply_tokens": 200, "timeout": 300} | settings)
    [result] = Pass(endpoint or Endpoint.from_environment(), prompt, settings).results([Item(text)])
    return result


@pytest.mark.parametrize(("kind", "row"), CASES[:-2])
def test_the_server_keeps_to_each_schema(kind, row):
    example = Example(Item(TEXT), kind.clean(TEXT, row, allow_neutral=True))
    prompt = Prompt(kind, examples=[example], allow_neutral=True)
    answer, error, reply, tokens = ask(prompt)
    print(reply, error, prompt.estimate([Item("屏幕很亮")]))
    assert tokens == reply.prompt_tokens + reply.reply_tokens > 0
    assert (answer is None) != (error is None)
    # A weak model may invent a string, or go on listing marks.
    if reply.ending == "complete" or not kind.marks_field:
        jsonschema.validate(json.loads(reply.text), prompt.schema)
    assert answer or kind.marks_field


def test_a_reply_that_is_cut_off_is_no_answer():
    assert "cut off" in str(ask(Prompt(TRIPLE), reply_tokens=3).error)


def test_a_text_beyond_the_window_costs_its_item():
    assert "replied 400" in str(ask(Prompt(SENTENCE), "很长的文章。" * 5000).error)


def test_a_wrong_key_stops_the_pass():
    endpoint = dataclasses.replace(Endpoint.from_environment(), key="wrong")
    with pytest.raises(StoppedError, match="refused the key"):
        ask(Prompt(SENTENCE), endpoint=endpoint)
