"""Self-training: learn a corpus's signs of polarity from texts that the lexicon is sure of."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from itertools import repeat
from math import log, sqrt
from operator import add

from corpus.text.folding import fold

SAMPLE_TEXTS = 2000
_LONGEST_TEXT = 1000
_SURE = 0.3
_FEWEST_A_SIDE = 10
_SMOOTHING = 4
_WEIGHT = 0.4


def sample(texts: Iterable[str], seed: int) -> list[str]:
    """Drawn from the whole corpus, since files often come sorted by label."""
    draw = random.Random(seed).random
    return nsmallest(SAMPLE_TEXTS, (text[:_LONGEST_TEXT] for text in texts), key=lambda _: draw())


class CorpusSigns:
    """Naive Bayes over characters and their pairs. It says nothing unless it saw both sides."""

    def __init__(self, leanings: Mapping[str, float]) -> None:
        """`leanings` has the lexicon's verdict on each text, from -1 to 1."""
        positive = [text for text, leaning in leanings.items() if leaning > _SURE]
        negative = [text for text, leaning in leanings.items() if leaning < -_SURE]
        self.odds: dict[str, float] = {}
        if min(len(positive), len(negative)) >= _FEWEST_A_SIDE:
            self.odds = _log_odds(_count(positive), _count(negative))

    def leaning(self, text: str) -> float:
        """What to add to the lexicon's."""
        if not self.odds:
            return 0
        grams = _grams(text)
        return _WEIGHT * sum(map(self.odds.get, grams, repeat(0))) / sqrt(len(grams) + 1)


def _log_odds(positive: Counter[str], negative: Counter[str]) -> dict[str, float]:
    """Each side is scaled to its size, so that the commoner one draws no texts to itself."""
    share = positive.total() / (positive.total() + negative.total())
    return {
        gram: log(positive[gram] / share + _SMOOTHING)
        - log(negative[gram] / (1 - share) + _SMOOTHING)
        for gram in positive.keys() | negative.keys()
    }


def _count(texts: list[str]) -> Counter[str]:
    return Counter(gram for text in texts for gram in _grams(text))


def _grams(text: str) -> dict[str, None]:
    """In order, unlike a set, so that their sum is the same in every process."""
    joined = fold(text).replace(" ", "")
    return dict.fromkeys((*joined, *map(add, joined, joined[1:])))
