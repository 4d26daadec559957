"""A model of a whole scheme: finders give the label or the marks, and estimators the values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

from analysis.methods.interface import Prediction
from analysis.methods.learned.parts.estimator import Estimate, Estimator
from analysis.methods.learned.parts.features import FeatureReader
from analysis.methods.learned.parts.finders import Finder, mark_of, merge_marks
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import Part, with_values
from annotation.kinds import MAX_MARKS, Kind
from annotation.kinds.answers import NEUTRAL, NO_LABEL, VOID, Answer, Mark, Values
from annotation.kinds.fields import CHOICE, CHOICES, Field, SpanField, as_values

# Two things are predicted as if they were fields of the item, under names that no field can have:
# a label that does not follow from the marks, and the marks that have no span in the text.
LABEL, SPANLESS = "label", "triples"
# A finder reads the polarity from the phrase, so without one it is predicted as a field.
POLARITY = Field("polarity", CHOICE)


@dataclass
class SchemeModel:
    kind: Kind
    labels: tuple[str, ...]
    lexicons: Sequence[Lexicon]
    dictionary: str
    finders: Sequence[Finder] = ()
    of_items: Estimator | None = None
    of_marks: Estimator | None = None

    @cached_property
    def reader(self) -> FeatureReader:
        return FeatureReader(self.lexicons, self.dictionary)

    def predicts(self, part: Part) -> bool:
        if isinstance(part, SpanField):
            return any(part.name in finder.roles[:2] for finder in self.finders)
        estimator = self.of_items if any(part is f for f in self.kind.fields) else self.of_marks
        return bool(estimator and part.name in estimator.names)

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        guessed = [list(finder.model.guess(texts)) for finder in self.finders]
        firsts = guessed[0] if guessed else [Prediction(Answer(NO_LABEL), 1)] * len(texts)
        items = self._item_estimates(texts, [answer.label for answer, _ in firsts])
        values: list[dict[str, Any]] = [dict(item.values) for item in items]
        found = []
        for place, given in enumerate(values):
            answers = (each[place].answer for each in guessed)
            merged = merge_marks(
                self.kind, zip((f.roles for f in self.finders), answers, strict=True)
            )
            found.append([*merged, *map(mark_of, given.pop(SPANLESS, ()))][:MAX_MARKS])
        completed = self.complete_marks(texts, found)
        for first, item, given, (marks, prob) in zip(firsts, items, values, completed, strict=True):
            if first.answer.label == VOID:
                yield first
                continue
            label = self._label(first.answer.label, given.pop(LABEL, None), marks)
            kept = (
                () if self.kind.contradicts(label, marks) and label != first.answer.label else marks
            )
            answer = Answer(label, kept, values=as_values(given))
            yield Prediction(answer, first.confidence * item.prob * prob)

    def complete_marks(
        self, texts: Sequence[str], found: Sequence[Sequence[Mark]]
    ) -> Iterator[tuple[tuple[Mark, ...], float]]:
        """Each text's marks with their values, and the probability that all those are right."""
        if not self.of_marks:
            yield from ((tuple(marks), 1.0) for marks in found)
            return
        subjects = [each for group in map(self.reader.of_marks, texts, found) for each in group]
        estimates = iter(self.of_marks.estimate((*self.kind.mark_fields, POLARITY), subjects))
        for marks in found:
            pairs = list(zip(marks, estimates, strict=False))
            completed = tuple(with_estimate(self.kind, mark, each.values) for mark, each in pairs)
            yield completed, prod(each.prob for _, each in pairs)

    def _item_estimates(self, texts: Sequence[str], labels: Sequence[str]) -> list[Estimate]:
        if not self.of_items:
            return [Estimate((), 1)] * len(texts)
        subjects = [
            self.reader.of_text(text, NO_LABEL if self.kind.marks_field else label)
            for text, label in zip(texts, labels, strict=True)
        ]
        fields = (*self.kind.fields, Field(LABEL, CHOICE), Field(SPANLESS, CHOICES))
        return self.of_items.estimate(fields, subjects)

    def _label(self, found: str, stated: str | None, marks: Sequence[Mark]) -> str:
        """`found` is the first finder's, which is allowed if the labels follow from marks."""
        kind = self.kind
        if not (kind.marks_field and kind.has_labels):
            return found
        if not kind.fixed_labels:
            return stated or next(label for label in (*self.labels, found) if label != VOID)
        if stated and not (marks and stated in kind.fixed_labels):
            return stated
        implied = kind.implied_label(marks)
        return implied if marks and implied in self.labels else found


def values_to_learn(kind: Kind, mark: Mark, *, allow_neutral: bool) -> Values:
    is_learned = mark.anchor and not (mark.text or kind.polarity_from)
    if is_learned and (allow_neutral or mark.polarity != NEUTRAL):
        return (*mark.values, (POLARITY.name, mark.polarity))
    return mark.values


def with_estimate(kind: Kind, mark: Mark, values: Values) -> Mark:
    given: dict[str, Any] = dict(values)
    polarity = given.pop(POLARITY.name, mark.polarity)
    if mark.anchor and not mark.text:
        mark = mark._replace(polarity=polarity)
    return with_values(kind, mark, as_values(given))
