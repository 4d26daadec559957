"""Multinomial logistic regression that corrects given scores, trained by AdaGrad."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from analysis.methods.compiled import kernel
from analysis.methods.learned.features import ROWS, Array

# Rows of a table after the hashed ones, for features that are numbers.
NUMBERS = 32
_STEP = 0.3
_PASSES = 12
_SLICE = 5000


class TrainingSettings(NamedTuple):
    """Where training draws its orders from, and what it calls to show that it is alive."""

    random: np.random.Generator
    tick: Callable[[], None]

    def slices(self, chosen: Array, passes: int, size: int) -> Iterator[Array]:
        for _ in range(passes):
            order = self.random.permutation(chosen)
            for first in range(0, len(order), size):
                self.tick()
                yield order[first : first + size]


class Cases(NamedTuple):
    """A sparse matrix by rows, and each class's score before anything is learned."""

    bounds: Array
    features: Array
    values: Array
    prior: Array


def even_cases(features: Array, weight: float, numbers: Array, prior: Array) -> Cases:
    """Cases that each have as many hashed features, all worth `weight`, and as many numbers."""
    numbered = np.broadcast_to(ROWS + np.arange(numbers.shape[1], dtype=np.int32), numbers.shape)
    columns = np.hstack((features, numbered))
    values = np.hstack((np.full(features.shape, weight, np.float32), numbers), dtype=np.float32)
    bounds = np.arange(len(columns) + 1) * columns.shape[1]
    return Cases(bounds, columns.ravel(), values.ravel(), np.ascontiguousarray(prior, np.float64))


def empty_table(classes: int) -> Array:
    return np.zeros((ROWS + NUMBERS, classes), np.float32)


def fit(
    cases: Cases, truths: Array, chosen: Array, penalty: float, practice: TrainingSettings
) -> Array:
    """Learn from the `chosen` cases. `truths` has each case's class."""
    table = empty_table(cases.prior.shape[1])
    is_chosen = np.zeros(len(cases.prior), bool)
    is_chosen[chosen] = True
    used = cases.features[np.repeat(is_chosen, np.diff(cases.bounds))]
    # A weight pays its penalty in equal parts, one each time that its feature occurs.
    decay = penalty / np.maximum(np.bincount(used, minlength=len(table)), 1)
    squares = np.full(len(table), 0.01)
    for order in practice.slices(chosen, _PASSES, _SLICE):
        _descend(*cases, truths, order, table, squares, decay)
    return table


def cross_fit(
    cases: Cases, truths: Array, folds: Array, penalty: float, practice: TrainingSettings
) -> tuple[Array, Array]:
    """The table, and each case's chances by one fitted without its fold.

    `truths` has the classes of the first cases. Any others are only predicted.
    """
    held_out = np.empty(cases.prior.shape)
    for fold in np.unique(folds):
        others = np.flatnonzero(folds[: len(truths)] != fold)
        table = fit(cases, truths, others, penalty, practice)
        held_out[folds == fold] = chances(cases, table, np.flatnonzero(folds == fold))
    return fit(cases, truths, np.arange(len(truths)), penalty, practice), held_out


def chances(cases: Cases, table: Array, chosen: Array | None = None) -> Array:
    chosen = np.arange(len(cases.prior)) if chosen is None else chosen
    found = np.empty((len(chosen), table.shape[1]))
    _predict(*cases, chosen, table, found)
    return found


@kernel(fastmath=True)
def _softmax(
    bounds: Array, features: Array, values: Array, prior: Array, case: int, table: Array, out: Array
) -> None:
    best, total = -1e30, 0.0
    for label in range(len(out)):
        score = prior[case, label]
        for place in range(bounds[case], bounds[case + 1]):
            score += table[features[place], label] * values[place]
        out[label], best = score, max(best, score)
    for label in range(len(out)):
        out[label] = np.exp(out[label] - best)
        total += out[label]
    for label in range(len(out)):
        out[label] /= total


@kernel
def _predict(
    bounds: Array,
    features: Array,
    values: Array,
    prior: Array,
    chosen: Array,
    table: Array,
    out: Array,
) -> None:
    for place in range(len(chosen)):
        _softmax(bounds, features, values, prior, chosen[place], table, out[place])


@kernel(fastmath=True)
def _descend(
    bounds: Array,
    features: Array,
    values: Array,
    prior: Array,
    truths: Array,
    order: Array,
    table: Array,
    squares: Array,
    decay: Array,
) -> None:
    errors = np.empty(table.shape[1])
    for case in order:
        _softmax(bounds, features, values, prior, case, table, errors)
        errors[truths[case]] -= 1
        size = 0.0
        for error in errors:
            size += error * error
        for place in range(bounds[case], bounds[case + 1]):
            row, value = features[place], values[place]
            squares[row] += size * value * value
            step = _STEP / np.sqrt(squares[row])
            kept = 1 / (1 + step * decay[row])
            for label in range(len(errors)):
                table[row, label] = (table[row, label] - step * errors[label] * value) * kept
