"""Classify a text by character unigrams and bigrams, starting from the lexicon's scores.

Logistic regression is trained on the gold and pseudo-labels the corpus. Naive Bayes on both then
adds weights for characters that are too rare in the gold.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from analysis.methods.learned import linear
from analysis.methods.learned.features import GAP, ROWS, Array, codes_of, rows_of, shifted
from analysis.methods.learned.linear import Instances, TrainingSettings
from analysis.methods.learned.prior import SIGNALS, LexiconOutput
from analysis.methods.schemes import context_of
from annotation.kinds import EMOTION

PENALTY = 0.05
BAYES_WEIGHT = 0.7
CORPUS_WEIGHT = 0.5
# Class balancing: 0 is none, and 1 treats all polarities as equally frequent.
BALANCES, TWO_SIDED_BALANCES = (0.5, 1.0, 1.5), (1.0, 1.5)
_FEW = 5
_SMOOTHING = 1
SIGNAL_WEIGHT = 0.5
# The weight of the learned scores when added to the lexicon's. Noisy gold gets a lower one.
LEARNED_WEIGHTS = (1.0, 0.6, 0.35, 0.2, 0.1)
_SCALES = np.geomspace(0.1, 6, 16)
_CONSTANT = ROWS + SIGNALS
# Each label's initial weights on the signals, by their index in `LexiconOutput.signals`.
_OPINION_PRIORS = {
    "positive": {0: 1.0, 1: 1.0},
    "negative": {0: -1.0, 1: 1.0},
    "mixed": {1: 0.5, 6: 1.2, 7: -0.5},
    "none": {1: -2.0},
    "void": {7: -1.0},
}
_EMOTION_PRIORS = {label: {place: 1.6} for place, label in enumerate(EMOTION.labels[:-1])}


def predict_proba(table: Array, inputs: Sequence[LexiconOutput], labels: Sequence[str]) -> Array:
    return linear.predict_proba(_instances(inputs, _grams(inputs), labels), table)


def learn(
    inputs: Sequence[LexiconOutput],
    y_true: Array,
    corpus: Sequence[LexiconOutput],
    labels: Sequence[str],
    folds: Array,
    settings: TrainingSettings,
) -> tuple[Array, Array]:
    """Return the weights, and each example's out-of-fold probabilities."""
    everything = [*inputs, *corpus]
    grams = _grams(everything)
    settings.tick()
    instances = _instances(everything, grams, labels)
    unlabelled = np.arange(len(inputs), len(everything))
    balances = TWO_SIDED_BALANCES if len(labels) == 2 else BALANCES
    counts = np.bincount(y_true, minlength=len(labels))
    logs = np.log(counts + counts.mean() / 10 + 1)
    rarity = (logs.mean() - logs) * ("positive" in labels)

    def fit(chosen: Array) -> Array:
        table = linear.fit(instances, y_true, chosen, PENALTY, settings)
        shares = np.zeros(instances.prior.shape)
        shares[chosen, y_true[chosen]] = 1
        table[_CONSTANT] += balances[0] * rarity / SIGNAL_WEIGHT
        shares[unlabelled] = CORPUS_WEIGHT * linear.predict_proba(instances, table, unlabelled)
        table[:ROWS] += BAYES_WEIGHT * _log_odds(grams.T @ shares)
        return table

    held_out = np.empty((len(inputs), len(labels)))
    for fold in np.unique(folds):
        inside, outside = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        held_out[inside] = linear.predict_proba(instances, fit(outside), inside)
    prior = instances.prior[: len(inputs)]
    learned = np.log(held_out + 1e-30) - prior
    weight = max(LEARNED_WEIGHTS, key=lambda each: _likelihood(prior + each * learned, y_true))
    table, scores = weight * fit(np.arange(len(inputs))), prior + weight * learned
    sample_weights = balanced_weights(y_true) + 1 / len(y_true)
    favour = max(
        (weight * (balance - balances[0]) * rarity for balance in balances),
        key=lambda each: sample_weights @ ((scores + each).argmax(axis=1) == y_true),
    )
    table[_CONSTANT] += favour / SIGNAL_WEIGHT
    return table, softmax(scores + favour, axis=1)


