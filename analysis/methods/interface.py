"""The interface of a method: what it declares, receives and returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from analysis.methods.resources import OPINION_WORDS, Lexicon, LexiconUse
from analysis.methods.schemes import Part, added_parts, conform, foreign_labels, needs_examples
from annotation.kinds import Kind
from annotation.kinds.answers import Answer
from baobian.errors import InputError, gettext_noop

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
    allow_neutral: bool = False
    # The examples mark something else than a lexicon does, so its answer is no fallback.
    ignores_lexicon: bool = False


class Model(Protocol):
    def guess(self, texts: Sequence[str]) -> Iterable[Prediction]:
        """One prediction for each text, in order, with one of the task's labels."""


@runtime_checkable
class ModelOfParts(Model, Protocol):
    """A model that also predicts what a scheme adds to its kind."""

    def predicts(self, part: Part) -> bool: ...


@dataclass(frozen=True)
class Method:
    """`title` is marked with `gettext_noop`. `fit` gets an instance of `parameters`."""

    name: str
    title: str
    kinds: tuple[str, ...]
    parameters: type
    fit: Callable[[Task, Any], Model]
    lexicon_use: LexiconUse = OPINION_WORDS
    # Whether it learns a scheme's own labels, fields and spans. If not, it sees the plain kind.
    learns_schemes: bool = False

    def serves(self, kind: Kind) -> bool:
        return self.refusal(kind) is None

    def refusal(self, kind: Kind) -> InputError | None:
        """Why it can give no answer under this scheme."""
        if kind.name not in self.kinds:
            message = gettext_noop(
                "The method “%(name)s” cannot predict “%(kind)s”, only: %(kinds)s."
            )
            return InputError(message, name=self.name, kind=kind.name, kinds=", ".join(self.kinds))
        if self.learns_schemes or not needs_examples(kind):
            return None
        message = gettext_noop(
            "The method “%(name)s” cannot predict: %(parts)s. Use “learned”, which trains on "
            "labelled texts."
        )
        parts = foreign_labels(kind) or [part.name for part in added_parts(kind)]
        return InputError(message, name=self.name, parts=", ".join(parts))

    def leaves_out(self, kind: Kind) -> tuple[Part, ...]:
        """The fields and spans that its answers never have."""
        return () if self.learns_schemes else added_parts(kind)


@dataclass(frozen=True)
class Predictor:
    """A fitted method, whose answers are validated in the same way as an annotator's."""

    kind: Kind
    model: Model

    @property
    def left_out(self) -> tuple[Part, ...]:
        """The fields and spans that it leaves empty, by design or for lack of examples."""
        model, parts = self.model, added_parts(self.kind)
        return tuple(
            p for p in parts if not (isinstance(model, ModelOfParts) and model.predicts(p))
        )

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Where the scheme has context columns, make each text with `in_context`."""
        return [
            Prediction(self._cleaned(text, answer), round(confidence, 3))
            for text, (answer, confidence) in zip(texts, self.model.guess(texts), strict=True)
        ]

    def _cleaned(self, text: str, answer: Answer) -> Answer:
        row = self.kind.dump(conform(self.kind, answer))
        return self.kind.clean(text, row, allow_neutral=True, partial=True)
