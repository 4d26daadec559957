"""Each topic model's parameters."""

from dataclasses import dataclass
from typing import Any

from analysis.methods.parameters import parameter
from baobian.errors import gettext_noop

MIN_TEXTS = 20


def _topics(default: int) -> Any:
    return parameter(default, gettext_noop("Number of topics"), least=2, most=100)


def _prior(default: float, title: str) -> Any:
    return parameter(default, title, least=0.001, most=1000)


def _key_words(default: int) -> Any:
    return parameter(default, gettext_noop("Words that decide a topic's label"), least=1, most=1000)


def _iterations(default: int) -> Any:
    return parameter(default, gettext_noop("Maximum iterations"), least=1, most=10_000)


@dataclass(frozen=True)
class Sampled:
    sample: int = parameter(
        20_000, gettext_noop("Maximum training texts"), least=MIN_TEXTS, most=100_000
    )


@dataclass(frozen=True)
class Gibbs(Sampled):
    sweeps: int = parameter(1000, gettext_noop("Gibbs sampling iterations"), least=1, most=10_000)
    alpha: float = _prior(50.0, gettext_noop("Prior α, summed over the topics"))
    beta: float = _prior(0.01, gettext_noop("Prior β, for each word"))


@dataclass(frozen=True)
class Weighted(Gibbs):
    topics: int = _topics(2)
    weighting: str = parameter(
        "pmi",
        gettext_noop("Word weights"),
        choices={
            "pmi": gettext_noop("PMI with the lexicon's words"),
            "idf": gettext_noop("Inverse document frequency"),
            "binary": gettext_noop("2 in the lexicon, otherwise 0.5"),
            "none": gettext_noop("All equal, as in ordinary LDA"),
        },
    )
    start: str = parameter(
        "orientation",
        gettext_noop("Initial topic of a word"),
        choices={
            "orientation": gettext_noop("A topic of the word's polarity"),
            "random": gettext_noop("A random topic"),
        },
    )
    key_words: int = _key_words(100)


@dataclass(frozen=True)
class Joint(Gibbs):
    topics: int = parameter(5, gettext_noop("Topics for each polarity"), least=1, most=50)
    gamma: float = _prior(1.0, gettext_noop("Prior γ, for each polarity"))


@dataclass(frozen=True)
class Plsa(Sampled):
    topics: int = _topics(17)
    iterations: int = _iterations(200)
    words: str = parameter(
        "emotion",
        gettext_noop("Words to model"),
        choices={
            "emotion": gettext_noop("Emotion words"),
            "all": gettext_noop("All but stop words"),
        },
    )
    key_words: int = _key_words(100)


@dataclass(frozen=True)
class Clustered(Plsa):
    topics: int = _topics(19)
    clusters: int = parameter(12, gettext_noop("Number of word clusters"), least=2, most=100)


@dataclass(frozen=True)
class Seeded(Sampled):
    iterations: int = _iterations(10)


@dataclass(frozen=True)
class Searching:
    search: bool = parameter(False, gettext_noop("Search for the best counts on labelled examples"))


@dataclass(frozen=True)
class SearchingPlsa(Searching, Plsa):
    pass


@dataclass(frozen=True)
class SearchingClustered(Searching, Clustered):
    pass
