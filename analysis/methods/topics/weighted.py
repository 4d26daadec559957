"""Weighted LDA, after Hao, Xie, Su, Xu and Han (2016): a token adds its word's weight, not 1."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.methods.interface import Progress, Task
from analysis.methods.topics.chain import Chain
from analysis.methods.topics.documents import READ, counted, generator, within
from analysis.methods.topics.kernels import weighted_sweep
from analysis.methods.topics.model import FittedTopics, TopicModel
from analysis.methods.topics.seeds import SIDES, orientations, read_seeded
from analysis.methods.topics.settings import Weighted
from baobian.errors import InputError, gettext_noop

# PMI's scale shrinks as the lexicon grows, and the prior α = 50/K would then dominate.
_MEAN_PMI_WEIGHT = 6
_ORIENTED = READ + 0.05
_NO_ORIENTATION = 1e-9


def fit_wlda(task: Task, settings: Weighted) -> TopicModel:
    vocabulary, tokens, signs = read_seeded(task, settings.sample)
    so_scores = orientations(tokens, signs, within(task.progress, READ, _ORIENTED))
    if np.abs(so_scores).max() < _NO_ORIENTATION:
        raise _inseparable()
    weights = word_weights(settings.weighting, tokens, signs, so_scores)
    random = generator(task.seed)
    first = random.integers(settings.topics, size=tokens.nnz)
    if settings.start == "orientation":
        # Even topics start positive and odd ones negative.
        negative = so_scores[tokens.indices] < 0
        first = 2 * random.integers((settings.topics + 1 - negative) // 2) + negative
    alpha = settings.alpha / settings.topics
    beta = np.full((len(signs), settings.topics), settings.beta)
    chain = Chain(tokens, first, weights, alpha, beta)
    sample(chain, weights, settings.sweeps, random, within(task.progress, _ORIENTED))
    scores = np.array(
        [_orientation(column, so_scores, settings.key_words) for column in chain.phi.T]
    )
    # Frequent words share one orientation, so without centring all topics may have the same sign.
    middle = np.average(scores, weights=chain.totals)
    labels = [SIDES[1 if score > middle else -1] for score in scores]
    if len(set(labels)) < 2:
        raise _inseparable()
    # Each polarity gets half the prior, or the one with more topics would win every short text.
    priors = np.array([settings.alpha / 2 / labels.count(label) for label in labels])
    topics = FittedTopics(chain.phi, chain.totals, labels, priors, word_weights=weights)
    word_labels = [SIDES[sign] for sign in signs]
    return TopicModel(vocabulary, topics, task.labels, word_labels, {"learned": tokens.shape[0]})


def word_weights(weighting: str, tokens: csr_array, signs: NDArray, so_scores: NDArray) -> NDArray:
    weights: NDArray = np.ones(len(signs))
    if weighting == "pmi":
        weights = np.abs(so_scores)
        weights *= _MEAN_PMI_WEIGHT / weights[tokens.indices].mean()
    elif weighting == "idf":
        texts = tokens.shape[0]
        weights = np.log(texts / counted(tokens).sign().sum(0)) / np.log(texts)
    elif weighting == "binary":
        weights = np.where(signs, 2, 0.5)
    return weights


def sample(
    chain: Chain, weights: NDArray, sweeps: int, random: np.random.Generator, progress: Progress
) -> None:
    for rows, starts, draws in chain.steps(sweeps, random, progress):
        tables = chain.by_text[rows], chain.by_word, chain.totals
        weighted_sweep(starts, chain.words, weights, draws, chain.topics, *tables)


def _orientation(probabilities: NDArray, so_scores: NDArray, key_words: int) -> float:
    """The paper's E(k)."""
    top = np.argsort(-probabilities, kind="stable")[:key_words]
    return float(probabilities[top] @ so_scores[top])


def _inseparable() -> InputError:
    return InputError(
        gettext_noop(
            "The topics did not separate positive from negative. Try another seed, more topics or "
            "another method."
        )
    )
