"""Any number of different sentences of 40 characters, each with real triples."""

import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from annotation.kinds import TRIPLE
from annotation.kinds.answers import Answer
from baobian.errors import InputError

DOMAINS = ("电子", "餐饮", "购物")
_LENGTH, _MAX_OPENING_LENGTH, _JOINT = 40, 24, "～"
_NEAR_COPY_EVERY = 100


class Texts:
    """A sentence is a short labelled review, and then a stretch of unlabelled text."""

    def __init__(self, data: Path) -> None:
        self.answers: dict[str, Answer] = {}
        for row in _rows(data, "triples-*"):
            text = row["text"]
            triples = [each for each in row["triples"] if each["phrase"] and each["polarity"]]
            if (
                4 < len(text) <= _MAX_OPENING_LENGTH
                and text.split() == [text]
                and _JOINT not in text
            ):
                with suppress(InputError):
                    self.answers[text] = TRIPLE.clean(text, {"triples": triples})
        others = (row["text"] for row in _rows(data, "polarity-*", "film-*", "finance-*"))
        self._filler = "".join(filter(str.isprintable, "".join("".join(others).split())))

    @staticmethod
    def opening(text: str) -> str:
        return text.partition(_JOINT)[0]

    def sentences(self, count: int, seed: int = 0) -> Iterator[str]:
        draw, openings, text = random.Random(seed), list(self.answers), ""
        for number in range(1, count + 1):
            if number % _NEAR_COPY_EVERY:
                start = draw.randrange(len(self._filler) - _LENGTH)
                text = draw.choice(openings) + _JOINT + self._filler[start : start + _LENGTH]
                yield text[:_LENGTH]
            else:
                yield text[: _LENGTH - 1]

    def documents(self, count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
        for number, text in enumerate(self.sentences(count, seed)):
            yield {"id": f"D{seed}x{number}", "text": text, "domain": DOMAINS[number % 3]}

    def labelled(self, count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
        for row in self.documents(count, seed):
            yield row | TRIPLE.dump(self.answers[self.opening(row["text"])])

    def with_words(self, count: int) -> Iterator[dict[str, Any]]:
        for row in self.labelled(count):
            words = [
                {
                    "word": one["phrase"],
                    "word_span": one["phrase_span"],
                    "polarity": one["polarity"],
                }
                for one in row["triples"][:1]
            ]
            yield {"text": row["text"], "words": words}


def _rows(data: Path, *patterns: str) -> Iterator[dict[str, Any]]:
    for pattern in patterns:
        for path in sorted(data.glob(f"{pattern}/*.jsonl")):
            yield from map(orjson.loads, path.read_bytes().splitlines())
