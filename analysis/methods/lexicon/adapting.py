"""Self-training: learn a corpus's polarity cues from texts that the lexicon is confident of."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from itertools import repeat
from math import log, sqrt
from operator import add

from analysis.methods.schemes import shortened
from corpus.text.folding import fold

SAMPLE_TEXTS = 2000
_MAX_TEXT_LENGTH = 1000
_CONFIDENT = 0.3
_MIN_PER_CLASS = 10
_SMOOTHING = 4
_WEIGHT = 0.4


def sample(texts: Iterable[str], seed: int) -> list[str]:
    """Sample from the whole corpus, because files are often sorted by label."""
    draw = random.Random(seed).random
    return nsmallest(
        SAMPLE_TEXTS, (shortened(text, _MAX_TEXT_LENGTH) for text in texts), key=lambda _: draw()
    )


class CorpusCues:
    """Naive Bayes on character unigrams and bigrams. It scores 0 unless it saw both polarities."""

    def __init__(self, orientations: Mapping[str, float]) -> None:
        """`orientations` has the lexicon's score for each text, from -1 to 1."""
        positive = [text for text, orientation in orientations.items() if orientation > _CONFIDENT]
        negative = [text for text, orientation in orientations.items() if orientation < -_CONFIDENT]
        self.odds: dict[str, float] = {}
        if min(len(positive), len(negative)) >= _MIN_PER_CLASS:
            self.odds = _log_odds(_count(positive), _count(negative))

    def orientation(self, text: str) -> float:
        """The value to add to the lexicon's score."""
        if not self.odds:
            return 0
        grams = _grams(text)
        return _WEIGHT * sum(map(self.odds.get, grams, repeat(0))) / sqrt(len(grams) + 1)


def _log_odds(positive: Counter[str], negative: Counter[str]) -> dict[str, float]:
    """Each polarity is scaled by its size, so that the more frequent one gets no advantage."""
    share = positive.total() / (positive.total() + negative.total())
    return {
        gram: log(positive[gram] / share + _SMOOTHING)
        - log(negative[gram] / (1 - share) + _SMOOTHING)
        for gram in positive.keys() | negative.keys()
    }


def _count(texts: list[str]) -> Counter[str]:
    return Counter(gram for text in texts for gram in _grams(text))


def _grams(text: str) -> dict[str, None]:
    """Ordered, unlike a set, so that their sum is the same in every process."""
    joined = fold(text).replace(" ", "")
    return dict.fromkeys((*joined, *map(add, joined, joined[1:])))
