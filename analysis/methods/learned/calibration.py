"""Calibrate a raw prediction's probability into the probability that the whole answer is right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from analysis.methods.learned.features import Array
from annotation.kinds.answers import Answer

# The identity weights. The penalty keeps a fit on few examples close to them.
UNCHANGED = np.array([1.0, 0, 0, 0])
_PENALTY = 2.0
_STEPS = 100


class RawPrediction(NamedTuple):
    answer: Answer
    prob: float


def calibrate(raw: Sequence[RawPrediction], golds: Sequence[Answer]) -> Array:
    """Platt scaling: logistic regression on out-of-fold predictions."""
    measures = _features(raw)
    is_right = np.array([d.answer.key == gold.key for d, gold in zip(raw, golds, strict=True)])
    # An upper bound on the Hessian, so that no step overshoots.
    bound = measures.T @ measures / 4 + _PENALTY * np.eye(len(UNCHANGED))
    weights = UNCHANGED.copy()
    for _ in range(_STEPS):
        slope = measures.T @ (expit(measures @ weights) - is_right)
        weights -= np.linalg.solve(bound, slope + _PENALTY * (weights - UNCHANGED))
    return weights


def confidences(weights: Array, raw: Sequence[RawPrediction]) -> list[float]:
    return list(expit((_features(raw) * weights).sum(axis=1)).tolist())


def _features(raw: Sequence[RawPrediction]) -> Array:
    odds = logit(np.clip([prediction.prob for prediction in raw], 1e-4, 1 - 1e-4))
    marks = np.array([len(prediction.answer.marks) for prediction in raw])
    return np.column_stack((odds, np.ones(len(raw)), marks > 0, np.log1p(marks)))
