"""The `lexicon` method's analysis of a text, which the learned models use as their prior."""

from math import sqrt, tanh
from typing import NamedTuple

from analysis.methods.interface import Prediction, Task
from analysis.methods.lexicon import LexiconParameters
from analysis.methods.lexicon.emotions import EmotionModel
from analysis.methods.lexicon.model import LexiconModel
from analysis.methods.lexicon.opinions import ParsedText
from analysis.methods.lexicon.subjectivity import subjectivity
from annotation.kinds import EMOTION

SIGNALS = 8
_EMPTY_PARSE = ParsedText([], 0, 0, [])


class LexiconOutput(NamedTuple):
    text: str
    parsed: ParsedText
    # `SIGNALS` numeric features for the label. A prior's `answer` needs the first.
    signals: tuple[float, ...]


class OpinionPrior:
    def __init__(self, task: Task) -> None:
        defaults = LexiconParameters()
        self.lexicon = LexiconModel(task, defaults.blame_weight, defaults.adapt)
        self.odds = self.lexicon.cues.odds
        self._has_marks = bool(task.kind.marks_field)
        self._allows_none = "none" in task.labels

    def analyze(self, text: str) -> LexiconOutput:
        parsed = self.lexicon.read(text)
        orientation = self.lexicon.orientation(text, parsed)
        if self._has_marks:
            return LexiconOutput(text, parsed, (orientation, *[0.0] * (SIGNALS - 1)))
        scores = [opinion.score for opinion in parsed.opinions] or [0]
        stance = subjectivity(text, parsed, self.lexicon.vocabulary) if self._allows_none else 0
        signals = (
            orientation,
            tanh(stance / 3),
            sqrt(parsed.positive) / 3,
            sqrt(parsed.negative) / 3,
            tanh(scores[0]) / 2,
            tanh(scores[-1]) / 2,
            tanh(max(0, min(max(scores), -min(scores)))),
            tanh(len(text) / 60),
        )
        return LexiconOutput(text, parsed, signals)

    def answer(self, inputs: LexiconOutput) -> Prediction:
        return self.lexicon.answer(inputs.text, inputs.parsed, inputs.signals[0])


class EmotionPrior:
    def __init__(self, task: Task) -> None:
        self._lexicon = EmotionModel(task)
        self.odds: dict[str, float] = {}

    def analyze(self, text: str) -> LexiconOutput:
        weights = self._lexicon.weigh(text)
        signals = (*(sqrt(weights[label]) for label in EMOTION.labels[:-1]), tanh(len(text) / 60))
        return LexiconOutput(text, _EMPTY_PARSE, signals)

    def answer(self, inputs: LexiconOutput) -> Prediction:
        weights = zip(EMOTION.labels[:-1], inputs.signals, strict=False)
        return self._lexicon.answer({label: round(root**2, 9) for label, root in weights})


LexiconPrior = OpinionPrior | EmotionPrior


def prior_for(task: Task) -> LexiconPrior:
    return EmotionPrior(task) if task.kind.name == EMOTION.name else OpinionPrior(task)
