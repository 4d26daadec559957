"""A fitted `learned` model. Where it has no weights, it answers as the lexicon does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, prod

from analysis.methods.interface import Prediction
from analysis.methods.learned import labels, marks
from analysis.methods.learned.calibration import UNCHANGED, Draft, confidences
from analysis.methods.learned.features import Array, FeatureBatch, roles_in
from analysis.methods.learned.marks import Marking, MarkWeights
from analysis.methods.learned.start import OpinionStart, Seen, Start
from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer

_SHEET_CHARACTERS = 6000
# About how often one of the lexicon's marks is exactly a team's.
_UNTAUGHT_MARK = 0.4


@dataclass
class LearnedModel:
    kind: Kind
    labels: tuple[str, ...]
    dictionary: str
    start: Start
    label_weights: Array | None = None
    mark_weights: MarkWeights | None = None
    calibration: Array = field(default_factory=UNCHANGED.copy)

    @property
    def classes(self) -> tuple[str, ...]:
        """What the label weights tell apart. Where there are marks, they decide all but void."""
        return ("", VOID) if self.kind.marks_field else self.labels

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        for batch in in_batches(texts, _SHEET_CHARACTERS):
            seen = [self.start.see(text) for text in batch]
            table = self.label_weights
            chances = None if table is None else labels.chances(table, seen, self.classes)
            markings = self.mark_weights and marks.mark(self.mark_weights, self.sheet(seen))
            drafts = self.drafts(seen, chances, markings)
            for draft, confidence in zip(
                drafts, confidences(self.calibration, drafts), strict=True
            ):
                yield Prediction(draft.answer, confidence)

    def sheet(self, seen: Sequence[Seen]) -> FeatureBatch:
        return FeatureBatch(seen, self._roles, self.kind.has_targets)

    def drafts(
        self, seen: Sequence[Seen], chances: Array | None, markings: Sequence[Marking] | None
    ) -> list[Draft]:
        if chances is not None and not self.kind.marks_field:
            best = zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True)
            return [Draft(Answer(self.labels[label]), chance) for label, chance in best]
        if markings is None:
            drafts = [self._untaught(each) for each in seen]
        else:
            drafts = [self._marked(*pair) for pair in zip(seen, markings, strict=True)]
        if chances is None:
            return drafts
        return [
            Draft(Answer(VOID), void) if void > 0.5 else Draft(answer, chance * (1 - void))
            for (answer, chance), void in zip(drafts, chances[:, 1].tolist(), strict=True)
        ]

    def _untaught(self, seen: Seen) -> Draft:
        answer, confidence = self.start.answer(seen)
        return Draft(answer, confidence * _UNTAUGHT_MARK ** len(answer.marks))

    def _marked(self, seen: Seen, marking: Marking) -> Draft:
        label = self.kind.implied_label(marking.marks)
        if label not in self.labels:
            label = self.start.answer(seen).answer.label
        answer = Answer(label, () if label == VOID else marking.marks)
        return Draft(answer, prod(marking.chances) * exp(-marking.rest))

    @cached_property
    def _roles(self) -> dict[str, int]:
        assert isinstance(self.start, OpinionStart)
        return roles_in(self.start.lexicon.vocabulary)


def in_batches(texts: Sequence[str], characters: int) -> Iterator[Sequence[str]]:
    first = size = 0
    for last, text in enumerate(texts, start=1):
        size += len(text) + 1
        if size >= characters or last == len(texts):
            yield texts[first:last]
            first, size = last, 0
