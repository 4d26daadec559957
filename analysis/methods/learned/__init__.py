"""The `learned` method: it starts from the `lexicon` method's output, and is trained on gold.

A prediction's confidence is the probability that the whole answer equals the gold.
Importing this loads no heavy library.
"""

from collections.abc import Callable, Iterable, Sequence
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
from analysis.methods.schemes import has_parts
from annotation.consensus import agree
from annotation.kinds import Kind
from baobian.errors import gettext_noop

__all__ = [
    "LEARNED",
    "SuspectedError",
    "actions_to_reach",
    "blank_model",
    "default_threshold",
    "dump_model",
    "fit_scheme",
    "informativeness",
    "load_model",
    "quality",
    "suspected_errors",
]


@dataclass(frozen=True)
class LearnedParameters:
    pass


def blank_model(kind: Kind, labels: Sequence[str]) -> Predictor:
    """What there is before any gold, where a scheme needs examples. Its answers are worthless."""
    return Predictor(kind, _fit(Task(kind, tuple(labels), (), (), (), 0), LearnedParameters()))


def dump_model(predictor: Predictor) -> bytes:
    """Arrays and JSON, never a pickle. They include the scheme and the corpus's dictionary."""
    from analysis.methods.learned.storage import dump

    return dump(predictor)


def load_model(
    data: bytes, lexicons: Sequence[Lexicon] = (), kind: Kind | None = None
) -> Predictor:
    """Give the lexicons that the model was fitted with. Unusable bytes raise `InputError`.

    `kind` is its scheme as that is now, perhaps with options added or hidden.
    """
    from analysis.methods.learned.storage import load

    return load(data, lexicons, kind)


def suspected_errors(
    kind: Kind,
    examples: Sequence[LabelledText],
    *,
    texts: Iterable[str] = (),
    lexicons: Sequence[Lexicon] = (),
    seed: int = 0,
    dictionary: str = "",
    progress: Progress = ignore_progress,
    allow_neutral: bool = False,
) -> list[SuspectedError]:
    """Cross-validate the gold, most likely errors first. Too little gold gives none."""
    from analysis.methods.learned.parts.errors import find_scheme_errors
    from analysis.methods.learned.training import find_errors

    held = {example.answer.label for example in examples}
    labels = tuple(label for label in kind.labels if label in held or kind.marks_field)
    task = Task(
        kind,
        labels or kind.labels,
        texts,
        examples,
        lexicons,
        seed,
        dictionary,
        progress,
        allow_neutral,
    )
    found = find_scheme_errors(task) if has_parts(kind) else find_errors(task)
    strongest: dict[int, SuspectedError] = {}
    for error in sorted(found, key=lambda error: (-error.strength, error.position)):
        if not agree(kind, error.answer, examples[error.position].answer):
            strongest.setdefault(error.position, error)
    return list(strongest.values())


def fit_scheme(task: Task, fit_plain: Callable[[Task], Model]) -> Model:
    """Make a model of the whole scheme from one that learns only a label, or plain marks."""
    from analysis.methods.learned.parts.training import train_scheme

    return train_scheme(task, fit_plain) if has_parts(task.kind) else fit_plain(task)


def _fit(task: Task, parameters: LearnedParameters) -> Model:
    from analysis.methods.learned.training import train

    return fit_scheme(task, train)


LEARNED = Method(
    "learned",
    gettext_noop("Learned from gold"),
    ("word", "sentence", "triple", "emotion"),
    LearnedParameters,
    _fit,
    learns_schemes=True,
)
