"""Find each sentence's opinion words, and the effect of negators and adversatives on them."""

from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from analysis.methods.network.stream import Flags, Numbers, Stream
from analysis.methods.wordlists import negators, stop_words, turning_words
from analysis.methods.wordlists.builtin import sections

_ADJECTIVE_TAGS = {"a", "ad", "an", "z"}
_DEGREE_ADVERBS = {
    *"很挺蛮太",
    "非常",
    "十分",
    "相当",
    "比较",
    "特别",
    "超级",
    "有点",
    "不够",
    "过于",
}
_LEAST_GRADED, _LEAST_GRADED_SHARE = 2, 0.15
_CONJUNCTIONS = {*"和与及而且又也并、", "而且", "并且", "而又", "以及"}
# At the head of a clause only: 屏幕很亮，就是太贵.
_OPENING_TURNS = {"就是", "只是", "可", "可惜", "只不过", "唯一", "唯独", "美中不足"}


@dataclass(frozen=True)
class Mentions:
    """Candidate words where they occur, in reading order, with an entry each in every array."""

    words: list[str]
    word: Numbers
    text: Numbers
    sentence: Numbers
    start: Numbers
    is_negated: Flags
    # 1 or -1. Within a sentence, words with the same side have the same polarity.
    side: Numbers
    # It follows the previous mention directly, or after a conjunction or adversative.
    is_conjoined: Flags

    def counts(self) -> Numbers:
        return np.bincount(self.word, minlength=len(self.words))

    def take(self, rows: Numbers) -> "Mentions":
        """Select these mentions, and keep only their words."""
        used, word = np.unique(self.word[rows], return_inverse=True)
        rest = (getattr(self, each.name)[rows] for each in fields(self)[2:])
        return Mentions([self.words[number] for number in used], word, *rest)


def adjectives(stream: Stream) -> Flags:
    """Adjectives by tag, or by often following 很 and the like: jieba tags 好看 as a verb."""
    size = len(stream.words)
    after_adverb = stream.tokens[1:][stream.among(_DEGREE_ADVERBS)[stream.tokens[:-1]]]
    graded = np.bincount(after_adverb, minlength=size)
    often = np.bincount(stream.tokens, minlength=size) * _LEAST_GRADED_SHARE
    is_graded: Flags = (graded >= np.maximum(often, _LEAST_GRADED)) & ~stream.among(
        _function_words()
    )
    is_graded &= np.array([word.isalpha() for word in stream.words])
    is_tagged: Flags = np.array([tag in _ADJECTIVE_TAGS for tag in stream.tags])
    return (is_tagged | is_graded) & ~stream.among(_part("plain"))


def find_mentions(stream: Stream, candidates: Flags) -> Mentions:
    tokens = stream.tokens
    negates = stream.among(negators())[tokens]
    modifies = negates | stream.among(_part("degrees"))[tokens]
    # 好 and 不够 are opinions on their own, but modifiers in 好贵 and 不够干净.
    is_mention = candidates[tokens] & ~(modifies & np.roll(candidates[tokens] | modifies, -1))
    at = np.flatnonzero(is_mention)
    before = np.concatenate(([0], at + 1))[:-1]

    passes = (modifies | stream.among(_part("links") | {" "})[tokens]) & ~is_mention
    stops = np.concatenate(([-1], np.flatnonzero(~passes)))
    modifiers_start = stops[np.searchsorted(stops, at) - 1] + 1
    is_negated = _count(negates, modifiers_start, at) % 2 == 1

    opens_clause = np.roll(np.array([not word.isalnum() for word in stream.words])[tokens], 1)
    turns = stream.among(turning_words())[tokens]
    turns |= stream.among(_OPENING_TURNS)[tokens] & opens_clause
    # 但是 and 却 between the same two mentions count as one adversative.
    is_turned = np.cumsum(_count(turns, before, at) > 0) % 2 == 1

    joins = turns | stream.among(_CONJUNCTIONS)[tokens]
    is_conjoined = (_count(joins, before, at) > 0) | (before == modifiers_start)

    ends = np.flatnonzero(tokens == 0)
    sentence = np.searchsorted(ends, at)
    sentence_start = np.concatenate(([0], ends + 1))[sentence]
    lengths = np.array([len(word) for word in stream.words], np.int32)[tokens]
    used, word = np.unique(tokens[at], return_inverse=True)
    return Mentions(
        [stream.words[number] for number in used],
        word,
        stream.texts[sentence],
        sentence,
        stream.offsets[sentence] + _count(lengths, sentence_start, at),
        is_negated,
        np.where(is_negated ^ is_turned, -1, 1),
        is_conjoined & (before > sentence_start),
    )


def _count(values: Flags | Numbers, starts: Numbers, ends: Numbers) -> Numbers:
    """The sum over each range of tokens."""
    totals = np.zeros(len(values) + 1, np.int32)
    np.cumsum(values, out=totals[1:])
    return totals[ends] - totals[starts]


@cache
def _part(name: str) -> frozenset[str]:
    found = (each for each in sections() if each.part == name and not each.emotion)
    return frozenset(word for each in found for word in each.words)


def _function_words() -> frozenset[str]:
    return stop_words() | negators() | _part("degrees") | _part("links")
