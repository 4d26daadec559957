"""Turn the opinions found in a text into an answer."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import tanh

from analysis.methods.interface import Prediction, Task
from analysis.methods.lexicon.adapting import CorpusCues, sample
from analysis.methods.lexicon.opinions import Opinion, OpinionParser, ParsedText
from analysis.methods.lexicon.subjectivity import subjectivity
from analysis.methods.lexicon.vocabulary import load_vocabulary
from analysis.methods.wordlists import merged
from annotation.kinds import MAX_MARKS
from annotation.kinds.answers import NEGATIVE, POSITIVE, VOID, Answer, Mark, label_from_polarities


class LexiconModel:
    def __init__(self, task: Task, negative_weight: float, adapts: bool) -> None:
        self._kind, self._labels = task.kind, task.labels
        self._negative_weight = negative_weight
        self.vocabulary = load_vocabulary(merged(task.lexicons))
        self._parser = OpinionParser(self.vocabulary, task.dictionary)
        self._sampled: dict[str, ParsedText] = {}
        self._is_forced = not self._kind.marks_field and "none" not in self._labels
        # Otherwise the opinions found decide nearly every label, so adapting would only cost time.
        if adapts and self._is_forced:
            texts = sample(task.texts, task.seed)
            for done, text in enumerate(texts):
                self._sampled[text] = self._parser.read(text)._replace(clauses=[])
                task.progress(done / len(texts))
        self.cues = CorpusCues({t: self._orientation(read) for t, read in self._sampled.items()})

    def guess(self, texts: Sequence[str]) -> Iterator[Prediction]:
        for text in texts:
            parsed = self.read(text)
            yield self.answer(text, parsed, self.orientation(text, parsed))

    def read(self, text: str) -> ParsedText:
        return self._sampled.get(text) or self._parser.read(text)

    def orientation(self, text: str, parsed: ParsedText) -> float:
        """Above 0 if the text is positive, by its opinion words and the corpus's cues."""
        return self._orientation(parsed) + self.cues.orientation(text)

    def answer(self, text: str, parsed: ParsedText, orientation: float) -> Prediction:
        if len(parsed.opinions) > MAX_MARKS:
            strongest = nlargest(MAX_MARKS, parsed.opinions, key=lambda o: abs(o.score))
            parsed = parsed._replace(opinions=strongest)
        label, confidence = self._label(text, parsed, orientation)
        marked = parsed.opinions if self._kind.marks_field and label != VOID else ()
        marks = tuple(self._mark(text, opinion) for opinion in marked)
        return Prediction(Answer(label, marks), confidence)

    def _label(self, text: str, parsed: ParsedText, orientation: float) -> tuple[str, float]:
        """The label that the opinions imply if it is allowed, or else the nearest one."""
        positive, negative = parsed.positive, parsed.negative * self._negative_weight
        implied = label_from_polarities(_sign(opinion.score) for opinion in parsed.opinions)
        side, margin = "positive" if orientation >= 0 else "negative", tanh(abs(orientation))
        confidences = {
            side: 0.5 + margin / 2,
            "mixed": 0.5 + min(positive, negative) / (positive + negative + 1) / 2,
            "none": 0.5 / (1 + positive + negative),
            "usable": 0.5 + margin / 2,
        }
        if self._is_forced and implied != "mixed":
            implied = side
        elif not self._kind.marks_field and "none" in self._labels:
            evidence = subjectivity(text, parsed, self.vocabulary)
            if evidence <= 0:
                return "none", 0.5 + tanh(-evidence) / 2
            if implied == "none":
                # An opinion with no opinion word is usually negative.
                implied = side if orientation else "negative"
                confidences[implied] = tanh(evidence) / 2
        label = next(
            label for label in (implied, *confidences, *self._labels) if label in self._labels
        )
        return label, confidences.get(label, 0.5 - margin / 2)

    def _orientation(self, parsed: ParsedText) -> float:
        """From -1 for an entirely negative text to 1 for an entirely positive one."""
        positive, negative = parsed.positive, parsed.negative * self._negative_weight
        return (positive - negative) / (positive + negative + 1)

    def _mark(self, text: str, opinion: Opinion) -> Mark:
        if not self._kind.has_targets:
            return Mark(text[slice(*opinion.word)], opinion.word, _sign(opinion.own_score))
        target = text[slice(*opinion.target)] if opinion.target else None
        phrase = text[slice(*opinion.phrase)]
        return Mark(phrase, opinion.phrase, _sign(opinion.score), target, opinion.target)


def _sign(score: float) -> int:
    return POSITIVE if score > 0 else NEGATIVE
