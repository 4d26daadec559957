"""The demo's two corpora, with an answer for every sentence.

Each line of a file is a document. A sentence is a list: its text, then either a reason for void or
any number of [target, phrase, polarity], where null is implicit. In reviews.jsonl a category
follows the polarity.
"""

from importlib.resources import files
from typing import Any

import orjson

from annotation.kinds import TRIPLE, Kind
from annotation.kinds.answers import VOID, Answer
from annotation.kinds.presets import PRESETS
from corpus.formats import Source

CREDIT = "The text and labels of this corpus are model-written for Baobian."
QUADRUPLE = PRESETS["quadruple"].kind
_FILES = {TRIPLE: "documents.jsonl", QUADRUPLE: "reviews.jsonl"}


def documents(kind: Kind = TRIPLE) -> list[dict[str, Any]]:
    lines = files(__name__).joinpath(_FILES[kind]).read_bytes().splitlines()
    return [orjson.loads(line) for line in lines]


def corpus_source(kind: Kind = TRIPLE) -> Source:
    """The unsplit documents, as the importer takes them."""
    rows = (
        {
            "id": document["id"],
            "domain": document["domain"],
            "text": "".join(text for text, *_ in document["sentences"]),
        }
        for document in documents(kind)
    )
    return Source("demo.jsonl", b"".join(orjson.dumps(row) + b"\n" for row in rows))


def answers(kind: Kind = TRIPLE) -> dict[str, Answer]:
    """The answer for each sentence id, such as "D001-2"."""
    return {
        f"{document['id']}-{number}": _answer(kind, text, marks)
        for document in documents(kind)
        for number, (text, *marks) in enumerate(document["sentences"], 1)
    }


def _answer(kind: Kind, text: str, marks: list[Any]) -> Answer:
    match marks:
        case [str(reason)]:
            return kind.clean(text, {"label": VOID, "reason": reason})
    return kind.clean(
        text, {"triples": [_triple(text, *mark) for mark in marks]}, allow_neutral=True
    )


def _triple(
    text: str, target: str | None, phrase: str | None, polarity: int, category: str = ""
) -> dict[str, Any]:
    triple: dict[str, Any] = {"target": target, "phrase": phrase, "polarity": polarity}
    if category:
        triple["category"] = category
    # Of two mentions of a target, the phrase is about the last one before it.
    if target and phrase and (start := text.rfind(target, 0, text.index(phrase))) >= 0:
        triple["target_span"] = [start, start + len(target)]
    return triple
