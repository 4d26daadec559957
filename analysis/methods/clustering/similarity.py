"""Word similarity, from a thesaurus or from the corpus.

Both give classes of words, each with a strength. The similarity of two words is the strength of the
strongest class that they share, so no table of all pairs is needed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu

from analysis.methods.clustering.units import Numbers, Units, reporting, stage
from analysis.methods.clustering.weighting import (
    features,
    inverse_frequencies,
    nearest_rows,
    tf_idf,
    unit_rows,
)
from analysis.methods.resources import Sense
from analysis.methods.surveys import Material

# Strengths are percentages. A word is more similar to itself than to any synonym.
SAME = 101

_MAX_COMPARED_WORDS = 4000
_MAX_CONTEXTS = 10_000
_MAX_FEATURES = 2000
_NEIGHBOURS = 30
_LEAST_COSINE = 0.05

WordClass = tuple[float, Sequence[int]]


class WordSimilarity(NamedTuple):
    """Each word's classes and each class's words, as compressed rows."""

    class_starts: Numbers
    classes: Numbers
    member_starts: Numbers
    members: Numbers
    strengths: NDArray[np.uint8]

    @classmethod
    def of(cls, classes: Iterable[WordClass], words: int) -> "WordSimilarity":
        kept = [
            (round(100 * strength), members) for strength, members in classes if len(members) > 1
        ]
        kept += [(SAME, [word]) for word in range(words)]
        members = np.array([word for _, members in kept for word in members], np.int64)
        starts = np.cumsum([0, *(len(members) for _, members in kept)])
        by_word = csr_array((np.ones(len(members), bool), members, starts), (len(kept), words))
        by_word = by_word.tocsc()
        strengths = np.array([strength for strength, _ in kept], np.uint8)
        class_starts, numbers = by_word.indptr.astype(np.int64), by_word.indices.astype(np.int64)
        return cls(class_starts, numbers, starts, members, strengths)


def thesaurus_classes(
    words: Sequence[str], thesauri: Iterable[Mapping[str, tuple[Sense, ...]]], least: float
) -> Iterator[WordClass]:
    """The similarity of two senses is the share of levels that they have in common."""
    for senses in thesauri:
        classes: dict[tuple[float, Sense], set[int]] = defaultdict(set)
        for number, word in enumerate(words):
            for sense in senses.get(word, ()):
                for level in range(1, len(sense) + 1):
                    if (share := level / len(sense)) >= least:
                        classes[share, sense[:level]].add(number)
        yield from ((strength, sorted(members)) for (strength, _), members in classes.items())


def corpus_classes(
    texts: Sequence[str], units: Units, content: NDArray[np.bool_], material: Material
) -> Iterator[WordClass]:
    """Pairs of content words that occur in similar contexts."""
    step = -(-len(texts) // _MAX_CONTEXTS)
    counts = units.counts()[::step]
    frequencies = counts.sum(axis=0) * content
    words = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    if len(words := words[:_MAX_COMPARED_WORDS]) < 2:
        return
    said = Units.of(map(features, reporting(texts[::step], stage(material.progress, 0, 0.5))))
    contexts = tf_idf(found := said.counts(), inverse_frequencies(found))
    contexts = contexts[:, np.argsort(-found.sum(axis=0), kind="stable")[:_MAX_FEATURES]]
    occurrences = counts[:, words].T
    # Subtract the average text, or all frequent words would be similar.
    average = np.outer(occurrences.sum(axis=1), contexts.mean(axis=0, dtype=np.float32))
    vectors = unit_rows((occurrences @ contexts).toarray() - average)
    near = nearest_rows(vectors, _NEIGHBOURS, stage(material.progress, 0.5, 1))
    near = near * (near >= _LEAST_COSINE)
    pairs = triu(near.maximum(near.T), format="coo")
    yield from zip(pairs.data.tolist(), words[np.transpose(pairs.coords)].tolist(), strict=True)
