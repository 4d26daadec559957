"""The demo corpus, with a triple answer for every sentence.

Each line of documents.jsonl is a document. A sentence is a list: its text, then either a reason
for void or any number of [target, phrase, polarity], where a null target is implicit.
"""

from importlib.resources import files
from typing import Any

import orjson

from annotation.kinds import TRIPLE
from annotation.kinds.answers import VOID, Answer
from corpus.formats import Source

CREDIT = "The text and labels of this corpus are model-written for Baobian."


def documents() -> list[dict[str, Any]]:
    lines = files(__name__).joinpath("documents.jsonl").read_bytes().splitlines()
    return [orjson.loads(line) for line in lines]


def corpus_source() -> Source:
    """The unsplit documents, as the importer takes them."""
    rows = (
        {
            "id": document["id"],
            "domain": document["domain"],
            "text": "".join(text for text, *_ in document["sentences"]),
        }
        for document in documents()
    )
    return Source("demo.jsonl", b"".join(orjson.dumps(row) + b"\n" for row in rows))


def answers() -> dict[str, Answer]:
    """The answer for each sentence id, such as "D001-2"."""
    return {
        f"{document['id']}-{number}": _answer(text, marks)
        for document in documents()
        for number, (text, *marks) in enumerate(document["sentences"], 1)
    }


def _answer(text: str, marks: list[Any]) -> Answer:
    match marks:
        case [str(reason)]:
            return TRIPLE.clean(text, {"label": VOID, "reason": reason})
    return TRIPLE.clean(text, {"triples": [_triple(text, *mark) for mark in marks]})


def _triple(text: str, target: str | None, phrase: str, polarity: int) -> dict[str, Any]:
    triple: dict[str, Any] = {"target": target, "phrase": phrase, "polarity": polarity}
    # Of two mentions of a target, the phrase is about the last one before it.
    if target and (start := text.rfind(target, 0, text.index(phrase))) >= 0:
        triple["target_span"] = [start, start + len(target)]
    return triple
