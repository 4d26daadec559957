"""The `lexicon` method: opinion words and simple grammar rules. It needs no labels."""

from dataclasses import dataclass

from analysis.methods.interface import Method, Model, Task
from analysis.methods.lexicon.emotions import EmotionModel
from analysis.methods.lexicon.model import LexiconModel
from analysis.methods.parameters import parameter
from baobian.errors import gettext_noop


@dataclass(frozen=True)
class LexiconParameters:
    # People soften complaints and add positive remarks, so negative opinions weigh more.
    blame_weight: float = parameter(
        1.15, gettext_noop("Weight of negative opinions"), least=0.1, most=10
    )
    adapt: bool = parameter(
        True, gettext_noop("Adapt to the corpus when the label must be positive or negative")
    )


def _fit(task: Task, parameters: LexiconParameters) -> Model:
    if task.kind.name == "emotion":
        return EmotionModel(task)
    return LexiconModel(task, parameters.blame_weight, parameters.adapt)


LEXICON = Method(
    "lexicon",
    gettext_noop("Lexicon and patterns"),
    ("word", "sentence", "triple", "emotion"),
    LexiconParameters,
    _fit,
)
