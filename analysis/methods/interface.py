"""The interface of a method: what it declares, receives and returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from analysis.methods.resources import OPINION_WORDS, Lexicon, LexiconUse
from annotation.kinds import Kind
from annotation.kinds.answers import Answer

# Called with the completed fraction, at least once a second. It raises if the work is cancelled.
Progress = Callable[[float], None]


def ignore_progress(share: float) -> None:
    pass


class LabelledText(NamedTuple):
    text: str
    answer: Answer


class Prediction(NamedTuple):
    answer: Answer
    confidence: float


@dataclass(frozen=True)
class Task:
    """A method's training input. `texts` and `examples` can be iterated only once."""

    kind: Kind
    labels: tuple[str, ...]
    texts: Iterable[str]
    examples: Iterable[LabelledText]
    lexicons: Sequence[Lexicon]
    seed: int
    # The corpus's words for jieba, one a line.
    dictionary: str = ""
    progress: Progress = ignore_progress


class Model(Protocol):
    def guess(self, texts: Sequence[str]) -> Iterable[Prediction]:
        """One prediction for each text, in order, with one of the task's labels."""


@dataclass(frozen=True)
class Method:
    """`title` is marked with `gettext_noop`. `fit` gets an instance of `parameters`."""

    name: str
    title: str
    kinds: tuple[str, ...]
    parameters: type
    fit: Callable[[Task, Any], Model]
    lexicon_use: LexiconUse = OPINION_WORDS


@dataclass(frozen=True)
class Predictor:
    """A fitted method, whose answers are validated in the same way as an annotator's."""

    kind: Kind
    model: Model

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return [
            Prediction(self.kind.clean(text, self.kind.dump(answer)), round(confidence, 3))
            for text, (answer, confidence) in zip(texts, self.model.guess(texts), strict=True)
        ]
