"""Gather a file's entries into a lexicon, with each word spelled one way."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from analysis.methods.resources import Lexicon, Sense

MAX_WORD_LENGTH = 50
# Strengths run to 9, as in DUTIR. A polarity's size is its strength divided by the usual one.
DEFAULT_STRENGTH, MAX_STRENGTH = 5, 9

# Published lists hold patterns (给 ... 留面子) and characters lost in re-encoding (醇?).
_NOT_A_WORD = re.compile(r"\s|\.\.|[?#]")


class LexiconBuilder:
    def __init__(self) -> None:
        self._polarities: dict[str, float] = {}
        self._ambiguous: set[str] = set()
        self._emotions: dict[str, tuple[str, float]] = {}
        self._stop_words: set[str] = set()
        self._senses: defaultdict[str, dict[Sense, None]] = defaultdict(dict)

    def add_polarity(self, word: str, polarity: float) -> None:
        """A word listed as both positive and negative depends on context, so it is left out."""
        known = self._polarities.get(word, 0)
        if known * polarity < 0:
            self._ambiguous.add(word)
        self._polarities[word] = max(polarity, known, key=abs)

    def add_emotion(self, word: str, emotion: str, strength: float) -> None:
        """Of a word's several meanings, the strongest is kept."""
        if word not in self._emotions or strength > self._emotions[word][1]:
            self._emotions[word] = emotion, strength

    def add_stop_word(self, word: str) -> None:
        self._stop_words.add(word)

    def add_sense(self, word: str, sense: Sense) -> None:
        self._senses[word][sense] = None

    def lexicon(self, name: str) -> Lexicon:
        return Lexicon(
            name,
            {word: size for word, size in self._polarities.items() if word not in self._ambiguous},
            self._emotions,
            frozenset(self._stop_words),
            {word: tuple(senses) for word, senses in self._senses.items()},
        )


def merged(lexicons: Iterable[Lexicon]) -> Lexicon:
    """If two lexicons have a word, the later one wins. Stop words are combined."""
    given = list(lexicons)
    return Lexicon(
        " + ".join(each.name for each in given if each.name),
        {word: value for each in given for word, value in each.polarities.items()},
        {word: value for each in given for word, value in each.emotions.items()},
        frozenset(word for each in given for word in each.stop_words),
        {word: value for each in given for word, value in each.senses.items()},
    )


def spell(word: str) -> str:
    """Simplified, half-width and lower-case. Unlike `fold` it sees whole words, so 显著 stays."""
    word = unicodedata.normalize("NFKC", word).strip().lower()
    return word if _converter("t2s")(word) == word else _converter("tw2s")(word)


def is_word(word: str) -> bool:
    return 0 < len(word) <= MAX_WORD_LENGTH and not _NOT_A_WORD.search(word)


@cache
def _converter(conversion: str) -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC(conversion).convert
    return convert
