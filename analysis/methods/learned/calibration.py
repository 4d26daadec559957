"""Turn a draft's own chance into the probability that the whole answer is accepted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from analysis.methods.learned.features import Array
from annotation.kinds.answers import Answer

# The weights that leave a chance as it is. Few examples move them little.
UNCHANGED = np.array([1.0, 0, 0, 0])
_PENALTY = 2.0
_STEPS = 100


class Draft(NamedTuple):
    answer: Answer
    chance: float


def calibrate(drafts: Sequence[Draft], golds: Sequence[Answer]) -> Array:
    """Logistic regression, on drafts by models that had not seen their gold."""
    measures = _measures(drafts)
    is_right = np.array([d.answer.key == gold.key for d, gold in zip(drafts, golds, strict=True)])
    # This bounds the curvature, so no step can overshoot.
    bound = measures.T @ measures / 4 + _PENALTY * np.eye(len(UNCHANGED))
    weights = UNCHANGED.copy()
    for _ in range(_STEPS):
        slope = measures.T @ (expit(measures @ weights) - is_right)
        weights -= np.linalg.solve(bound, slope + _PENALTY * (weights - UNCHANGED))
    return weights


def confidences(weights: Array, drafts: Sequence[Draft]) -> list[float]:
    return list(expit((_measures(drafts) * weights).sum(axis=1)).tolist())


def _measures(drafts: Sequence[Draft]) -> Array:
    odds = logit(np.clip([draft.chance for draft in drafts], 1e-4, 1 - 1e-4))
    marks = np.array([len(draft.answer.marks) for draft in drafts])
    return np.column_stack((odds, np.ones(len(drafts)), marks > 0, np.log1p(marks)))
