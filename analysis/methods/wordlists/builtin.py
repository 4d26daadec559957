"""Baobian's own words, by the part that they play. The files in `data/` explain each part."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists.entries import DEFAULT_STRENGTH

BUILTIN_NAME = "Baobian"
POLAR_PARTS = ("opinions", "feelings", "events")


class WordGroup(NamedTuple):
    """The words under one heading, which is [part], [part value] or [part value emotion]."""

    part: str
    value: float
    emotion: str
    words: list[str]


@cache
def builtin_lexicon() -> Lexicon:
    """Opinion words, feelings and good or bad news. It is shared, so do not change it."""
    polarities: dict[str, float] = {}
    emotions: dict[str, tuple[str, float]] = {}
    for part, value, emotion, words in sections():
        if part in POLAR_PARTS:
            polarities |= dict.fromkeys(words, value)
        if emotion:
            emotions |= dict.fromkeys(words, (emotion, round(abs(value) * DEFAULT_STRENGTH, 6)))
    return Lexicon(BUILTIN_NAME, polarities, emotions)


def negators() -> frozenset[str]:
    """不, 没有, 并不: they reverse the word that follows."""
    return _words_of("negators")


def turning_words() -> frozenset[str]:
    """但是, 却, 不过: what follows goes against what came before."""
    return _words_of("turns")


def stop_words() -> frozenset[str]:
    """Function words. None is a negator, a turning word or in `builtin_lexicon`."""
    return _words_of("stop_words")


@cache
def sections() -> tuple[WordGroup, ...]:
    found = sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
    return tuple(section for file in found for section in _parse(file.read_text(encoding="utf-8")))


def _parse(text: str) -> Iterator[WordGroup]:
    for section in text.split("\n[")[1:]:
        heading, _, body = section.partition("]")
        part, value, emotion = [*heading.split(), "", ""][:3]
        words = [word for line in body.splitlines() for word in line.partition("#")[0].split()]
        yield WordGroup(part, float(value or 0), emotion, words)


@cache
def _words_of(part: str) -> frozenset[str]:
    return frozenset(word for each in sections() if each.part == part for word in each.words)


@cache
def context_words() -> frozenset[str]:
    """Known words with no polarity of their own, such as 高 in 价格高 and 性价比高, or 确实."""
    known = {word for each in sections() if each.part != "stop_words" for word in each.words}
    return frozenset(known - builtin_lexicon().polarities.keys())
