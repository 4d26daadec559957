"""Pre-annotate with the lexicon that a method induced from the task's own texts."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.methods.interface import Prediction, Task
from analysis.methods.network.inducers import PaperInducer
from analysis.methods.network.mentions import find_mentions
from analysis.methods.network.settings import Bsorn, Hm
from analysis.methods.network.study import READING_SHARE, stage
from annotation.kinds import MAX_MARKS
from annotation.kinds.answers import VOID, Answer, Mark, label_from_polarities


class InducedModel:
    def __init__(self, task: Task, settings: Bsorn | Hm) -> None:
        self._kind, self._labels = task.kind, task.labels
        inducer = PaperInducer(settings, task.dictionary, task.seed)
        self._tokenizer = inducer.tokenizer
        stream = self._tokenizer.cut(list(task.texts), stage(task.progress, 0, READING_SHARE))
        mentions = find_mentions(stream, inducer.candidates(stream))
        induced = inducer.induce(mentions, stage(task.progress, READING_SHARE, 1))
        scores = (induced.polarity * induced.confidence).tolist()
        self._scores = dict(zip(mentions.words, scores, strict=True))

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        stream = self._tokenizer.cut(texts)
        mentions = find_mentions(stream, stream.among(self._scores))
        marks: list[list[Mark]] = [[] for _ in texts]
        scores: list[list[float]] = [[] for _ in texts]
        found = np.stack((mentions.text, mentions.word, mentions.start, mentions.is_negated), 1)
        for text, number, start, is_negated in found.tolist():
            word = mentions.words[number]
            if score := self._scores[word]:
                end = start + len(word)
                marks[text].append(Mark(texts[text][start:end], (start, end), _sign(score)))
                scores[text].append(-score if is_negated else score)
        return map(self._answer, marks, scores)

    def _answer(self, marks: list[Mark], scores: list[float]) -> Prediction:
        """The label that the words imply if it is allowed, or else the nearest one."""
        orientation = "positive" if sum(scores) >= 0 else "negative"
        implied = label_from_polarities(map(_sign, scores))
        label = next(each for each in (implied, orientation, *self._labels) if each in self._labels)
        has_marks = self._kind.marks_field and label != VOID
        answer = Answer(label, tuple(marks[:MAX_MARKS]) if has_marks else ())
        if not scores:
            return Prediction(answer, 0.5)
        if label == implied or answer.marks:
            return Prediction(answer, sum(map(abs, scores)) / len(scores))
        return Prediction(answer, 0.5 + abs(sum(scores)) / len(scores) / 2 * (label == orientation))


def _sign(score: float) -> int:
    return 1 if score > 0 else -1
