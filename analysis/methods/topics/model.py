"""Fitted topics, and prediction with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Prediction
from analysis.methods.topics.documents import WordIndex, counted, layout
from analysis.methods.topics.kernels import expect
from annotation.kinds.answers import Answer

_ROUNDS = 20


@dataclass(frozen=True)
class FittedTopics:
    # P(word | topic), with a column for each topic.
    phi: NDArray
    # Each topic's total weight in the corpus.
    sizes: NDArray
    labels: Sequence[str]
    alpha: float | NDArray = 1e-9
    # JST's prior on a text's two polarities, each of which has half the topics.
    gamma: float | None = None
    word_weights: NDArray | None = None

    def shares(self, counts: csr_array) -> NDArray:
        """P(topic | text), by EM with fixed topics (folding in), so that texts are independent."""
        starts, words = layout(counts)
        sizes = counts.data if self.word_weights is None else counts.data * self.word_weights[words]
        theta = np.ones((counts.shape[0], len(self.labels)))
        for _ in range(_ROUNDS):
            taken, _ = expect(starts, words, sizes, theta, self.phi, np.empty((0, 0)))
            theta = taken + self.alpha
            if self.gamma is not None:
                for side in np.hsplit(np.arange(len(self.labels)), 2):
                    held = taken[:, side].sum(1, keepdims=True) + self.gamma
                    theta[:, side] *= held / theta[:, side].sum(1, keepdims=True)
        shares: NDArray = theta / theta.sum(1, keepdims=True)
        return shares


class Assignments(NamedTuple):
    labels: NDArray
    confidences: NDArray
    # The most likely topic with the text's label, or -1 if there is no evidence.
    topics: NDArray


@dataclass(frozen=True)
class TopicModel:
    vocabulary: WordIndex
    topics: FittedTopics
    allowed: tuple[str, ...]
    # Each word's label in the lexicon, or an empty string.
    word_labels: Sequence[str]
    # The number of training texts, and any counts that were chosen.
    facts: dict[str, int]
    # PLSA gives a text its top topic's label. The others add up each label's topics.
    by_top_topic: bool = False
    # Which words are emotion words. A text with none is labelled “none”, if that is allowed.
    is_emotional: NDArray | None = None

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        labels, confidences, _ = self.assign(counted(self.vocabulary.tokens(texts)))
        for label, confidence in zip(labels, confidences.tolist(), strict=True):
            yield Prediction(Answer(self.allowed[label]), confidence)

    def assign(self, counts: csr_array) -> Assignments:
        """Labels are indexes into `allowed`."""
        shares = self.topics.shares(counts)
        owns = np.array([[own == label for label in self.allowed] for own in self.topics.labels])
        pool = np.max if self.by_top_topic else np.sum
        scores = np.column_stack([pool(shares * column, axis=1) for column in owns.T])
        labels, confidences = scores.argmax(1), scores.max(1).clip(0, 1)
        topics = (shares * owns.T[labels]).argmax(1)
        blank = (np.diff(counts.indptr) == 0) | (confidences == 0)
        if self.is_emotional is not None and "none" in self.allowed:
            blank |= counts @ self.is_emotional == 0
        prevailing = (self.topics.sizes @ owns).argmax()
        labels[blank] = self.allowed.index("none") if "none" in self.allowed else prevailing
        confidences[blank], topics[blank] = 0, -1
        return Assignments(labels, confidences, topics)
