"""The parameters of `neural`."""

import os
from dataclasses import dataclass

from analysis.methods.parameters import parameter, trusted_text
from baobian.errors import gettext_noop

DEFAULT_ENCODER = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class NeuralParameters:
    encoder: str = trusted_text()
    epochs: int = parameter(5, gettext_noop("Training epochs"), least=1, most=100)
    layers: int = parameter(6, gettext_noop("Encoder layers to fine-tune"), least=1, most=48)
    learning_rate: float = parameter(1.5e-4, gettext_noop("Learning rate"), least=1e-6, most=0.01)
    threshold: float = parameter(
        0.5, gettext_noop("Minimum probability of a mark"), least=0.05, most=0.95
    )

    @property
    def encoder_name(self) -> str:
        return self.encoder or os.environ.get("BAOBIAN_ENCODER") or DEFAULT_ENCODER
