"""Suspected errors under a scheme. Each is the gold with one thing changed, so it is complete."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from scipy.special import softmax

from analysis.methods.interface import LabelledText, Task
from analysis.methods.learned.evaluation import SuspectedError
from analysis.methods.learned.features import Array
from analysis.methods.learned.parts.estimator import Estimator, decide
from analysis.methods.learned.parts.finders import (
    Roles,
    finder_task,
    merge_marks,
    placed_spans,
    plan_finders,
)
from analysis.methods.learned.parts.model import (
    POLARITY,
    SchemeModel,
    values_to_learn,
    with_estimate,
)
from analysis.methods.learned.parts.training import ValueTrainer, stage
from analysis.methods.learned.training import find_errors
from analysis.methods.schemes import relabelled
from annotation.kinds.answers import VOID, Answer, Mark, Values
from annotation.kinds.fields import NUMBER, Field, as_values


class _Correction(NamedTuple):
    strength: float
    values: Values


def find_scheme_errors(task: Task) -> Iterator[SuspectedError]:
    """An item may have several."""
    kind, examples = task.kind, list(task.examples)
    trainer = ValueTrainer(replace(task, progress=stage(task.progress, 0, 0.3)))
    places = trainer.usable(examples)
    kept, model = [examples[place] for place in places], trainer.model
    if kind.fields and (fitted := trainer.items(kept)):
        for number, found in _corrections(
            *fitted, kind.fields, [g.values for _, g in kept]
        ).items():
            answer = kept[number].answer._replace(values=found.values)
            yield SuspectedError(places[number], answer, found.strength)
    if fitted := trainer.marks(kept):
        model.of_marks = fitted[0]
        owned = [(place, mark) for place in places for mark in examples[place].answer.marks]
        golds = [values_to_learn(kind, m, allow_neutral=task.allow_neutral) for _, m in owned]
        for number, found in _corrections(*fitted, (*kind.mark_fields, POLARITY), golds).items():
            place, old = owned[number]
            gold, new = examples[place].answer, with_estimate(kind, old, found.values)
            marks = (new if mark is old else mark for mark in gold.marks)
            yield SuspectedError(place, relabelled(kind, gold, marks), found.strength)
    task = replace(task, progress=stage(task.progress, 0.3, 0.7))
    for roles in plan_finders(kind, (example.answer for example in examples))[:1]:
        for error in find_errors(finder_task(task, roles, examples)):
            yield error._replace(
                answer=_lifted(model, roles, examples[error.position], error.answer)
            )


def _corrections(
    estimator: Estimator, scores: Array, fields: Iterable[Field], golds: Sequence[Values]
) -> dict[int, _Correction]:
    """For each subject, the cell in which the model differs most from the gold."""
    best: dict[int, _Correction] = {}
    for head, field, columns in estimator.offered(fields, scores):
        found, chances = decide(head, field, columns)
        probs = softmax(columns, axis=1)
        for number, (value, gold) in enumerate(zip(found, map(dict, golds), strict=True)):
            cells = field.cells(gold.get(field.name))
            old: Any = cells.pop(head.cell, None)
            if field.agrees(old, value) or (old is None and old not in head.classes):
                continue
            if field.type == NUMBER:
                strength = min(2 * abs(old - value) / (field.max - field.min), 1)
            else:
                strength = float(chances[number] - probs[number, head.classes.index(old)])
            if strength > best.get(number, (0,))[0]:
                cells |= {} if value is None else {head.cell: value}
                values = as_values(gold | {field.name: field.join(cells)})
                best[number] = _Correction(round(strength, 4), values)
    return best


def _lifted(model: SchemeModel, roles: Roles, example: LabelledText, found: Answer) -> Answer:
    """What the finder does not see is taken from the gold, or else predicted."""
    kind, (text, gold) = model.kind, example
    if found.label == VOID:
        return found
    if not kind.marks_field:
        return found._replace(values=gold.values)
    marks: list[Mark] = []
    seen: dict[object, list[Mark]] = {}
    for mark in gold.marks:
        if next(iter(spans := placed_spans(kind, mark)), None) == roles.lead:
            seen.setdefault((spans[roles.lead], spans.get(roles.second, ("",))[0]), []).append(mark)
        else:
            marks.append(mark)
    [(completed, _)] = model.complete_marks([text], [merge_marks(kind, [(roles, found)])])
    for new in completed:
        spans = placed_spans(kind, new)
        same = seen.get((spans[roles.lead], spans.get(roles.second, ("",))[0]), [new])
        if new.text and not kind.polarity_from:
            same = [mark._replace(polarity=new.polarity) for mark in same]
        marks += same
    label = kind.implied_label(marks) if gold.label in (VOID, *kind.fixed_labels) else gold.label
    return Answer(label, tuple(marks), values=gold.values)