def balanced_weights(y_true: Array) -> Array:
    """Sample weights that sum to 1 and balance the labels, with less for very rare labels."""
    sample_weights = 1 / (np.bincount(y_true)[y_true] + _FEW)
    return np.asarray(sample_weights / sample_weights.sum())


def _likelihood(scores: Array, y_true: Array) -> float:
    """The log-likelihood at the best temperature, since calibration rescales the scores later."""
    instances = np.arange(len(y_true))
    scaled = (log_softmax(each * scores, axis=1) for each in _SCALES)
    return float(max(logs[instances, y_true].sum() for logs in scaled))


def _log_odds(counts: Array) -> Array:
    """Relative to each feature's mean over all labels, so that rare labels get no advantage."""
    sizes = counts.sum(axis=0) + 1
    rows = np.flatnonzero(counts.any(axis=1))
    logs = np.log(counts[rows] * (sizes.mean() / sizes) + _SMOOTHING)
    odds = np.zeros(counts.shape, np.float32)
    odds[rows] = logs - logs.mean(axis=1, keepdims=True)
    return odds


def _grams(inputs: Sequence[LexiconOutput]) -> sparse.csr_array:
    """Each text's character unigrams and bigrams. Text boundaries count as characters.

    In a context they count twice: alone, and as said in that context.
    """
    codes, starts = codes_of([each.text for each in inputs])
    kept = np.flatnonzero(codes != ord(" "))
    codes = codes[kept]
    templates: list[tuple[Array, ...]] = [(codes,), (codes, shifted(codes, -1))]
    if (contexts := _contexts(inputs)).any():
        context = np.repeat(contexts, np.diff([0, *starts[1:]]))[kept]
        templates += [(*template, context) for template in templates]
    rows = rows_of(*templates)[GAP:]
    bounds = (np.searchsorted(kept, starts) - GAP) * rows.shape[1]
    grams = sparse.csr_array((np.ones(rows.size, bool), rows.ravel(), bounds), (len(inputs), ROWS))
    grams.sum_duplicates()
    return grams.astype(np.float32)


def _contexts(inputs: Sequence[LexiconOutput]) -> Array:
    """A number for each text's context, which is 0 if it has none."""
    joined = ("\0".join(context_of(each.text)).encode(errors="replace") for each in inputs)
    return np.fromiter(map(crc32, joined), np.int64)


def _instances(
    inputs: Sequence[LexiconOutput], grams: sparse.csr_array, labels: Sequence[str]
) -> Instances:
    signals = np.array([each.signals for each in inputs])
    numbers = sparse.csr_array(np.hstack((signals, np.ones((len(inputs), 1)))) * SIGNAL_WEIGHT)
    scaled, sizes = grams.copy(), np.diff(grams.indptr)
    scaled.data /= np.repeat(np.sqrt(sizes), sizes)
    if (contexts := _contexts(inputs)).any():
        # Praise may be for one topic and against another.
        places = rows_of(*[(contexts,)] * SIGNALS).ravel()
        bounds = np.arange(len(inputs) + 1) * SIGNALS
        scaled += sparse.csr_array((signals.ravel() * SIGNAL_WEIGHT, places, bounds), scaled.shape)
    matrix = sparse.hstack((scaled, numbers), format="csr", dtype=np.float32)
    known = _OPINION_PRIORS if _EMOTION_PRIORS.keys().isdisjoint(labels) else _EMOTION_PRIORS
    priors = [[known.get(label, {}).get(sign, 0.0) for label in labels] for sign in range(SIGNALS)]
    bounds, features = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    return Instances(bounds, features, matrix.data, signals @ np.array(priors))
