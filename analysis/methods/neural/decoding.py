"""From the probabilities of labels and marks to one answer."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from analysis.methods.interface import Prediction
from annotation.kinds import MOST_MARKS, Kind
from annotation.kinds.answers import VOID, Answer, Mark, Span, in_reading_order

_SECOND_WEIGHT = 0.3


class Candidate(NamedTuple):
    mark: Mark
    chance: float


class Findings(NamedTuple):
    # Only those that may be given.
    labels: dict[str, float]
    candidates: list[Candidate]


def with_second_opinion(findings: Findings, marks: Sequence[Mark]) -> Findings:
    """The fast learner errs in other places, so its vote settles the encoder's close calls."""
    chances = {mark: (1 - _SECOND_WEIGHT) * chance for mark, chance in findings.candidates}
    for mark in marks:
        chances[mark] = chances.get(mark, 0) + _SECOND_WEIGHT
    return Findings(findings.labels, [Candidate(*each) for each in chances.items()])


def decide(kind: Kind, findings: Findings, threshold: float) -> Prediction:
    """Marks decide the label, if there are any. Each mark that might be missing adds doubt."""
    labels, candidates = findings
    label = max(labels, key=labels.__getitem__)
    if label == VOID:
        return Prediction(Answer(VOID), labels[VOID])
    compatible = _compatible(candidates)
    marks = [mark for mark, chance in compatible if chance >= threshold][:MOST_MARKS]
    while marks and kind.implied_label(marks) not in labels:
        marks.pop()
    confidence = prod(
        chance if rank < len(marks) else 1 - chance for rank, (_, chance) in enumerate(compatible)
    )
    if not marks:
        return Prediction(Answer(label), confidence * labels[label])
    return Prediction(Answer(kind.implied_label(marks), in_reading_order(marks)), confidence)


def _compatible(candidates: list[Candidate]) -> list[Candidate]:
    """Likeliest first. Marks may share a phrase or a target, but not a part of one."""
    phrases: dict[int, Span] = {}
    targets: dict[int, Span] = {}
    targets_of: dict[Span, set[str | None]] = {}
    kept = []
    for candidate in sorted(candidates, key=lambda each: -each.chance):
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
