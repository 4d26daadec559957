"""Items, and the labelled ones that are most like each."""

import logging
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from analysis.methods.schemes import context_of
from annotation.kinds.answers import Answer, Span
from corpus.text.folding import fold

# For all the examples of one item, so that long documents do not fill the model's window.
MAX_CHARACTERS = 6000
_MAX_COMPARED = 2000
_SPARE = 20
_NOT_LETTERS = re.compile(r"[\W_]+")
# Servers read these as the end of a turn, so such an example could give orders about other items.
_CONTROL_TOKEN = re.compile(r"<[|｜]|\[/?INST\]|<(start|end)_of_turn>|</s>")


class Item(NamedTuple):
    """Where the scheme has context columns, make `text` with `in_context`."""

    text: str
    # A retrieval item's topic: any of its query, description and narrative, by name.
    topic: Mapping[str, Any] | None = None
    # The one word to judge, if there is one.
    candidate: Span | None = None


class Example(NamedTuple):
    item: Item
    answer: Answer


class SimilarExamples:
    """BM25 on characters and their pairs, which needs no dictionary."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = [
            each
            for each in examples
            if 0 < len(each.item.text) <= MAX_CHARACTERS
            and not _CONTROL_TOKEN.search(f"{each.item.text} {_about(each.item)}")
        ]
        self._vocabulary: dict[str, int] = {}
        numbered = [
            [self._vocabulary.setdefault(term, len(self._vocabulary)) for term in _terms(item)]
            for item, _ in self._examples
        ]
        if numbered:
            import bm25s

            logging.getLogger("bm25s").setLevel(logging.WARNING)
            self._index = bm25s.BM25()
            self._index.index((numbered, dict(self._vocabulary)), show_progress=False)

    def nearest(self, item: Item, count: int) -> list[Example]:
        """The most similar comes last. The item's own text never comes, however it is spaced."""
        if not (count and self._examples):
            return []
        import numpy as np

        terms = [self._vocabulary[term] for term in _terms(item) if term in self._vocabulary]
        scores = self._index.get_scores(terms) if terms else np.zeros(len(self._examples))
        least = np.partition(scores, -(most := min(count + _SPARE, len(scores))))[-most]
        places = np.flatnonzero(scores >= least)
        chosen: list[Example] = []
        seen, room = {_bare(item.text)}, MAX_CHARACTERS
        for place in places[np.argsort(-scores[places], kind="stable")][:most]:
            text = self._examples[place].item.text
            if len(chosen) < count and len(text) <= room and (bare := _bare(text)) not in seen:
                seen.add(bare)
                room -= len(text)
                chosen.append(self._examples[place])
        return chosen[::-1]


def _bare(text: str) -> str:
    return _NOT_LETTERS.sub("", fold(text).lower()) or text


def _about(item: Item) -> str:
    candidate = item.text[slice(*item.candidate)] if item.candidate else ""
    return " ".join([*context_of(item.text), *map(str, (item.topic or {}).values()), candidate])


def _terms(item: Item) -> list[str]:
    text = _bare(f"{_about(item)}{item.text}"[:_MAX_COMPARED])
    return [*text, *(text[at : at + 2] for at in range(len(text) - 1))]
