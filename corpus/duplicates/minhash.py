"""Find near-duplicate texts by MinHash, in about linear time.

Similarity is the Jaccard index of two texts' character trigrams, with script, width, case,
spaces and punctuation ignored. Texts are taken in order. Each becomes a copy of the most similar
earlier original, or else is an original itself, so no chain of small edits joins unlike texts.
MinHash only proposes originals: every similarity reported is exact.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpus.text.folding import folding_table

_GRAM = 3
_BANDS = 32
# A text's candidates are the last few texts before it in each bucket, and it is compared with the
# most likely of their originals. So 1,000 copies of an advert cost 1,000 comparisons.
_LOOK_BACK = 2
_MAX_COMPARED = 8
_CHUNK_CHARACTERS = 100_000
_CHUNK_TEXTS = 2000
_CACHED_CHARACTERS = 500_000


class Copy(NamedTuple):
    """Both texts are given by their index in the input."""

    place: int
    original: int
    similarity: float


def trigrams(text: str) -> set[str]:
    """The character trigrams that similarity is measured on."""
    return _grams(_normalize(text))


def jaccard(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)


def find_copies(
    texts: Iterable[str], threshold: float, report: Callable[[float], object] = lambda done: None
) -> Iterator[Copy]:
    """`threshold` is from 0.5 to 1. `report` is called with the share of the work that is done."""
    normalized = [_normalize(text) for text in texts]
    if not normalized:
        return
    previous = _link(_buckets(normalized, threshold, lambda done: report(done / 2)))
    original_of, grams_of = list(range(len(normalized))), _cached_grams(normalized)
    for place, neighbours in _neighbours(previous, lambda done: report((1 + done) / 2)):
        likeliest = Counter([original_of[each] for each in neighbours if each >= 0])
        grams = grams_of(normalized[place])
        similarity, negated_index = max(
            (jaccard(grams, grams_of(normalized[original])), -original)
            for original, _ in likeliest.most_common(_MAX_COMPARED)
        )
        if similarity >= threshold:
            original_of[place] = -negated_index
            yield Copy(place, -negated_index, similarity)


def find_similar_to_higher_rank(
    texts: Iterable[str], ranks: Sequence[int], threshold: float
) -> Iterator[int]:
    """The indexes of the texts that are similar to any text of a higher rank."""
    normalized, rank = [_normalize(text) for text in texts], np.array(ranks, np.int8)
    if len(set(ranks)) < 2:
        return
    table, grams_of = _buckets(normalized, threshold)[:, :-1], _cached_grams(normalized)
    for number, band in enumerate(table):
        # Each text is compared with the highest rank in its bucket. Ties vary from band to band.
        order = np.lexsort((np.random.default_rng(number).permutation(len(band)), -rank, band))
        keys = band[order]
        firsts = order[np.searchsorted(keys, keys)]
        band[order] = np.where(rank[firsts] > rank[order], firsts, -1)
    for place in np.flatnonzero(table.max(axis=0) >= 0).tolist():
        candidates, grams = Counter(table[:, place].tolist()), grams_of(normalized[place])
        del candidates[-1]
        likeliest = (normalized[other] for other, _ in candidates.most_common(_MAX_COMPARED))
        if any(jaccard(grams, grams_of(other)) >= threshold for other in likeliest):
            yield place


def _cached_grams(normalized: Sequence[str]) -> Callable[[str], set[str]]:
    return lru_cache(1 + _CACHED_CHARACTERS * len(normalized) // sum(map(len, normalized)))(_grams)


def _normalize(text: str) -> str:
    return (text.translate(_normalization_table()) or text).ljust(_GRAM)


@cache
def _normalization_table() -> list[str | int | None]:
    """A list, since `str.translate` is slow at every character that a mapping lacks."""
    folds = folding_table()
    return [
        None if _is_space_or_punctuation(chr(code)) else folds.get(code, code)
        for code in range(max(folds) + 1)
    ]


def _is_space_or_punctuation(character: str) -> bool:
    return character.isspace() or unicodedata.category(character)[0] == "P"


def _grams(text: str) -> set[str]:
    return {text[start : start + _GRAM] for start in range(len(text) - _GRAM + 1)}


def _buckets(
    normalized: Sequence[str],
    threshold: float,
    report: Callable[[float], object] = lambda done: None,
) -> NDArray[np.int32]:
    """Each text's bucket in each band."""
    # A pair at the threshold then shares a bucket at least 98 times in 100.
    rows = int(threshold * 10) - 2
    # The extra last column makes index -1 (no text) point to -1.
    table = np.full((_BANDS, len(normalized) + 1), -1, np.int32)
    multipliers = np.random.default_rng(0).integers(2**32, size=(_BANDS, rows), dtype=np.uint32) | 1
    for first, stop in _chunks(normalized):
        hashes, starts = _hash_grams(normalized[first:stop])
        for band, row in zip(table, multipliers, strict=True):
            least = np.minimum.reduceat(row[:, None] * hashes, starts, axis=1)
            band[first:stop] = (least * row[::-1, None]).sum(0, dtype=np.uint32).view(np.int32)
        report(stop / len(normalized))
    return table


def _link(table: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each band and text, the last text before it in the same bucket, or -1."""
    for band in table[:, :-1]:
        order = np.argsort(band, kind="stable")
        same = band[order[1:]] == band[order[:-1]]
        band[:] = -1
        band[order[1:][same]] = order[:-1][same]
    return table


def _chunks(normalized: Sequence[str]) -> Iterator[tuple[int, int]]:
    first = characters = 0
    for stop, text in enumerate(normalized, 1):
        characters += len(text)
        if characters >= _CHUNK_CHARACTERS or stop == len(normalized):
            yield first, stop
            first, characters = stop, 0


def _hash_grams(normalized: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Every trigram's hash, and where each text's hashes start."""
    codes = np.frombuffer("".join(normalized).encode("utf-32-le"), "<u4").astype(np.uint64)
    lengths = np.array([len(text) for text in normalized])
    ends = lengths.cumsum()
    grams = codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:]
    grams = np.delete(grams, np.concatenate([ends[:-1] - 2, ends[:-1] - 1]))
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's finalizer.
        grams = (grams ^ grams >> 30) * np.uint64(multiplier)
    return (grams >> 32).astype(np.uint32), ends - lengths - 2 * np.arange(len(lengths))


def _neighbours(
    previous: NDArray[np.int32], report: Callable[[float], object]
) -> Iterator[tuple[int, list[int]]]:
    """Each text that shares a bucket with earlier texts, and those texts, padded with -1."""
    places = np.flatnonzero(previous.max(axis=0) >= 0)
    for first in range(0, len(places), _CHUNK_TEXTS):
        chunk = places[first : first + _CHUNK_TEXTS]
        steps = [previous[:, chunk]]
        while len(steps) < _LOOK_BACK:
            steps.append(np.take_along_axis(previous, steps[-1], axis=1))
        yield from zip(chunk.tolist(), np.concatenate(steps).T.tolist(), strict=True)
        report(first / len(places))
