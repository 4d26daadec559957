"""Normalize a comment, removing the differences in how people and websites write it."""

import unicodedata

import regex

from corpus.formats.decoding import unescape
from corpus.text.folding import fold

MAX_CHARACTERS = 1000

_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}\0]")
_MARKUP = regex.compile(
    r"""
      </?[a-z][a-z0-9]*+(?:\s[ -;=?-~\s]{0,200}=[^<>]{0,500})?\s?/?>
    | \[/?(?:b|i|u|s|url|img|quote|color|size|font|align)(?:=[^\[\]]{0,500})?\]
    | (?:https?://|www\.)[\w./?=&%#:~+--[^ -~]]+
    | (?:回复)?(?<![a-z0-9])@[\w-]{1,30}(?=[\s:]|$)
    """,
    regex.VERBOSE | regex.V1,
)
_SPACE_BETWEEN_HAN = regex.compile(r"(?<=\p{Han}) +(?=\p{Han})")
# Punctuation inside 3.5 or wi-fi is part of the word.
_PUNCTUATION = regex.compile(r"[\p{P}~](?![a-z0-9])|(?<![a-z0-9])[\p{P}~]")
# A doubled character is reduplication (看看, 高高兴兴), and repeated digits are numbers.
_REPEATED_CHARACTER = regex.compile(r"(\D)\1{2,}")
_REPEATED_PHRASE = regex.compile(r"(\D{2,8}?)\1{2,}")


def normalize(text: str) -> str:
    """Simplified, half-width and lower-case, with a space for punctuation and markup.

    A text with nothing else keeps its punctuation and markup, so that it stays distinct.
    """
    folded = fold(unicodedata.normalize("NFKC", _INVISIBLE.sub("", unescape(text))))
    bare = _MARKUP.sub(" , ", folded)[:MAX_CHARACTERS]
    words = _PUNCTUATION.sub(" ", _SPACE_BETWEEN_HAN.sub("", bare))
    return _shorten(words) or _shorten(folded[:MAX_CHARACTERS])


def _shorten(text: str) -> str:
    spaced = " ".join(text.split()) + " "
    return _REPEATED_PHRASE.sub(r"\1", _REPEATED_CHARACTER.sub(r"\1\1", spaced)).strip()
