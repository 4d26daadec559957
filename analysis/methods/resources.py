"""The common form in which methods receive any published word list.

`analysis.methods.wordlists` reads, writes and merges these, and has the built-in lexicon. Words are
simplified, half-width and lower-case. To match text in any script, `fold` both text and word.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal

# The thesaurus classes of one word sense, from the widest down to its group of synonyms.
Sense = tuple[str, ...]
Part = Literal["polarities", "emotions", "stop_words", "senses"]


@dataclass(frozen=True)
class Lexicon:
    name: str = ""
    # The sign is the polarity and the size the strength, normally 1. 0 means no opinion.
    polarities: Mapping[str, float] = field(default_factory=dict)
    # One of the emotion kind's labels, and a strength from 1 to 9.
    emotions: Mapping[str, tuple[str, float]] = field(default_factory=dict)
    stop_words: Set[str] = frozenset()
    senses: Mapping[str, tuple[Sense, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class LexiconUse:
    """The parts of lexicons that a method uses. If it uses any, it reads the built-in one too."""

    parts: tuple[Part, ...] = ()
    # A lexicon with this part replaces the built-in one.
    replacing: Part | None = None

    def reads_builtin(self, given: Sequence[Lexicon]) -> bool:
        is_replaced = self.replacing and any(getattr(each, self.replacing) for each in given)
        return bool(self.parts) and not is_replaced


OPINION_WORDS = LexiconUse(("polarities", "emotions"))
NO_LEXICON = LexiconUse()
