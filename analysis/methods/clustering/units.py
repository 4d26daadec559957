"""Texts as sequences of word or character ids, and helpers for the distances."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress
from analysis.methods.surveys import Material
from corpus.text.tokens import tokenizer_for

Numbers = NDArray[np.int64]
Floats = NDArray[np.float32]
# The distances from one text to several others, all given by index.
Distance = Callable[[int, Numbers], Floats]

Item = TypeVar("Item")
_ITEMS_BETWEEN_REPORTS = 20


@dataclass(frozen=True)
class Units:
    """Text n is `numbers[starts[n]:starts[n + 1]]`. Units are numbered in sorted order."""

    names: list[str]
    numbers: NDArray[np.int32]
    starts: Numbers

    @classmethod
    def of(cls, texts: Iterable[Iterable[str]]) -> "Units":
        met: dict[str, int] = {}
        numbers, starts = array("i"), [0]
        for text in texts:
            numbers.extend([met.setdefault(unit, len(met)) for unit in text])
            starts.append(len(numbers))
        names = sorted(met)
        ranks = np.argsort([met[name] for name in names]).astype(np.int32)
        return cls(names, ranks[np.asarray(numbers)], np.array(starts))

    @classmethod
    def among(cls, texts: Iterable[Iterable[str]], known: dict[str, int]) -> "Units":
        """Use the ids in `known`, and drop unknown units."""
        numbers, starts = array("i"), [0]
        for text in texts:
            numbers.extend([known[unit] for unit in text if unit in known])
            starts.append(len(numbers))
        return cls(list(known), np.asarray(numbers), np.array(starts))

    def counts(self) -> csr_array:
        """A row for each text and a column for each unit."""
        ones = np.ones(len(self.numbers), np.float32)
        shape = (len(self.starts) - 1, len(self.names))
        counts = csr_array((ones, self.numbers, self.starts), shape, copy=True)
        counts.sum_duplicates()
        return counts


def cut(text: str, dictionary: str) -> list[str]:
    return [word for word, *_ in tokenizer_for(dictionary).tokenize(text) if word != " "]


def stage(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)


def during(material: Material, start: float, end: float) -> Material:
    return replace(material, progress=stage(material.progress, start, end))


def reporting(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        if done % _ITEMS_BETWEEN_REPORTS == 0:
            progress(done / len(items))
        yield item
