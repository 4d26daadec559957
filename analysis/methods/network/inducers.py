"""The interface of the four induction methods, and the paper's three."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from analysis.methods.interface import Progress
from analysis.methods.network.conjunctions import partition
from analysis.methods.network.links import Links, conjunction_links, sentence_links
from analysis.methods.network.mentions import Mentions, adjectives
from analysis.methods.network.pyramid import PyramidLevel, anisa, panima
from analysis.methods.network.settings import Ansorn, Bsorn, Hm
from analysis.methods.network.sorn import basic_sorn, swsoa
from analysis.methods.network.stream import Flags, Numbers, Reals, Stream, StreamTokenizer
from baobian.errors import InputError, gettext_noop

MIN_LINKED_WORDS = 4
# Smoothing: evidence from this many co-occurrences gets half weight.
_SMOOTHING = 2
_LEAST_GAP = 0.5


class Induced(NamedTuple):
    """An entry for each of the mentions' words. Polarity 0 means that none was found."""

    polarity: Numbers
    confidence: Reals
    links: Links
    layers: tuple[PyramidLevel, ...] = ()
    # Whether the word is in a lexicon, for a method that uses one.
    is_known: Flags | None = None


class Inducer(Protocol):
    tokenizer: StreamTokenizer

    def candidates(self, stream: Stream) -> Flags: ...

    def induce(self, mentions: Mentions, progress: Progress) -> Induced:
        """Raises `InputError` if there is too little data."""


class PaperInducer:
    """ANSORN, BSORN or HM, according to the parameters' type. None of them uses a lexicon."""

    def __init__(self, settings: Bsorn | Hm, dictionary: str, seed: int) -> None:
        self.tokenizer = StreamTokenizer(dictionary)
        self._settings, self._seed = settings, seed

    def candidates(self, stream: Stream) -> Flags:
        return adjectives(stream)

    def induce(self, mentions: Mentions, progress: Progress) -> Induced:
        settings, rng = self._settings, np.random.default_rng(self._seed % 2**64)
        if isinstance(settings, Hm):
            links = conjunction_links(mentions)
            polarity = partition(links, mentions.counts(), settings.restarts, rng, progress)
            return _checked(polarity, links)
        links = sentence_links(mentions, settings.reach)
        start = rng if settings.start == "random" else None
        layers = panima(links, settings, start, progress) if isinstance(settings, Ansorn) else []
        network = basic_sorn(links, 1 if settings.ties == "same" else -1)
        return _checked(swsoa(anisa(network, layers), start), links)._replace(layers=tuple(layers))


def _checked(polarity: Numbers, links: Links) -> Induced:
    if (linked := np.count_nonzero(polarity)) < MIN_LINKED_WORDS:
        message = gettext_noop(
            "Too few adjectives are linked to one another: %(count)s, and this method needs "
            "%(least)s. Use more text, or the method “blend”."
        )
        raise InputError(message, count=linked, least=MIN_LINKED_WORDS)
    contrasts = (links.opposite > 0) & (polarity[links.first] * polarity[links.second] < 0)
    if not contrasts.any():
        raise InputError(
            gettext_noop(
                "The texts are too one-sided: too few adjectives are contrasted by a negator or a "
                "word such as 但是. Use more varied text, or the method “blend”."
            )
        )
    return Induced(polarity, _confidence(polarity, links), links)


def _confidence(polarity: Numbers, links: Links) -> Reals:
    """Above ½ if a word's neighbours are more typical of its own polarity than of the other.

    In a mostly positive corpus, even negative words co-occur mostly with positive ones.
    """
    support, cooccurrences = links.support(polarity), links.cooccurrences()
    positive, negative = (
        support[polarity == side].sum() / cooccurrences[polarity == side].sum() for side in (1, -1)
    )
    orientation = (support - cooccurrences * (positive + negative) / 2) / (
        cooccurrences + _SMOOTHING
    )
    confidence: Reals = expit(polarity * orientation * 4 / max(positive - negative, _LEAST_GAP))
    return confidence
