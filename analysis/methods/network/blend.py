"""The default method: combine evidence from lexicons, a word's characters and its context."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from analysis.methods.interface import Progress
from analysis.methods.network.characters import CharacterModel
from analysis.methods.network.inducers import Induced
from analysis.methods.network.links import sentence_links
from analysis.methods.network.mentions import Mentions, adjectives
from analysis.methods.network.settings import Blend
from analysis.methods.network.stream import Flags, Numbers, Reals, Stream, StreamTokenizer
from analysis.methods.resources import Lexicon
from analysis.methods.wordlists import builtin_lexicon, merged
from baobian.errors import InputError, gettext_noop

# All evidence is in log odds of being positive.
_BUILTIN_ODDS, _GIVEN_ODDS = 2.0, 6.0
_CHARACTER_WEIGHT, _SENTENCE_WEIGHT, _TEXT_WEIGHT = 3.0, 1.0, 1.0
# Smoothing: evidence from this many mentions gets half weight.
_SMOOTHING = 2
_REACH, _IDIOM_LENGTH = 20, 4


class BlendInducer:
    def __init__(self, settings: Blend, dictionary: str, lexicons: Sequence[Lexicon]) -> None:
        given = merged(lexicons)
        self._given, self._stop_words = given.polarities, given.stop_words
        self._polarities = {**builtin_lexicon().polarities, **given.polarities}
        self._characters = CharacterModel(self._polarities, given.senses)
        self._corpus_weight = settings.corpus_weight
        self.tokenizer = StreamTokenizer(dictionary, self._polarities)

    def candidates(self, stream: Stream) -> Flags:
        """Adjectives, idioms and the lexicons' words, except those listed as neutral."""
        is_idiom = np.array([tag == "i" for tag in stream.tags])
        is_idiom &= np.array([len(word) == _IDIOM_LENGTH for word in stream.words])
        guessed = (adjectives(stream) | is_idiom) & ~stream.among(self._stop_words)
        listed = np.array([self._polarities.get(word, 0) != 0 for word in stream.words])
        return np.where(stream.among(self._polarities), listed, guessed)

    def induce(self, mentions: Mentions, progress: Progress) -> Induced:
        listed, given = (
            np.sign([lexicon.get(word, 0) for word in mentions.words])
            for lexicon in (self._polarities, self._given)
        )
        odds = _BUILTIN_ODDS * listed + _CHARACTER_WEIGHT * self._characters.scores(mentions.words)
        progress(0.5)
        odds += self._corpus_weight * context_evidence(mentions, np.tanh(odds / 2))
        odds = np.where(given, given * _GIVEN_ODDS, odds)
        if not odds.any():
            raise InputError(gettext_noop("No opinion word was found. Use more Chinese text."))
        links = sentence_links(mentions, _REACH)
        return Induced(np.sign(odds).astype(int), expit(np.abs(odds)), links, is_known=listed != 0)


def context_evidence(mentions: Mentions, belief: Reals) -> Reals:
    """The polarity of the other words in each word's sentences and texts."""
    stance = np.where(mentions.is_negated, -1, 1)
    in_sentences = _orientation(mentions, belief, mentions.sentence, mentions.side, stance)
    in_texts = _orientation(mentions, belief, mentions.text, stance, stance)
    return _SENTENCE_WEIGHT * in_sentences + _TEXT_WEIGHT * in_texts


def _orientation(
    mentions: Mentions, belief: Reals, unit: Numbers, side: Numbers, stance: Numbers
) -> Reals:
    """Relative to the corpus's average, because most corpora are mainly of one polarity."""
    size, vote = len(belief), belief[mentions.word] * side
    whole = np.unique(unit, return_inverse=True)[1]
    own = np.unique(whole * size + mentions.word, return_inverse=True)[1]
    net, votes = (
        (np.bincount(whole, each)[whole] - np.bincount(own, each)[own]).round(9)
        for each in (vote, np.abs(vote))
    )
    tone = net * side * stance / np.where(votes, votes, 1)
    # A word repeated in one sentence or text counts once.
    weight = votes / (votes + 1) / np.bincount(own)[own]
    usual = tone @ weight / (weight.sum() + _SMOOTHING)
    totals = np.bincount(mentions.word, (tone - usual) * stance * weight, size)
    support = np.bincount(mentions.word, weight, size)
    # A word's occurrences are not independent, so their weight grows slowly. Many of them still
    # outweigh the built-in lexicon, which is not specific to the domain.
    force: Reals = np.log(np.e + support) / (support + _SMOOTHING)
    return totals * force
