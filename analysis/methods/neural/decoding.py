"""Decode the probabilities of labels and marks into one answer."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from analysis.methods.interface import Prediction
from annotation.kinds import MAX_MARKS, Kind
from annotation.kinds.answers import VOID, Answer, Mark, Span, in_reading_order

_SECOND_WEIGHT = 0.3


class Candidate(NamedTuple):
    mark: Mark
    prob: float


class NetworkOutput(NamedTuple):
    # Only the allowed labels.
    labels: dict[str, float]
    candidates: list[Candidate]


def ensemble(scores: NetworkOutput, marks: Sequence[Mark]) -> NetworkOutput:
    """Ensemble with `learned`. It makes different errors, so its vote decides close cases."""
    probs = {mark: (1 - _SECOND_WEIGHT) * prob for mark, prob in scores.candidates}
    for mark in marks:
        probs[mark] = probs.get(mark, 0) + _SECOND_WEIGHT
    return NetworkOutput(scores.labels, [Candidate(*each) for each in probs.items()])


def decide(kind: Kind, scores: NetworkOutput, threshold: float) -> Prediction:
    """Marks decide the label, if there are any. Each rejected candidate lowers the confidence."""
    labels, candidates = scores
    label = max(labels, key=labels.__getitem__)
    if label == VOID:
        return Prediction(Answer(VOID), labels[VOID])
    compatible = _compatible(candidates)
    marks = [mark for mark, prob in compatible if prob >= threshold][:MAX_MARKS]
    while marks and kind.implied_label(marks) not in labels:
        marks.pop()
    confidence = prod(
        prob if rank < len(marks) else 1 - prob for rank, (_, prob) in enumerate(compatible)
    )
    if not marks:
        return Prediction(Answer(label), confidence * labels[label])
    return Prediction(Answer(kind.implied_label(marks), in_reading_order(marks)), confidence)


def _compatible(candidates: list[Candidate]) -> list[Candidate]:
    """Most likely first. Marks may share a whole phrase or target, but not part of one."""
    phrases: dict[int, Span] = {}
    targets: dict[int, Span] = {}
    targets_of: dict[Span, set[str | None]] = {}
    kept = []
    for candidate in sorted(candidates, key=lambda each: -each.prob):
        mark = candidate.mark
        known = targets_of.setdefault(mark.span, set())
        if known and (mark.target is None or not known.isdisjoint({None, mark.target})):
            continue
        claims = [
            (phrases, mark.span),
            *([(targets, mark.target_span)] if mark.target_span else []),
        ]
        if all(taken.get(at, span) == span for taken, span in claims for at in range(*span)):
            for taken, span in claims:
                taken.update(dict.fromkeys(range(*span), span))
            known.add(mark.target)
            kept.append(candidate)
    return kept
