"""The `learned` method: it starts from the `lexicon` method's output, and is trained on gold.

A prediction's confidence is the probability that the whole answer equals the gold.
Importing this loads no heavy library.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from analysis.methods.interface import (
    LabelledText,
    Method,
    Model,
    Predictor,
    Progress,
    Task,
    ignore_progress,
)
from analysis.methods.learned.actions import actions_to_reach, default_threshold
from analysis.methods.learned.evaluation import SuspectedError, informativeness, quality
from analysis.methods.resources import Lexicon
from annotation.kinds import Kind
from baobian.errors import gettext_noop

__all__ = [
    "LEARNED",
    "SuspectedError",
    "actions_to_reach",
    "default_threshold",
    "dump_model",
    "informativeness",
    "load_model",
    "quality",
    "suspected_errors",
]


@dataclass(frozen=True)
class LearnedParameters:
    pass


def dump_model(predictor: Predictor) -> bytes:
    """Arrays and JSON, never a pickle. They include the labels and the corpus's dictionary."""
    from analysis.methods.learned.storage import dump

    return dump(predictor)


def load_model(data: bytes, lexicons: Sequence[Lexicon] = ()) -> Predictor:
    """Give the lexicons that the model was fitted with. Unusable bytes raise `InputError`."""
    from analysis.methods.learned.storage import load

    return load(data, lexicons)


def suspected_errors(
    kind: Kind,
    examples: Sequence[LabelledText],
    *,
    texts: Iterable[str] = (),
    lexicons: Sequence[Lexicon] = (),
    seed: int = 0,
    dictionary: str = "",
    progress: Progress = ignore_progress,
) -> list[SuspectedError]:
    """Cross-validate the gold, most likely errors first. Too little gold gives none."""
    from analysis.methods.learned.training import find_errors

    held = {example.answer.label for example in examples}
    labels = tuple(label for label in kind.labels if label in held or kind.marks_field)
    task = Task(kind, labels or kind.labels, texts, examples, lexicons, seed, dictionary, progress)
    return sorted(find_errors(task), key=lambda error: (-error.strength, error.position))


def _fit(task: Task, parameters: LearnedParameters) -> Model:
    from analysis.methods.learned.training import train

    return train(task)


LEARNED = Method(
    "learned",
    gettext_noop("Learned from gold"),
    ("word", "sentence", "triple", "emotion"),
    LearnedParameters,
    _fit,
)
