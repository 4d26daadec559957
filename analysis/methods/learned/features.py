"""A batch of texts as arrays, and feature hashing, which bounds a model's size."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from analysis.methods.learned.prior import LexiconOutput
from analysis.methods.lexicon.vocabulary import Vocabulary
from corpus.text.folding import fold

Array = NDArray[Any]

BITS = 18
ROWS = 1 << BITS
# Padding between texts. It is wider than any feature's window, so texts do not affect each other.
GAP = 3
_ODD = 0x9E3779B97F4A7C15 - (1 << 64)
_BASE = 0x2545F4914F6CDD1D

_NO_SPAN = (0, 0)
_STOPS = [ord(mark) for mark in "\0,。!?;:~…、\n\r\t()[]【】"]
_PARTS = ("opinions", "scales", "hints", "trends", "targets", "non_targets", "negators")
_PARTS_AROUND = ("degrees", "links", "endings", "turns", "suppositions", "fillers", "verbs")
NEGATOR = 1 << _PARTS.index("negators")


def codes_of(texts: Sequence[str]) -> tuple[Array, Array]:
    """The folded texts' code points, with zeros around each, and where each text starts."""
    gap = "\0" * GAP
    joined = fold(gap + gap.join(texts) + gap).encode("utf-32-le", "surrogatepass")
    starts = np.cumsum([GAP, *(len(text) + GAP for text in texts)])
    return np.frombuffer(joined, np.uint32).astype(np.int64), starts


def rows_of(*templates: tuple[Array, ...]) -> Array:
    """Hash each feature template, a tuple of integer arrays, into a column of table rows."""
    rows = np.empty((len(templates), len(templates[0][0])), np.int32)
    for number, (first, *others) in enumerate(templates):
        mixed = first + np.int64((number + 1) << 40)
        mixed *= _ODD
        for part in others:
            mixed += part
            mixed *= _ODD
        rows[number] = mixed.view(np.uint64) >> np.uint64(64 - BITS)
    return np.ascontiguousarray(rows.T)


def shifted(values: Array, by: int) -> Array:
    """For each position, the value `by` positions later."""
    return np.concatenate((values[by:], values[:by]))


class Substrings:
    """A rolling hash of any substring of `values`, independent of its position."""

    def __init__(self, values: Array) -> None:
        inverse = np.uint64(pow(_BASE, -1, 1 << 64)).astype(np.int64)
        self._undo = np.cumprod(np.full(len(values), inverse))
        self._sums = np.append(0, np.cumsum((values + 1) * np.cumprod(np.full(len(values), _BASE))))

    def __call__(self, starts: Array, ends: Array) -> Array:
        return np.asarray((self._sums[ends] - self._sums[starts]) * self._undo[starts])


def roles_in(vocabulary: Vocabulary) -> dict[str, int]:
    """A bit mask of each word's roles."""
    roles: defaultdict[str, int] = defaultdict(int)
    for bit, part in enumerate((*_PARTS, *_PARTS_AROUND)):
        for word in getattr(vocabulary, part):
            roles[word] |= 1 << bit
    return dict(roles)


class FeatureLayer:
    """Spans in a batch. `place` is 0 outside a span, 1 inside, 2 first, 3 last and 4 single."""

    def __init__(self, size: int, starts: Array, ends: Array) -> None:
        starts, ends = starts[starts < ends], ends[starts < ends]
        self._ends = np.zeros(size, np.int64)
        self._ends[starts] = ends
        edges = np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)
        self.place = (np.cumsum(edges) > 0).astype(np.int64)
        self.place[starts] += 1
        self.place[ends - 1] += 2

    def has(self, starts: Array, ends: Array) -> Array:
        return np.asarray(self._ends[starts] == ends)


class FeatureBatch:
    def __init__(
        self, inputs: Sequence[LexiconOutput], roles: dict[str, int], has_targets: bool
    ) -> None:
        self.texts = [each.text for each in inputs]
        self.codes, self.starts = codes_of(self.texts)
        self.size = len(self.codes)
        self.owner = np.repeat(np.arange(len(inputs)), np.diff([0, *self.starts[1:]]))
        self.string = Substrings(self.codes)
        self.is_stop = np.isin(self.codes, _STOPS)
        self.clause = np.cumsum(self.is_stop)
        self.orientation = np.array([each.signals[0] for each in inputs])
        self.has_targets = has_targets
        self._index_tokens(inputs, roles)
        self._index_opinions(inputs)

    def _index_tokens(self, inputs: Sequence[LexiconOutput], roles: dict[str, int]) -> None:
        """A character that the lexicon skipped is a token of its own."""
        clauses = [each.parsed.clauses for each in inputs]
        tokens = list(chain.from_iterable(chain.from_iterable(clauses)))
        words, firsts, lasts, tags = zip(*tokens, strict=True) if tokens else ((), (), (), ())
        offsets = np.repeat(self.starts[:-1], [sum(map(len, each)) for each in clauses])
        starts, ends = np.array((firsts, lasts), np.int64) + offsets
        self.place = FeatureLayer(self.size, starts, ends).place
        self.place[self.place == 0] = 4
        is_first = self.place % 2 == 0
        self.token = np.cumsum(is_first) - 1
        bounds = np.append(np.flatnonzero(is_first), self.size)
        self._words = self.string(bounds[:-1], bounds[1:])
        self._tags, self._roles = np.zeros((2, len(self._words)), np.int64)
        self._tags[self.token[starts]] = list(map(_tag_code, tags))
        self._roles[self.token[starts]] = [roles.get(word, 0) for word in words]

    def _index_opinions(self, inputs: Sequence[LexiconOutput]) -> None:
        found = [
            (*each.word, *each.phrase, *(each.target or _NO_SPAN), each.own_score, each.score)
            for one in inputs
            for each in one.parsed.opinions
        ]
        table = np.array(found).reshape(-1, 8)
        offsets = np.repeat(self.starts[:-1], [len(each.parsed.opinions) for each in inputs])
        spans = table[:, :6].astype(np.int64).T + offsets
        self.words, self.phrases, self.targets = (
            FeatureLayer(self.size, *spans[first : first + 2]) for first in (0, 2, 4)
        )
        self.marks = self.phrases if self.has_targets else self.words
        # Stored at an opinion word's first character.
        self.score = np.zeros(self.size)
        self.score[spans[0]] = table[:, 7 if self.has_targets else 6]
        self.head_starts, self.target_starts, self.target_ends = spans[0], spans[4], spans[5]

    def word(self, by: int = 0) -> Array:
        """For each character, the token `by` tokens after its own."""
        return np.asarray(shifted(self._words, by)[self.token])

    def tag(self, by: int = 0) -> Array:
        return np.asarray(shifted(self._tags, by)[self.token])

    def role(self, by: int = 0) -> Array:
        return np.asarray(shifted(self._roles, by)[self.token])

    def reach(self, is_wanted: Array, most: int) -> tuple[Array, Array]:
        """Distances to the previous and next wanted character, or -1 if the clause has none."""
        places, is_found = np.arange(self.size), is_wanted | self.is_stop
        back = np.maximum.accumulate(np.where(is_found, places, 0))
        on = np.minimum.accumulate(np.where(is_found, places, self.size - 1)[::-1])[::-1]
        return (
            np.where(is_wanted[back], np.minimum(places - back, most), -1),
            np.where(is_wanted[on], np.minimum(on - places, most), -1),
        )


@cache
def _tag_code(tag: str) -> int:
    return crc32(tag.encode())
