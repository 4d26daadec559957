"""Learn a text's label from its characters and their pairs, on top of the lexicon's verdict.

Logistic regression on the gold labels the corpus. Naive Bayes on both then adds the weights of
characters that the gold alone is too small to show.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from analysis.methods.learned import linear
from analysis.methods.learned.features import GAP, ROWS, Array, codes_of, rows_of, shifted
from analysis.methods.learned.linear import Cases, TrainingSettings
from analysis.methods.learned.start import SIGNS, Seen
from annotation.kinds import EMOTION

PENALTY = 0.05
BAYES_WEIGHT = 0.7
CORPUS_WEIGHT = 0.5
# How far the rarer sides may be favoured: 0 is not at all, and 1 as if all were equally common.
BALANCES, TWO_SIDED_BALANCES = (0.5, 1.0, 1.5), (1.0, 1.5)
_FEW = 5
_SMOOTHING = 1
SIGN_WEIGHT = 0.5
# How much of what was learned is added to the lexicon's verdict. Noisy gold earns less.
TRUSTS = (1.0, 0.6, 0.35, 0.2, 0.1)
_SHARPNESSES = np.geomspace(0.1, 6, 16)
_CONSTANT = ROWS + SIGNS
# How each label's score starts out from the signs, in the order that the starts give them.
_OPINION_PRIORS = {
    "positive": {0: 1.0, 1: 1.0},
    "negative": {0: -1.0, 1: 1.0},
    "mixed": {1: 0.5, 6: 1.2, 7: -0.5},
    "none": {1: -2.0},
    "void": {7: -1.0},
}
_EMOTION_PRIORS = {label: {place: 1.6} for place, label in enumerate(EMOTION.labels[:-1])}


def chances(table: Array, seen: Sequence[Seen], labels: Sequence[str]) -> Array:
    return linear.chances(_cases(seen, _grams(seen), labels), table)


def learn(
    seen: Sequence[Seen],
    truths: Array,
    corpus: Sequence[Seen],
    labels: Sequence[str],
    folds: Array,
    practice: TrainingSettings,
) -> tuple[Array, Array]:
    """The weights, and each example's chances by weights that were learned without its fold."""
    everything = [*seen, *corpus]
    grams = _grams(everything)
    practice.tick()
    cases = _cases(everything, grams, labels)
    unlabelled = np.arange(len(seen), len(everything))
    balances = TWO_SIDED_BALANCES if len(labels) == 2 else BALANCES
    counts = np.bincount(truths, minlength=len(labels))
    logs = np.log(counts + counts.mean() / 10 + 1)
    rarity = (logs.mean() - logs) * ("positive" in labels)

    def fit(chosen: Array) -> Array:
        table = linear.fit(cases, truths, chosen, PENALTY, practice)
        shares = np.zeros(cases.prior.shape)
        shares[chosen, truths[chosen]] = 1
        table[_CONSTANT] += balances[0] * rarity / SIGN_WEIGHT
        shares[unlabelled] = CORPUS_WEIGHT * linear.chances(cases, table, unlabelled)
        table[:ROWS] += BAYES_WEIGHT * _log_odds(grams.T @ shares)
        return table

    held_out = np.empty((len(seen), len(labels)))
    for fold in np.unique(folds):
        inside, outside = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        held_out[inside] = linear.chances(cases, fit(outside), inside)
    prior = cases.prior[: len(seen)]
    learned = np.log(held_out + 1e-30) - prior
    trust = max(TRUSTS, key=lambda each: _likelihood(prior + each * learned, truths))
    table, scores = trust * fit(np.arange(len(seen))), prior + trust * learned
    worths = evenly(truths) + 1 / len(truths)
    favour = max(
        (trust * (balance - balances[0]) * rarity for balance in balances),
        key=lambda each: worths @ ((scores + each).argmax(axis=1) == truths),
    )
    table[_CONSTANT] += favour / SIGN_WEIGHT
    return table, softmax(scores + favour, axis=1)


def evenly(truths: Array) -> Array:
    """Shares of 1 that give each label an equal part, but less to one with few examples."""
    worths = 1 / (np.bincount(truths)[truths] + _FEW)
    return np.asarray(worths / worths.sum())


def _likelihood(scores: Array, truths: Array) -> float:
    """At the scores' best scale, since calibration sets the scale afterwards."""
    cases = np.arange(len(truths))
    scaled = (log_softmax(each * scores, axis=1) for each in _SHARPNESSES)
    return float(max(logs[cases, truths].sum() for logs in scaled))


def _log_odds(counts: Array) -> Array:
    """Against each feature's share of all labels, so that a rare label draws nothing to itself."""
    sizes = counts.sum(axis=0) + 1
    rows = np.flatnonzero(counts.any(axis=1))
    logs = np.log(counts[rows] * (sizes.mean() / sizes) + _SMOOTHING)
    odds = np.zeros(counts.shape, np.float32)
    odds[rows] = logs - logs.mean(axis=1, keepdims=True)
    return odds


def _grams(seen: Sequence[Seen]) -> sparse.csr_array:
    """Which characters and pairs each text has. A text's edges count as characters."""
    codes, starts = codes_of([each.text for each in seen])
    kept = np.flatnonzero(codes != ord(" "))
    codes = codes[kept]
    rows = rows_of((codes,), (codes, shifted(codes, -1)))[GAP:]
    bounds = (np.searchsorted(kept, starts) - GAP) * rows.shape[1]
    grams = sparse.csr_array((np.ones(rows.size, bool), rows.ravel(), bounds), (len(seen), ROWS))
    grams.sum_duplicates()
    return grams.astype(np.float32)


def _cases(seen: Sequence[Seen], grams: sparse.csr_array, labels: Sequence[str]) -> Cases:
    signs = np.array([each.signs for each in seen])
    numbers = sparse.csr_array(np.hstack((signs, np.ones((len(seen), 1)))) * SIGN_WEIGHT)
    scaled, sizes = grams.copy(), np.diff(grams.indptr)
    scaled.data /= np.repeat(np.sqrt(sizes), sizes)
    matrix = sparse.hstack((scaled, numbers), format="csr", dtype=np.float32)
    known = _OPINION_PRIORS if _EMOTION_PRIORS.keys().isdisjoint(labels) else _EMOTION_PRIORS
    priors = [[known.get(label, {}).get(sign, 0.0) for label in labels] for sign in range(SIGNS)]
    bounds, features = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
    return Cases(bounds, features, matrix.data, signs @ np.array(priors))
