"""What the `lexicon` method makes of a text. The learners begin from it."""

from math import sqrt, tanh
from typing import NamedTuple

from analysis.methods.interface import Prediction, Task
from analysis.methods.lexicon import LexiconParameters
from analysis.methods.lexicon.emotions import EmotionModel
from analysis.methods.lexicon.model import LexiconModel
from analysis.methods.lexicon.opinions import ParsedText
from analysis.methods.lexicon.subjectivity import subjectivity
from annotation.kinds import EMOTION

SIGNS = 8
_NOTHING_READ = ParsedText([], 0, 0, [])


class Seen(NamedTuple):
    text: str
    reading: ParsedText
    # `SIGNS` numbers that bear on the label, the first of which a start's `answer` needs.
    signs: tuple[float, ...]


class OpinionStart:
    def __init__(self, task: Task) -> None:
        defaults = LexiconParameters()
        self.lexicon = LexiconModel(task, defaults.blame_weight, defaults.adapt)
        self.odds = self.lexicon.signs.odds
        self._has_marks = bool(task.kind.marks_field)
        self._allows_none = "none" in task.labels

    def see(self, text: str) -> Seen:
        reading = self.lexicon.read(text)
        leaning = self.lexicon.leaning(text, reading)
        if self._has_marks:
            return Seen(text, reading, (leaning, *[0.0] * (SIGNS - 1)))
        scores = [opinion.score for opinion in reading.opinions] or [0]
        stance = subjectivity(text, reading, self.lexicon.vocabulary) if self._allows_none else 0
        signs = (
            leaning,
            tanh(stance / 3),
            sqrt(reading.praise) / 3,
            sqrt(reading.blame) / 3,
            tanh(scores[0]) / 2,
            tanh(scores[-1]) / 2,
            tanh(max(0, min(max(scores), -min(scores)))),
            tanh(len(text) / 60),
        )
        return Seen(text, reading, signs)

    def answer(self, seen: Seen) -> Prediction:
        return self.lexicon.answer(seen.text, seen.reading, seen.signs[0])


class EmotionStart:
    def __init__(self, task: Task) -> None:
        self._lexicon = EmotionModel(task)
        self.odds: dict[str, float] = {}

    def see(self, text: str) -> Seen:
        weights = self._lexicon.weigh(text)
        signs = (*(sqrt(weights[label]) for label in EMOTION.labels[:-1]), tanh(len(text) / 60))
        return Seen(text, _NOTHING_READ, signs)

    def answer(self, seen: Seen) -> Prediction:
        weights = zip(EMOTION.labels[:-1], seen.signs, strict=False)
        return self._lexicon.answer({label: round(root**2, 9) for label, root in weights})


Start = OpinionStart | EmotionStart


def start_for(task: Task) -> Start:
    return EmotionStart(task) if task.kind.name == EMOTION.name else OpinionStart(task)
