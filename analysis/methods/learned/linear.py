"""Multinomial logistic regression on top of prior scores, trained with AdaGrad."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from analysis.methods.compiled import kernel
from analysis.methods.learned.features import ROWS, Array

# Table rows after the hashed ones, for numeric features.
NUMBERS = 32
_LEARNING_RATE = 0.3
_EPOCHS = 12
_SLICE = 5000


class TrainingSettings(NamedTuple):
    """The random generator for shuffling, and a callback that reports progress."""

    random: np.random.Generator
    tick: Callable[[], None]

    def slices(self, chosen: Array, epochs: int, size: int) -> Iterator[Array]:
        for _ in range(epochs):
            order = self.random.permutation(chosen)
            for first in range(0, len(order), size):
                self.tick()
                yield order[first : first + size]


class Instances(NamedTuple):
    """A sparse feature matrix in CSR form, and each class's prior score."""

    bounds: Array
    features: Array
    values: Array
    prior: Array


def dense_instances(features: Array, weight: float, numbers: Array, prior: Array) -> Instances:
    """Instances with equally many hashed features, each of value `weight`, and numeric ones."""
    numbered = np.broadcast_to(ROWS + np.arange(numbers.shape[1], dtype=np.int32), numbers.shape)
    columns = np.hstack((features, numbered))
    values = np.hstack((np.full(features.shape, weight, np.float32), numbers), dtype=np.float32)
    bounds = np.arange(len(columns) + 1) * columns.shape[1]
    return Instances(
        bounds, columns.ravel(), values.ravel(), np.ascontiguousarray(prior, np.float64)
    )


def empty_table(classes: int, rows: int = ROWS + NUMBERS) -> Array:
    return np.zeros((rows, classes), np.float32)


def fit(
    instances: Instances,
    y_true: Array,
    chosen: Array,
    penalty: float,
    settings: TrainingSettings,
    rows: int = ROWS + NUMBERS,
) -> Array:
    """Train on the `chosen` instances. `y_true` has each instance's class."""
    table = empty_table(instances.prior.shape[1], rows)
    is_chosen = np.zeros(len(instances.prior), bool)
    is_chosen[chosen] = True
    used = instances.features[np.repeat(is_chosen, np.diff(instances.bounds))]
    # A weight's L2 penalty is divided equally among the occurrences of its feature.
    decay = penalty / np.maximum(np.bincount(used, minlength=len(table)), 1)
    squares = np.full(len(table), 0.01)
    for order in settings.slices(chosen, _EPOCHS, _SLICE):
        _descend(*instances, y_true, order, table, squares, decay)
    return table


def cross_fit(
    instances: Instances, y_true: Array, folds: Array, penalty: float, settings: TrainingSettings
) -> tuple[Array, Array]:
    """Return the weights, and each instance's out-of-fold probabilities.

    `y_true` has the classes of the first instances. Any others are only predicted.
    """
    held_out = np.empty(instances.prior.shape)
    for fold in np.unique(folds):
        others = np.flatnonzero(folds[: len(y_true)] != fold)
        table = fit(instances, y_true, others, penalty, settings)
        held_out[folds == fold] = predict_proba(instances, table, np.flatnonzero(folds == fold))
    return fit(instances, y_true, np.arange(len(y_true)), penalty, settings), held_out


def predict_proba(instances: Instances, table: Array, chosen: Array | None = None) -> Array:
    chosen = np.arange(len(instances.prior)) if chosen is None else chosen
    found = np.empty((len(chosen), table.shape[1]))
    _predict(*instances, chosen, table, found)
    return found


@kernel(fastmath=True)
def _softmax(
    bounds: Array,
    features: Array,
    values: Array,
    prior: Array,
    instance: int,
    table: Array,
    out: Array,
) -> None:
    best, total = -1e30, 0.0
    for label in range(len(out)):
        score = prior[instance, label]
        for place in range(bounds[instance], bounds[instance + 1]):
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
    y_true: Array,
    order: Array,
    table: Array,
    squares: Array,
    decay: Array,
) -> None:
    errors = np.empty(table.shape[1])
    for instance in order:
        _softmax(bounds, features, values, prior, instance, table, errors)
        errors[y_true[instance]] -= 1
        size = 0.0
        for error in errors:
            size += error * error
        for place in range(bounds[instance], bounds[instance + 1]):
            row, value = features[place], values[place]
            squares[row] += size * value * value
            step = _LEARNING_RATE / np.sqrt(squares[row])
            kept = 1 / (1 + step * decay[row])
            for label in range(len(errors)):
                table[row, label] = (table[row, label] - step * errors[label] * value) * kept
