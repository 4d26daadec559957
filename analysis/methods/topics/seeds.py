"""The lexicon's seed words in a corpus, and the semantic orientation of the other words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress, Task
from analysis.methods.topics.documents import WordIndex, counted, read_corpus
from analysis.methods.wordlists import builtin_lexicon, merged, negators
from baobian.errors import InputError, gettext_noop
from corpus.text.folding import fold

SIDES = {1: "positive", -1: "negative", 0: ""}

# These models always split a corpus in two, so they would invent a polarity with a smaller share.
# Positive words occur in negative texts more often than the reverse.
_LEAST_POSITIVE, _LEAST_NEGATIVE = 0.25, 0.12
_SMOOTHING = 0.5
_SEEDS_PER_STEP = 32


class SeededCorpus(NamedTuple):
    vocabulary: WordIndex
    tokens: csr_array
    # 1 or -1 for a seed word, and 0 for any other word.
    signs: NDArray


def read_seeded(task: Task, sample: int) -> SeededCorpus:
    listed = merged(task.lexicons).polarities or builtin_lexicon().polarities
    polarities = {fold(word): value for word, value in listed.items() if value}
    vocabulary, tokens = read_corpus(task, sample, polarities)
    signs = _signs(vocabulary, polarities)
    # Some published lists make nearly every text positive, so the built-in lexicon votes first.
    votes = tokens @ _signs(vocabulary, builtin_lexicon().polarities)
    votes = np.where(votes, votes, tokens @ signs)
    positive, negative = int((votes > 0).sum()), int((votes < 0).sum())
    if positive < _LEAST_POSITIVE * (positive + negative) or negative < _LEAST_NEGATIVE * (
        positive + negative
    ):
        raise InputError(
            gettext_noop(
                "The corpus is too one-sided for this method: %(positive)s texts seem positive and "
                "%(negative)s negative. Use a corpus with many of both."
            ),
            positive=positive,
            negative=negative,
        )
    if not signs.min() < 0 < signs.max():
        raise InputError(
            gettext_noop(
                "This method needs both positive and negative lexicon words that are repeated in "
                "the corpus. Use a larger lexicon, or a corpus with more opinions."
            )
        )
    return SeededCorpus(vocabulary, tokens, signs)


def orientations(tokens: csr_array, signs: NDArray, progress: Progress) -> NDArray:
    """SO: mean PMI with the positive seeds minus that with the negative, centred on the corpus."""
    holds = counted(tokens).sign().tocsc()
    frequencies, orientation = holds.sum(0), np.zeros(len(signs))
    seeds = np.flatnonzero(signs)
    portions = signs / np.where(signs > 0, (signs > 0).sum(), (signs < 0).sum())
    for start in range(0, len(seeds), _SEEDS_PER_STEP):
        progress(start / len(seeds))
        some = seeds[start : start + _SEEDS_PER_STEP]
        together = (holds.T @ holds[:, some]).toarray()
        by_chance = np.outer(frequencies, frequencies[some]) / holds.shape[0]
        pmi = np.log2((together + _SMOOTHING) / (by_chance + _SMOOTHING))
        orientation += (pmi * portions[some]).sum(1)
    centred: NDArray = orientation - np.average(orientation, weights=tokens.sum(0))
    return centred


def _signs(vocabulary: WordIndex, polarities: Mapping[str, float]) -> NDArray:
    return np.sign([_polarity(word, polarities) for word in vocabulary.numbers]).astype(int)


def _polarity(word: str, polarities: Mapping[str, float]) -> float:
    if word in polarities:
        return polarities[word]
    for cut in range(1, min(len(word), 5)):
        if word[:cut] in negators() and word[cut:] in polarities:
            return -polarities[word[cut:]]
    return 0
