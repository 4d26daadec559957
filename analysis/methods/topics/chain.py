"""The state of a Gibbs sampler: each token's topic, and the weighted count tables."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress
from analysis.methods.topics.documents import layout

BATCH_SIZE = 1000


class Chain:
    """`beta` has a row for each word and a column for each topic. The tables include priors."""

    def __init__(
        self, tokens: csr_array, topics: NDArray, weights: NDArray, alpha: float, beta: NDArray
    ) -> None:
        self.starts, self.words = layout(tokens)
        self.topics = topics.astype(np.uint8)
        texts = np.repeat(np.arange(tokens.shape[0]), np.diff(self.starts))
        self.by_text, self.by_word = np.full((tokens.shape[0], beta.shape[1]), alpha), beta.copy()
        np.add.at(self.by_text, (texts, self.topics), weights[self.words])
        np.add.at(self.by_word, (self.words, self.topics), weights[self.words])
        self.totals = self.by_word.sum(0)

    @property
    def phi(self) -> NDArray:
        phi: NDArray = self.by_word / self.by_word.sum(0)
        return phi

    def steps(
        self, sweeps: int, random: np.random.Generator, progress: Progress
    ) -> Iterator[tuple[slice, NDArray, NDArray]]:
        """Yield each batch's rows, starts and random draws. Batches allow reporting progress."""
        draws, texts = np.empty(len(self.words), np.float32), len(self.by_text)
        for sweep in range(sweeps):
            random.random(out=draws, dtype=np.float32)
            for first in range(0, texts, BATCH_SIZE):
                progress((sweep + first / texts) / sweeps)
                last = first + BATCH_SIZE
                yield slice(first, last), self.starts[first : last + 1], draws
