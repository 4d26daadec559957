"""A fitted `learned` model. Without weights, it gives the lexicon's answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import exp, prod

from analysis.methods.interface import Prediction
from analysis.methods.learned import labels, marks
from analysis.methods.learned.calibration import UNCHANGED, RawPrediction, confidences
from analysis.methods.learned.features import Array, FeatureBatch, roles_in
from analysis.methods.learned.marks import MarkWeights, ScoredMarks
from analysis.methods.learned.prior import LexiconOutput, LexiconPrior, OpinionPrior
from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer

_BATCH_CHARACTERS = 6000
# The approximate rate at which a lexicon mark matches the gold exactly.
_LEXICON_PRECISION = 0.4


@dataclass
class LearnedModel:
    kind: Kind
    labels: tuple[str, ...]
    dictionary: str
    prior: LexiconPrior
    allow_neutral: bool = False
    label_weights: Array | None = None
    mark_weights: MarkWeights | None = None
    calibration: Array = field(default_factory=UNCHANGED.copy)

    @property
    def classes(self) -> tuple[str, ...]:
        """The label classifier's classes. With marks, it only detects void answers."""
        return ("", VOID) if self.kind.marks_field else self.labels

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        for batch in in_batches(texts, _BATCH_CHARACTERS):
            inputs = [self.prior.analyze(text) for text in batch]
            table = self.label_weights
            probs = None if table is None else labels.predict_proba(table, inputs, self.classes)
            scored_marks = self.mark_weights and marks.mark(
                self.mark_weights, self.feature_batch(inputs), self.allow_neutral
            )
            raw = self.raw_predictions(inputs, probs, scored_marks)
            for prediction, confidence in zip(raw, confidences(self.calibration, raw), strict=True):
                yield Prediction(prediction.answer, confidence)

    def feature_batch(self, inputs: Sequence[LexiconOutput]) -> FeatureBatch:
        return FeatureBatch(inputs, self._roles, self.kind.has_targets)

    def raw_predictions(
        self,
        inputs: Sequence[LexiconOutput],
        probs: Array | None,
        scored_marks: Sequence[ScoredMarks] | None,
    ) -> list[RawPrediction]:
        if probs is not None and not self.kind.marks_field:
            best = zip(probs.argmax(axis=1).tolist(), probs.max(axis=1).tolist(), strict=True)
            return [RawPrediction(Answer(self.labels[label]), prob) for label, prob in best]
        if scored_marks is None:
            raw = [self._untrained(each) for each in inputs]
        else:
            raw = [self._marked(*pair) for pair in zip(inputs, scored_marks, strict=True)]
        if probs is None:
            return raw
        return [
            RawPrediction(Answer(VOID), void)
            if void > 0.5
            else RawPrediction(answer, prob * (1 - void))
            for (answer, prob), void in zip(raw, probs[:, 1].tolist(), strict=True)
        ]

    def _untrained(self, inputs: LexiconOutput) -> RawPrediction:
        answer, confidence = self.prior.answer(inputs)
        if answer.label not in self.labels:
            return RawPrediction(Answer(self.labels[0]), 0)
        return RawPrediction(answer, confidence * _LEXICON_PRECISION ** len(answer.marks))

    def _marked(self, inputs: LexiconOutput, scored: ScoredMarks) -> RawPrediction:
        label = self.kind.implied_label(scored.marks)
        if label not in self.labels:
            label = self.prior.answer(inputs).answer.label
        answer = Answer(label, () if label == VOID else scored.marks)
        return RawPrediction(answer, prod(scored.probs) * exp(-scored.rest))

    @cached_property
    def _roles(self) -> dict[str, int]:
        assert isinstance(self.prior, OpinionPrior)
        return roles_in(self.prior.lexicon.vocabulary)


def in_batches(texts: Sequence[str], characters: int) -> Iterator[Sequence[str]]:
    first = size = 0
    for last, text in enumerate(texts, start=1):
        size += len(text) + 1
        if size >= characters or last == len(texts):
            yield texts[first:last]
            first, size = last, 0
