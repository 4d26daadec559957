"""Train a `SchemeModel`."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from analysis.methods.interface import LabelledText, Model, Progress, Task
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import TrainingSettings
from analysis.methods.learned.parts.estimator import Estimator, hashed
from analysis.methods.learned.parts.finders import Finder, finder_task, plan_finders, shape_of
from analysis.methods.learned.parts.fitting import Subject, fit_estimator
from analysis.methods.learned.parts.model import (
    LABEL,
    POLARITY,
    SPANLESS,
    SchemeModel,
    values_to_learn,
)
from analysis.methods.learned.training import (
    MAX_CHARACTERS,
    MAX_EXAMPLES,
    Heartbeat,
    fold_of,
    train,
)
from analysis.methods.lexicon.adapting import sample
from annotation.kinds.answers import NEUTRAL, NO_LABEL, VOID
from annotation.kinds.fields import CHOICE, CHOICES, Field, Option

_MAX_SHAPES, _MIN_PER_SHAPE = 20, 3
_FINDERS_SHARE = 0.8


def train_scheme(task: Task, fit_first: Callable[[Task], Model]) -> SchemeModel:
    """`fit_first` makes the model of the label, or of the commonest marks."""
    examples = list(task.examples)
    plan = plan_finders(task.kind, (example.answer for example in examples))
    task, finders = replace(task, texts=sample(task.texts, task.seed)), []
    for number, roles in enumerate(plan):
        size = _FINDERS_SHARE / len(plan)
        staged = replace(task, progress=stage(task.progress, number * size, size))
        fit = train if number else fit_first
        finders.append(Finder(roles, fit(finder_task(staged, roles, examples))))
    done = _FINDERS_SHARE if plan else 0
    trainer = ValueTrainer(replace(task, progress=stage(task.progress, done, 1 - done)))
    kept = [examples[place] for place in trainer.usable(examples)]
    of_items, of_marks = (each and each[0] for each in (trainer.items(kept), trainer.marks(kept)))
    return replace(trainer.model, finders=finders, of_items=of_items, of_marks=of_marks)


def stage(progress: Progress, start: float, size: float) -> Progress:
    return lambda share: progress(start + size * share)


class ValueTrainer:
    """Its methods give an estimator with its out-of-fold scores, if there is anything to learn."""

    def __init__(self, task: Task) -> None:
        self._task, self._heartbeat = task, Heartbeat(task.progress)
        self._settings = TrainingSettings(np.random.default_rng(task.seed % 2**32), self._heartbeat)
        self.model = SchemeModel(task.kind, task.labels, task.lexicons, task.dictionary)

    def usable(self, examples: Sequence[LabelledText]) -> list[int]:
        """The places of a random sample, within the limits on time and memory."""
        places = [place for place, (_, answer) in enumerate(examples) if answer.label != VOID]
        random.Random(self._task.seed).shuffle(places)
        sizes = list(accumulate(len(examples[place].text) for place in places[:MAX_EXAMPLES]))
        return places[: bisect(sizes, MAX_CHARACTERS) or 1]

    def items(self, examples: Sequence[LabelledText]) -> tuple[Estimator, Array] | None:
        kind = self._task.kind
        extras = list(self._extras(examples))
        if not (kind.fields or any(extras)):
            return None
        shapes = sorted({shape for each in extras for shape in each.get(SPANLESS, ())})
        fields = (
            *kind.fields,
            Field(LABEL, CHOICE, required=not kind.fixed_labels),
            Field(SPANLESS, CHOICES, options=tuple(map(Option, shapes))),
        )
        subjects = [
            Subject(
                hashed(
                    self.model.reader.of_text(text, NO_LABEL if kind.marks_field else gold.label)
                ),
                (*gold.values, *extra.items()),
                fold_of(text, self._task.seed),
            )
            for (text, gold), extra in zip(
                self._heartbeat.through(examples, 200), extras, strict=True
            )
        ]
        return fit_estimator(fields, subjects, self._settings)

    def marks(self, examples: Sequence[LabelledText]) -> tuple[Estimator, Array] | None:
        task = self._task
        values_of = partial(values_to_learn, task.kind, allow_neutral=task.allow_neutral)
        if not any(values_of(mark) for _, gold in examples for mark in gold.marks):
            return None
        subjects = [
            Subject(hashed(features), values_of(mark), fold_of(text, self._task.seed))
            for text, (_, marks, *_) in self._heartbeat.through(examples, 200)
            for mark, features in zip(marks, self.model.reader.of_marks(text, marks), strict=True)
        ]
        return fit_estimator((*task.kind.mark_fields, POLARITY), subjects, self._settings)

    def _extras(self, examples: Sequence[LabelledText]) -> Iterator[dict[str, Any]]:
        task, kind = self._task, self._task.kind
        allows_neutral = kind.takes_neutral(task.allow_neutral)
        shapes = [
            {shape_of(mark) for mark in gold.marks if allows_neutral or mark.polarity != NEUTRAL}
            for _, gold in examples
        ]
        counts = Counter(shape for each in shapes for shape in sorted(filter(None, each)))
        common = [s for s, count in counts.most_common(_MAX_SHAPES) if count >= _MIN_PER_SHAPE]
        for (_, gold), own in zip(examples, shapes, strict=True):
            is_stated = kind.marks_field and gold.label != kind.implied_label(gold.marks)
            label = gold.label if is_stated and gold.label in task.labels else None
            extras = {LABEL: label, SPANLESS: tuple(shape for shape in common if shape in own)}
            yield {name: value for name, value in extras.items() if value}
