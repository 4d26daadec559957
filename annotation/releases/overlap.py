"""Which texts give away a text that is held out. docs/reference/test-data.md states the rule.

Texts are compared by their letters and digits alone, folded. Each is compared with the held-out
texts themselves, never through a third, so no chain of resemblances can swallow a split.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from corpus.duplicates.minhash import find_outranked
from corpus.text.folding import fold
from corpus.text.splitting import split_text

SAME, CONTAINS, PART, SENTENCE, NEAR = "same", "contains", "part", "sentence", "near"
# The usual threshold of the search for near-duplicates.
SIMILARITY = 0.7
# In characters. 不错 is in every other review by chance, so a short text must stand by itself.
_SHORTEST_CLAUSE, _SHORTEST_ANYWHERE = 4, 8
# A longer text is sought by its middle, which bounds the work at each place.
_LONGEST_SOUGHT = 64
# What more texts hold than both of these is a stock phrase, such as a site's footer.
_STOCK_COUNT, _STOCK_SHARE = 10, 0.01
_CLAUSE = re.compile(r"[^\W_]+")


def essence(text: str) -> str:
    return "".join(_clauses(text))


class Overlaps:
    """Finds what holds what once, for any choice of texts to hold out.

    A piece is the essence of a whole text or of one of its sentences, and has a number.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        pieces: dict[str, int] = {}
        wholes, spaced = array("I"), []
        # Pairs of a text and a piece: its own sentence, one inside it, or some of its clauses.
        owned, inside, clauses = array("I"), array("I"), array("I")
        for place, text in enumerate(texts):
            found = _clauses(text)
            spaced.append(" ".join(found))
            wholes.append(pieces.setdefault(_middle("".join(found)), len(pieces)))
            for sentence in _sentences(text):
                owned.extend((place, pieces.setdefault(_middle(sentence), len(pieces))))
        lengths = _lengths_by_beginning(pieces)
        for place, text in enumerate(spaced):
            found = text.split()
            for piece in set(_long_pieces("".join(found), lengths, pieces)):
                inside.extend((place, piece))
            for run in pieces.keys() & _short_runs(found):
                clauses.extend((place, pieces[run]))
        self._piece_count = len(pieces)
        self._wholes = np.array([np.arange(len(texts)), wholes], np.uint32)
        self._owned = np.hstack([self._wholes, _pairs(owned)])
        self._held = np.hstack([self._owned, _pairs(inside)])
        self._is_stock = self._held_by_many(self._held)
        runs = _pairs(clauses)
        self._contained = np.hstack([self._held, runs[:, ~self._held_by_many(runs)[runs[1]]]])

    def stock(self) -> list[int]:
        """The places of the texts that so many others hold that they would take them all along."""
        return list(map(int, np.flatnonzero(self._is_stock[self._wholes[1]])))

    def reasons(self, ranks: Sequence[int]) -> list[str]:
        """How each text gives away one of a higher rank. It is empty if it does not."""
        rank, found = np.array(ranks, np.int8), [""] * len(self._texts)
        rare = self._owned[:, ~self._is_stock[self._owned[1]]]
        for reason, own, others in (
            (SAME, self._wholes, self._wholes),
            (CONTAINS, self._contained, self._wholes),
            (PART, self._wholes, self._contained),
            (SENTENCE, self._held, rare),
            (SENTENCE, rare, self._held),
        ):
            highest = np.zeros(self._piece_count, np.int8)
            np.maximum.at(highest, others[1], rank[others[0]])
            for place in own[0, highest[own[1]] > rank[own[0]]].tolist():
                found[place] = found[place] or reason
        for place in find_outranked(self._texts, ranks, SIMILARITY):
            found[place] = found[place] or NEAR
        return found

    def _held_by_many(self, pairs: NDArray[np.uint32]) -> NDArray[np.bool_]:
        """By piece. Copies of one text count once."""
        distinct = np.sort(self._wholes[1, pairs[0]].astype(np.int64) << 32 | pairs[1])
        distinct = distinct[np.diff(distinct, prepend=-1) > 0]
        holders = np.bincount(distinct & 0xFFFFFFFF, minlength=self._piece_count)
        return holders > max(_STOCK_COUNT, _STOCK_SHARE * len(self._texts))


def _clauses(text: str) -> list[str]:
    """A text with no letter or digit, such as an emoji, is compared as it is."""
    folded = fold(text)
    return _CLAUSE.findall(folded) or ["".join(folded.split())]


def _middle(text: str) -> str:
    """Not its beginning or end, which may be a header or footer that all texts have."""
    start = max(0, len(text) - _LONGEST_SOUGHT) // 2
    return text[start : start + _LONGEST_SOUGHT]


def _sentences(text: str) -> set[str]:
    """None, if it is one sentence."""
    spans = split_text(text)
    return {essence(text[start:end]) for start, end in spans} if len(spans) > 1 else set()


def _lengths_by_beginning(pieces: dict[str, int]) -> dict[str, tuple[int, ...]]:
    lengths: dict[str, tuple[int, ...]] = {}
    for piece in pieces:
        if len(piece) >= _SHORTEST_ANYWHERE:
            known = lengths.get(beginning := piece[:_SHORTEST_ANYWHERE], ())
            lengths[beginning] = known if len(piece) in known else (*known, len(piece))
    return lengths


def _long_pieces(
    text: str, lengths: dict[str, tuple[int, ...]], pieces: dict[str, int]
) -> Iterator[int]:
    size = _SHORTEST_ANYWHERE
    for start in [at for at in range(len(text) - size + 1) if text[at : at + size] in lengths]:
        for length in lengths[text[start : start + size]]:
            if (piece := pieces.get(text[start : start + length])) is not None:
                yield piece


def _short_runs(clauses: list[str]) -> Iterator[str]:
    for first, clause in enumerate(clauses):
        if len(clause) < _SHORTEST_ANYWHERE:
            for run in accumulate(clauses[first : first + _SHORTEST_ANYWHERE]):
                if len(run) >= _SHORTEST_ANYWHERE:
                    break
                if len(run) >= _SHORTEST_CLAUSE:
                    yield run


def _pairs(flat: "array[int]") -> NDArray[np.uint32]:
    return np.array(flat, np.uint32).reshape(-1, 2).T
