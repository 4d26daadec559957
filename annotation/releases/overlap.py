"""Find the texts that leak a held-out text. docs/reference/test-data.md states the rule.

Texts are compared by their normalized letters and digits only. Each is compared directly with the
held-out texts, never through a third text, so a chain of similar texts cannot withhold a whole
split.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from corpus.duplicates.minhash import find_similar_to_higher_rank
from corpus.text.folding import fold
from corpus.text.splitting import split_text

SAME, CONTAINS, PART, SENTENCE, NEAR = "same", "contains", "part", "sentence", "near"
# The default threshold of the search for near-duplicates.
SIMILARITY = 0.7
# In characters. 不错 occurs in many reviews by chance, so a short text must match whole clauses.
_SHORTEST_CLAUSE, _SHORTEST_ANYWHERE = 4, 8
# Only the middle of a longer text is searched for, which limits the work at each position.
_MAX_PIECE_LENGTH = 64
# A piece in more texts than both of these limits is boilerplate, such as a site's footer.
_BOILERPLATE_COUNT, _BOILERPLATE_SHARE = 10, 0.01
_CLAUSE = re.compile(r"[^\W_]+")


def normalize_text(text: str) -> str:
    return "".join(_clauses(text))


class Overlaps:
    """Finds once which texts contain which, for any choice of held-out texts.

    A piece is a normalized text or one of its normalized sentences. Each piece has a number.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        pieces: dict[str, int] = {}
        wholes, spaced = array("I"), []
        # Pairs of a text and a piece: its own sentence, one inside it, or some of its clauses.
        owned, inside, clauses = array("I"), array("I"), array("I")
        for index, text in enumerate(texts):
            found = _clauses(text)
            spaced.append(" ".join(found))
            wholes.append(pieces.setdefault(_middle("".join(found)), len(pieces)))
            for sentence in _sentences(text):
                owned.extend((index, pieces.setdefault(_middle(sentence), len(pieces))))
        lengths = _lengths_by_beginning(pieces)
        for index, text in enumerate(spaced):
            found = text.split()
            for piece in set(_long_pieces("".join(found), lengths, pieces)):
                inside.extend((index, piece))
            for run in pieces.keys() & _short_runs(found):
                clauses.extend((index, pieces[run]))
        self._piece_count = len(pieces)
        self._wholes = np.array([np.arange(len(texts)), wholes], np.uint32)
        self._owned = np.hstack([self._wholes, _pairs(owned)])
        self._held = np.hstack([self._owned, _pairs(inside)])
        self._is_boilerplate = self._is_frequent(self._held)
        runs = _pairs(clauses)
        self._contained = np.hstack([self._held, runs[:, ~self._is_frequent(runs)[runs[1]]]])

    def boilerplate(self) -> list[int]:
        """The indexes of texts so common that holding one out would withhold many others."""
        return list(map(int, np.flatnonzero(self._is_boilerplate[self._wholes[1]])))

    def reasons(self, ranks: Sequence[int]) -> list[str]:
        """For each text, how it leaks a text of a higher rank, or "" if it does not."""
        rank, found = np.array(ranks, np.int8), [""] * len(self._texts)
        rare = self._owned[:, ~self._is_boilerplate[self._owned[1]]]
        for reason, own, others in (
            (SAME, self._wholes, self._wholes),
            (CONTAINS, self._contained, self._wholes),
            (PART, self._wholes, self._contained),
            (SENTENCE, self._held, rare),
            (SENTENCE, rare, self._held),
        ):
            highest = np.zeros(self._piece_count, np.int8)
            np.maximum.at(highest, others[1], rank[others[0]])
            for index in own[0, highest[own[1]] > rank[own[0]]].tolist():
                found[index] = found[index] or reason
        for index in find_similar_to_higher_rank(self._texts, ranks, SIMILARITY):
            found[index] = found[index] or NEAR
        return found

    def _is_frequent(self, pairs: NDArray[np.uint32]) -> NDArray[np.bool_]:
        """By piece. Copies of one text count once."""
        distinct = np.sort(self._wholes[1, pairs[0]].astype(np.int64) << 32 | pairs[1])
        distinct = distinct[np.diff(distinct, prepend=-1) > 0]
        holders = np.bincount(distinct & 0xFFFFFFFF, minlength=self._piece_count)
        return holders > max(_BOILERPLATE_COUNT, _BOILERPLATE_SHARE * len(self._texts))


def _clauses(text: str) -> list[str]:
    """A text with no letter or digit, such as an emoji, is compared as it is."""
    folded = fold(text)
    return _CLAUSE.findall(folded) or ["".join(folded.split())]


def _middle(text: str) -> str:
    """Not its beginning or end, which may be a header or footer that all texts have."""
    start = max(0, len(text) - _MAX_PIECE_LENGTH) // 2
    return text[start : start + _MAX_PIECE_LENGTH]


def _sentences(text: str) -> set[str]:
    """Empty if the text is a single sentence."""
    spans = split_text(text)
    return {normalize_text(text[start:end]) for start, end in spans} if len(spans) > 1 else set()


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
