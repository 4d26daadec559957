"""Turn what was read in a text into an answer about its opinions."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import tanh

from analysis.methods.interface import Prediction, Task
from analysis.methods.lexicon.adapting import CorpusSigns, sample
from analysis.methods.lexicon.opinions import Opinion, ParsedText, Reader
from analysis.methods.lexicon.subjectivity import subjectivity
from analysis.methods.lexicon.vocabulary import load_vocabulary
from analysis.methods.wordlists import merged
from annotation.kinds import MOST_MARKS
from annotation.kinds.answers import NEGATIVE, POSITIVE, VOID, Answer, Mark, label_from_polarities


class LexiconModel:
    def __init__(self, task: Task, blame_weight: float, adapts: bool) -> None:
        self._kind, self._labels = task.kind, task.labels
        self._blame_weight = blame_weight
        self.vocabulary = load_vocabulary(merged(task.lexicons))
        self._reader = Reader(self.vocabulary, task.dictionary)
        self._sampled: dict[str, ParsedText] = {}
        self._is_forced = not self._kind.marks_field and "none" not in self._labels
        # Otherwise the opinions found decide nearly every label, so adapting only costs time.
        if adapts and self._is_forced:
            texts = sample(task.texts, task.seed)
            for done, text in enumerate(texts):
                self._sampled[text] = self._reader.read(text)._replace(clauses=[])
                task.progress(done / len(texts))
        self.signs = CorpusSigns({t: self._leaning(read) for t, read in self._sampled.items()})

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        for text in texts:
            reading = self.read(text)
            yield self.answer(text, reading, self.leaning(text, reading))

    def read(self, text: str) -> ParsedText:
        return self._sampled.get(text) or self._reader.read(text)

    def leaning(self, text: str, reading: ParsedText) -> float:
        """Above 0 for praise, by the words read and the corpus's own signs."""
        return self._leaning(reading) + self.signs.leaning(text)

    def answer(self, text: str, reading: ParsedText, leaning: float) -> Prediction:
        if len(reading.opinions) > MOST_MARKS:
            strongest = nlargest(MOST_MARKS, reading.opinions, key=lambda o: abs(o.score))
            reading = reading._replace(opinions=strongest)
        label, confidence = self._label(text, reading, leaning)
        marked = reading.opinions if self._kind.marks_field and label != VOID else ()
        marks = tuple(self._mark(text, opinion) for opinion in marked)
        return Prediction(Answer(label, marks), confidence)

    def _label(self, text: str, reading: ParsedText, leaning: float) -> tuple[str, float]:
        """The label that the opinions imply if it is allowed, or else the nearest one."""
        praise, blame = reading.praise, reading.blame * self._blame_weight
        implied = label_from_polarities(_sign(opinion.score) for opinion in reading.opinions)
        side, margin = "positive" if leaning >= 0 else "negative", tanh(abs(leaning))
        confidences = {
            side: 0.5 + margin / 2,
            "mixed": 0.5 + min(praise, blame) / (praise + blame + 1) / 2,
            "none": 0.5 / (1 + praise + blame),
            "usable": 0.5 + margin / 2,
        }
        if self._is_forced and implied != "mixed":
            implied = side
        elif not self._kind.marks_field and "none" in self._labels:
            evidence = subjectivity(text, reading, self.vocabulary)
            if evidence <= 0:
                return "none", 0.5 + tanh(-evidence) / 2
            if implied == "none":
                # People who judge without an opinion word are mostly objecting.
                implied = side if leaning else "negative"
                confidences[implied] = tanh(evidence) / 2
        label = next(
            label for label in (implied, *confidences, *self._labels) if label in self._labels
        )
        return label, confidences.get(label, 0.5 - margin / 2)

    def _leaning(self, reading: ParsedText) -> float:
        """From -1 for blame alone to 1 for praise alone."""
        praise, blame = reading.praise, reading.blame * self._blame_weight
        return (praise - blame) / (praise + blame + 1)

    def _mark(self, text: str, opinion: Opinion) -> Mark:
        if not self._kind.has_targets:
            return Mark(text[slice(*opinion.word)], opinion.word, _sign(opinion.own_score))
        target = text[slice(*opinion.target)] if opinion.target else None
        phrase = text[slice(*opinion.phrase)]
        return Mark(phrase, opinion.phrase, _sign(opinion.score), target, opinion.target)


def _sign(score: float) -> int:
    return POSITIVE if score > 0 else NEGATIVE
