"""Probabilistic latent semantic analysis, by EM on the sparse counts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress
from analysis.methods.topics.documents import layout
from analysis.methods.topics.kernels import expect

# EM stops when the relative gain in log-likelihood is below this.
TOLERANCE = 1e-5
# Smaller probabilities become subnormal numbers, on which arithmetic is very slow.
_FLOOR = 1e-30


def random_start(
    counts: csr_array, topics: int, random: np.random.Generator
) -> tuple[NDArray, NDArray]:
    theta, phi = (random.random((rows, topics)) for rows in counts.shape)
    return theta / theta.sum(1, keepdims=True), phi / phi.sum(0)


def maximize(
    counts: csr_array,
    theta: NDArray,
    phi: NDArray,
    iterations: int,
    progress: Progress,
    tolerance: float = TOLERANCE,
) -> tuple[NDArray, NDArray]:
    """Run EM from the given start. Return P(word | topic) and each topic's total count."""
    starts, words = layout(counts)
    lengths, best = counts.sum(1)[:, None], -np.inf
    for iteration in range(iterations):
        progress(iteration / iterations)
        by_word = np.full_like(phi, _FLOOR)
        theta, likelihoods = expect(starts, words, counts.data, theta, phi, by_word)
        theta += _FLOOR
        theta /= lengths
        sizes = by_word.sum(0)
        phi = by_word / sizes
        likelihood = (np.log(likelihoods) * counts.data).sum()
        if likelihood - best < tolerance * -likelihood:
            break
        best = likelihood
    return phi, sizes
