"""Predict a word's polarity from its characters, by ridge regression on the lexicons' words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from analysis.methods.network.stream import Reals
from analysis.methods.resources import Sense

_NEGATING = frozenset("不无没未非欠失难缺乏莫")
_DAMPING = 1.0


class CharacterModel:
    def __init__(
        self, polarities: Mapping[str, float], senses: Mapping[str, tuple[Sense, ...]]
    ) -> None:
        """If a thesaurus gives `senses`, they are features too."""
        self._senses = senses
        words = [word for word, polarity in polarities.items() if polarity]
        listed = listed_characters()
        features = dict.fromkeys([*listed, *(key for w in words for key in self._features(w))])
        self._columns = {feature: column for column, feature in enumerate(features)}
        # The listed characters are the prior, and the regression fits the residuals.
        prior = np.array([listed.get(feature, 0) for feature in features])
        matrix = self._matrix(words)
        errors = np.sign([polarities[word] for word in words]) - matrix @ prior
        self._weights = prior + lsqr(matrix, errors, damp=_DAMPING)[0]

    def scores(self, words: Sequence[str]) -> Reals:
        """About 1 for a positive word, -1 for a negative one, and 0 if nothing is known."""
        scores: Reals = self._matrix(words) @ self._weights
        return scores

    def _matrix(self, words: Sequence[str]) -> csr_array:
        values, columns, ends = [], [], [0]
        for word in words:
            for feature, value in self._features(word).items():
                if feature in self._columns:
                    values.append(value)
                    columns.append(self._columns[feature])
            ends.append(len(values))
        return csr_array((values, columns, ends), (len(words), len(self._columns)), dtype=float)

    def _features(self, word: str) -> dict[str, float]:
        """A character after a negating one has its sign flipped: 不安, 无瑕."""
        features: defaultdict[str, float] = defaultdict(float)
        size = (2 / len(word)) ** 0.5
        sign = 1
        for place, character in enumerate(word):
            if character in _NEGATING and place + 1 < len(word):
                features[character + "-"] += size
                sign = -1
                continue
            features[character] += sign * size
            if len(word) > 2 and place + 1 < len(word):
                features[word[place : place + 2]] += sign * size
            if len(word) == 4 and place == 1:
                sign = 1
        if len(word) == 2:
            features[word] += 0.5
        for sense in (senses := self._senses.get(word, ())):
            features[" ".join(("", *sense))] += len(senses) ** -0.5
        return features


@cache
def listed_characters() -> dict[str, float]:
    text = (files(__package__) / "data" / "characters.txt").read_text(encoding="utf-8")
    rows = (line.split() for line in text.splitlines() if line and not line.startswith("#"))
    return {character: float(value) for value, characters in rows for character in characters}
