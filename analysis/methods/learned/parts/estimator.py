"""A linear model of fields' values, for items or for marks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse
from scipy.special import softmax

from analysis.methods.learned.features import Array
from analysis.methods.learned.parts.features import Features
from annotation.kinds.answers import OptionName, Scalar, Values
from annotation.kinds.fields import CHOICES, NUMBER, Cells, Field, as_values

_DECIMALS = 2


class Head(NamedTuple):
    """Predicts one cell of a field. The class None is “no value”. A number has no classes."""

    field: str
    cell: OptionName | None
    classes: Sequence[Scalar | None]

    @property
    def width(self) -> int:
        return len(self.classes) or 1


class Estimate(NamedTuple):
    values: Values
    # That every choice is right. Numbers do not count.
    prob: float


class HashedFeatures(NamedTuple):
    keys: Array
    values: Array


def hashed(features: Features) -> HashedFeatures:
    keys = (crc32(name.encode(errors="surrogatepass")) for name in features)
    return HashedFeatures(np.fromiter(keys, np.uint32), np.fromiter(features.values(), np.float32))


def matrix_of(subjects: Sequence[HashedFeatures], known: Array) -> sparse.csr_array:
    """A column for each of the `known` keys, which are sorted."""
    keys, values = map(np.concatenate, zip(*subjects, strict=True))
    rows = np.repeat(np.arange(len(subjects)), [len(each.keys) for each in subjects])
    columns = np.searchsorted(known, keys).clip(max=len(known) - 1)
    kept = known[columns] == keys
    return sparse.csr_array(
        (values[kept], (rows[kept], columns[kept])), (len(subjects), len(known))
    )


@dataclass(frozen=True)
class Estimator:
    """`table` has a row for each key, and the columns of all the heads."""

    heads: Sequence[Head]
    keys: Array
    table: Array

    @cached_property
    def names(self) -> set[str]:
        return {head.field for head in self.heads}

    def estimate(self, fields: Iterable[Field], subjects: Sequence[Features]) -> list[Estimate]:
        if not subjects:
            return []
        scores = matrix_of(list(map(hashed, subjects)), self.keys) @ self.table
        cells: list[dict[str, Cells]] = [{} for _ in subjects]
        probs, named = np.ones(len(subjects)), {field.name: field for field in fields}
        for head, field, columns in self.offered(named.values(), scores):
            found, chances = decide(head, field, columns)
            probs *= chances
            for each, value in zip(cells, found, strict=True):
                if value is not None:
                    each.setdefault(field.name, {})[head.cell] = value
        joined = (as_values({name: named[name].join(c[name]) for name in c}) for c in cells)
        return list(map(Estimate, joined, probs.tolist()))

    def offered(
        self, fields: Iterable[Field], scores: Array
    ) -> Iterator[tuple[Head, Field, Array]]:
        """Each head with its scores. The fields may have changed since it was trained."""
        visible, first = {field.name: field for field in fields if not field.hidden}, 0
        for head in self.heads:
            columns, first = scores[:, first : first + head.width], first + head.width
            if field := visible.get(head.field):
                parts = field.options if field.type == CHOICES else field.rows
                if not any(each.hidden and each.name == head.cell for each in parts):
                    yield head, field, columns


def decide(head: Head, field: Field, scores: Array) -> tuple[list[Scalar | None], Array]:
    """The best value that is not hidden, and its probability."""
    if field.type == NUMBER:
        decimals = _DECIMALS + max(0, -int(np.floor(np.log10(field.max - field.min))))
        numbers = scores[:, 0].astype(float).round(decimals)
        if not field.tolerance:  # A number between two steps could agree with nobody.
            steps = np.rint((numbers - field.min) / field.step)
            numbers = (field.min + steps * field.step).round(9)
        numbers = numbers.clip(field.min, field.max)
        return numbers.tolist(), np.ones(len(scores))
    hidden = {each.name for each in field.options if each.hidden and field.type != CHOICES}
    probs = softmax(scores, axis=1) * [each not in hidden for each in head.classes]
    best, chances = probs.argmax(axis=1).tolist(), probs.max(axis=1)
    return [head.classes[b] if p else None for b, p in zip(best, chances, strict=True)], chances
