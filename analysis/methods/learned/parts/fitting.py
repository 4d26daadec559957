"""Train an `Estimator`: a classifier for each choice, and ridge regression for each number."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import log_softmax

from analysis.methods.learned import linear
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import Instances, TrainingSettings
from analysis.methods.learned.parts.estimator import (
    Estimator,
    HashedFeatures,
    Head,
    hashed,
    matrix_of,
)
from analysis.methods.learned.parts.features import CONSTANT
from annotation.kinds.answers import Scalar, Values
from annotation.kinds.fields import CHOICE, NUMBER, Field

PENALTY, RIDGE = 0.01, 1.3
# In training, the right class has to win by this much.
MARGIN = 4.0
# How much of the classes' frequencies is put back after training without them.
_FREQUENCY_WEIGHTS = (0.0, 0.5, 1.0)
_SCALES = np.geomspace(0.2, 3, 12)
# A bound on the table's size. The most frequent features are kept.
_MAX_WEIGHTS, _MIN_FEATURES = 6_000_000, 2000
# The halves of a name such as 食物#价格, which share examples with other names.
_HALVES = re.compile(r"([^#]+)#([^#]+)")


class Subject(NamedTuple):
    """An item or a mark to learn from."""

    features: HashedFeatures
    values: Values
    fold: int


def fit_estimator(
    fields: Sequence[Field], subjects: Sequence[Subject], settings: TrainingSettings
) -> tuple[Estimator, Array] | None:
    """With each subject's out-of-fold scores. None if no field has a value to learn from."""
    if not (columns := [each for field in fields for each in _columns(field, subjects)]):
        return None
    heads = [head for head, _ in columns]
    keys, counts = np.unique(
        np.concatenate([s.features.keys for s in subjects]), return_counts=True
    )
    most = max(_MAX_WEIGHTS // sum(head.width for head in heads), _MIN_FEATURES)
    [constant_key] = hashed({CONSTANT: 1}).keys
    keys = np.union1d(keys[np.argsort(-counts, kind="stable")[:most]], [constant_key])
    matrix = matrix_of([each.features for each in subjects], keys)
    folds, constant = (
        np.array([each.fold for each in subjects]),
        np.searchsorted(keys, constant_key),
    )
    learner = _Learner(matrix, folds, int(constant), settings)
    tables, scores = zip(*(learner.learn(*column) for column in columns), strict=True)
    return Estimator(heads, keys, np.hstack(tables, dtype=np.float32)), np.hstack(scores)


def _columns(field: Field, subjects: Sequence[Subject]) -> Iterator[tuple[Head, Array]]:
    """Each head, and each subject's number or class. NaN is a value that was not given."""
    cells = [field.cells(dict(each.values).get(field.name)) for each in subjects]
    for name in field.cell_names:
        given = [each.get(name) for each in cells]
        if all(value is None for value in given):
            continue
        if field.type == NUMBER:
            yield Head(field.name, name, ()), np.array(given, float)
            continue
        places: dict[Scalar | None, int] = {}
        for value in given:
            if value is not None or not (field.type == CHOICE and field.required):
                places.setdefault(value, len(places))
        yield Head(field.name, name, list(places)), np.array([places.get(v) for v in given], float)


class _Learner(NamedTuple):
    matrix: sparse.csr_array
    folds: Array
    constant: int
    settings: TrainingSettings

    def learn(self, head: Head, y_true: Array) -> tuple[Array, Array]:
        known = np.flatnonzero(~np.isnan(y_true))
        if not head.classes:
            return self._cross_fit(partial(self._regress, y_true), known, 1)
        classes = np.nan_to_num(y_true).astype(np.int64)
        fit = partial(self._classify, list(_groupings(head)), classes)
        table, scores = self._cross_fit(fit, known, head.width)
        held_out, right = scores[known], classes[known]
        logs = np.log(np.bincount(right, minlength=head.width) + 1)
        favour = max(
            (weight * logs for weight in _FREQUENCY_WEIGHTS),
            key=lambda each: np.sum((held_out + each).argmax(axis=1) == right),
        )
        places = np.arange(len(known)), right
        scale = max(_SCALES, key=lambda s: log_softmax(s * (held_out + favour), 1)[places].sum())
        table[self.constant] += favour
        return scale * table, scale * (scores + favour)

    def _cross_fit(
        self, fit: Callable[[Array], Array], known: Array, width: int
    ) -> tuple[Array, Array]:
        table, scores = fit(known), np.zeros((len(self.folds), width))
        for fold in np.unique(self.folds):
            if len(others := known[self.folds[known] != fold]):
                inside = np.flatnonzero(self.folds == fold)
                scores[inside] = self.matrix[inside] @ fit(others)
        return table, scores

    def _regress(self, y_true: Array, chosen: Array) -> Array:
        self.settings.tick()
        mean = y_true[chosen].mean()
        weights: Array = lsqr(self.matrix[chosen], y_true[chosen] - mean, damp=RIDGE)[0]
        weights[self.constant] += mean
        return weights[:, None]

    def _classify(self, groupings: Sequence[Array], classes: Array, chosen: Array) -> Array:
        matrix, classes = self.matrix[chosen], classes[chosen]
        scales = _informativeness(matrix, classes)
        values = (matrix.data * scales[matrix.indices]).astype(np.float32)
        bounds, features = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        table, every = (
            np.zeros((len(scales), len(groupings[0])), np.float32),
            np.arange(len(chosen)),
        )
        for groups in groupings:
            y_true, size = groups[classes], groups.max() + 1
            prior = np.log(np.bincount(y_true, minlength=size) + 1) - MARGIN * np.eye(size)[y_true]
            instances = Instances(bounds, features, values, prior)
            weights = linear.fit(instances, y_true, every, PENALTY, self.settings, len(scales))
            table += weights[:, groups]
        return np.asarray(table * (scales / len(groupings)).astype(np.float32)[:, None])


def _groupings(head: Head) -> Iterator[Array]:
    """Each class's group: first itself, then each half of its name if all names have two."""
    yield np.arange(head.width)
    names = [_HALVES.fullmatch(str(each)) for each in head.classes]
    if all(name or each is None for name, each in zip(names, head.classes, strict=True)):
        for half in (1, 2):
            yield np.unique([name[half] if name else "" for name in names], return_inverse=True)[1]


def _informativeness(matrix: sparse.csr_array, classes: Array) -> Array:
    """For each feature, how far it moves the classes from their usual shares."""
    members = np.eye(classes.max() + 1, dtype=np.float32)[classes]
    usual = (members.sum(axis=0) + 1) / (members.sum(axis=0) + 1).sum()
    counts = (matrix != 0).T @ members + usual
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray((2 * (shares * np.log(shares / usual)).sum(axis=1) + 0.1) ** 0.75)
