"""The `neural` method: a pretrained encoder, fine-tuned on gold. Only fitting loads PyTorch."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from analysis.methods.interface import Method, Model, Task
from analysis.methods.learned import fit_scheme
from analysis.methods.neural.settings import NeuralParameters
from analysis.methods.resources import NO_LEXICON
from baobian.errors import InputError, gettext_noop


def _fit(task: Task, parameters: NeuralParameters) -> Model:
    if not (find_spec("torch") and find_spec("transformers")):
        message = gettext_noop("The method “neural” is not installed. Install it with: %(command)s")
        raise InputError(message, command='pip install ".[neural]"')
    if not (examples := list(task.examples)):
        raise InputError(
            gettext_noop(
                "The method “neural” needs labelled texts to train on, and there are none."
            )
        )
    from analysis.methods.neural.fitting import fine_tune

    return fit_scheme(replace(task, examples=examples), partial(fine_tune, parameters=parameters))


NEURAL = Method(
    "neural",
    gettext_noop("Fine-tuned encoder"),
    ("word", "sentence", "triple", "emotion"),
    NeuralParameters,
    _fit,
    NO_LEXICON,
    learns_schemes=True,
)
