"""The `learned` method: it starts from what `lexicon` reads, and learns the rest from gold.

Importing this loads nothing heavy. Beside `LEARNED`, it has what an app needs to keep a model:

- `dump_model(predictor) -> bytes` and `load_model(data, lexicons=()) -> Predictor`. The bytes are
  arrays and JSON, never a pickle, and hold the labels and the corpus's dictionary. Give the
  lexicons that the model was fitted with. Bytes that this version cannot use raise `InputError`.
- `quality(predictor, examples)`: one figure from 0 to 1, to compare any two predictors on gold
  that neither trained on.
- `informativeness(predictor, texts)`: a figure from 0 to 1 for each text. Label the highest first.
- `doubts(kind, examples, ...) -> list[Doubt]`: gold that a model trained on the rest disagrees
  with, likeliest errors first. `Doubt.position` indexes `examples`.
- `actions_to_reach(kind, gold, suggestion=None)`: what an answer costs in the editor.
- `default_threshold(kind)`: the confidence below which a suggestion costs more than it saves.
  It is 0 for the kinds with marks.

A prediction's confidence is the probability that the whole answer equals the gold.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.methods.interface import Method, Model, Predictor, Task
from analysis.methods.learned.actions import actions_to_reach, default_threshold
from analysis.methods.learned.evaluation import (
    SuspectedError,
    informativeness,
    quality,
    suspected_errors,
)
from analysis.methods.resources import Lexicon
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
    from analysis.methods.learned.storage import dump

    return dump(predictor)


def load_model(data: bytes, lexicons: Sequence[Lexicon] = ()) -> Predictor:
    from analysis.methods.learned.storage import load

    return load(data, lexicons)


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
