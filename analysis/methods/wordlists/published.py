"""Lexicons as their authors publish them. Entries that are patterns or garbled are skipped."""

import re
from collections.abc import Iterable

from analysis.methods.wordlists.entries import (
    DEFAULT_STRENGTH,
    MAX_STRENGTH,
    LexiconBuilder,
    is_word,
    spell,
)
from analysis.methods.wordlists.grids import Grid
from annotation.kinds.answers import NEGATIVE, POSITIVE
from baobian.errors import InputError, gettext_noop
from corpus.formats.limits import MAX_TITLE_LINES

_CILIN_GROUP = re.compile(r"([A-Z][a-z]\d\d[A-Z]\d\d)([=#@])(.*)")
_CILIN_LEVELS = (1, 2, 4, 5)
_WORDNET_LEMMA = re.compile(r"(\d{8}-[nvars])\s+(?:[\w-]+:)?lemma\s+(.*)")

_DUTIR_COLUMNS = ("词语", "情感分类", "强度", "极性")
_DUTIR_EMOTIONS = {
    subclass: emotion
    for emotion, subclasses in {
        "happiness": "PA PE",
        "like": "PD PH PG PB PK",
        "anger": "NA",
        "sadness": "NB NJ NH PF",
        "fear": "NI NC NG",
        "disgust": "NE ND NN NK NL",
        "surprise": "PC",
    }.items()
    for subclass in subclasses.split()
}
# Its 0 (neutral) and 3 (both) are left out, so that they do not cancel another lexicon's polarity.
_DUTIR_POLARITIES = {"1": POSITIVE, "2": NEGATIVE}
_DUTIR_STRENGTHS = {str(strength): strength for strength in range(1, MAX_STRENGTH + 1)}


def read_thesaurus(lines: list[str], entries: LexiconBuilder) -> bool:
    """Whether the lines were Cilin or a wordnet."""
    for pattern, add in ((_CILIN_GROUP, _add_cilin_group), (_WORDNET_LEMMA, _add_lemma)):
        if any(map(pattern.match, lines[:MAX_TITLE_LINES])):
            for match in filter(None, map(pattern.match, lines)):
                add(match, entries)
            return True
    return False


def _add_cilin_group(match: re.Match[str], entries: LexiconBuilder) -> None:
    code, relation, words = match.groups()
    classes = tuple(code[:end] for end in _CILIN_LEVELS)
    for number, word in enumerate(_words(words.split()), 1):
        # Words under # are related but not synonyms, so each is a group of its own.
        entries.add_sense(word, (*classes, f"{code}#{number}" if relation == "#" else code))


def _add_lemma(match: re.Match[str], entries: LexiconBuilder) -> None:
    synset, lemma = match.groups()
    for word in _words([lemma.partition("+")[0]]):  # 漂亮+的
        entries.add_sense(word, (synset,))


def read_dutir(grid: Grid, entries: LexiconBuilder) -> bool:
    """Whether the rows were DUTIR's. Of a word's main and auxiliary emotions, it takes the main."""
    for start, (_, names) in enumerate(grid[:MAX_TITLE_LINES], 1):
        if set(names).issuperset(_DUTIR_COLUMNS):
            columns = [names.index(name) for name in _DUTIR_COLUMNS]
            for line, cells in grid[start:]:
                padded = cells + [""] * len(names)
                _add_dutir_row(line, [padded[column] for column in columns], entries)
            return True
    return False


def _add_dutir_row(line: int, cells: list[str], entries: LexiconBuilder) -> None:
    written, subclass, degree, polarity = (cell.removesuffix(".0") for cell in cells)
    if (emotion := _DUTIR_EMOTIONS.get(subclass.upper())) is None:
        message = gettext_noop("“%(value)s” is not one of DUTIR's 21 classes, such as PA or NN.")
        raise InputError(message, value=subclass, line=line)
    strength = _DUTIR_STRENGTHS.get(degree, DEFAULT_STRENGTH)
    for word in _words([written]):
        entries.add_emotion(word, emotion, strength)
        if polarity in _DUTIR_POLARITIES:
            entries.add_polarity(word, _DUTIR_POLARITIES[polarity] * strength / DEFAULT_STRENGTH)


def _words(written: Iterable[str]) -> Iterable[str]:
    return filter(is_word, map(spell, written))
