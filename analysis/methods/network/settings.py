"""The methods' parameters. Only a study can run by domain, because a `Task` has no domains."""

from dataclasses import dataclass

from analysis.methods.parameters import parameter
from baobian.errors import gettext_noop


@dataclass(frozen=True)
class Bsorn:
    reach: int = parameter(
        20,
        gettext_noop("Number of following adjectives linked to each adjective"),
        least=1,
        most=50,
    )
    ties: str = parameter(
        "opposite",
        gettext_noop("Link type when same and opposite counts are tied"),
        choices={"opposite": gettext_noop("Opposite"), "same": gettext_noop("Same")},
    )
    start: str = parameter(
        "hub",
        gettext_noop("Start word of the paths"),
        choices={"hub": gettext_noop("The most linked"), "random": gettext_noop("Drawn at random")},
    )


@dataclass(frozen=True)
class Ansorn(Bsorn):
    alpha: int = parameter(
        6, gettext_noop("Initial threshold for same links (α)"), least=0, most=100
    )
    beta: int = parameter(
        4, gettext_noop("Initial threshold for opposite links (β)"), least=0, most=100
    )
    alpha_step: int = parameter(2, gettext_noop("Step of α (μ)"), least=1, most=100)
    beta_step: int = parameter(1, gettext_noop("Step of β (ν)"), least=1, most=100)
    least_alpha: int = parameter(2, gettext_noop("Lowest α (θα)"), least=0, most=100)
    least_beta: int = parameter(3, gettext_noop("Lowest β (θβ)"), least=0, most=100)
    noise: float = parameter(0.12, gettext_noop("Noise of the top layer (γ)"), least=0.01, most=1)
    noise_step: float = parameter(
        0.12, gettext_noop("Noise added by each layer (δ)"), least=0.01, most=1
    )


@dataclass(frozen=True)
class Hm:
    restarts: int = parameter(20, gettext_noop("Random restarts"), least=1, most=1000)


@dataclass(frozen=True)
class Blend:
    corpus_weight: float = parameter(
        1.0, gettext_noop("Weight of the corpus's evidence"), least=0, most=10
    )


@dataclass(frozen=True)
class DomainSettings:
    by_domain: bool = parameter(False, gettext_noop("A lexicon for each domain"))


@dataclass(frozen=True)
class BlendSurvey(Blend, DomainSettings):
    pass


@dataclass(frozen=True)
class AnsornSurvey(Ansorn, DomainSettings):
    pass


@dataclass(frozen=True)
class BsornSurvey(Bsorn, DomainSettings):
    pass


@dataclass(frozen=True)
class HmSurvey(Hm, DomainSettings):
    pass
