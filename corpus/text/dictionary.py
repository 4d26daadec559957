"""Read a user dictionary: one word on each line, perhaps with jieba's frequency and tag."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from baobian.errors import InputError, gettext_noop

MAX_DICTIONARY_WORDS = 100_000
MAX_DICTIONARY_BYTES = 2_000_000

# jieba never joins any other character to its neighbour, whatever its dictionary says.
_WORD = r"[\u4e00-\u9fd5A-Za-z0-9][\u4e00-\u9fd5A-Za-z0-9+#&._%-]{0,49}"
_GAP = r'"?[\s,;，]+"?'
_ENTRY = re.compile(
    rf'"?(?P<word>{_WORD})(?:{_GAP}(?P<frequency>[0-9]+))?(?:{_GAP}[a-z]{{1,4}})?"?[\s,;，]*'
)
_BLANK = ' \t\r\n\u3000\ufeff,;"'


class DictionaryWords(NamedTuple):
    words: list[str]
    unusable: list[str]


def read_dictionary(lines: Iterable[str]) -> DictionaryWords:
    words, unusable = {}, []
    for line in filter(None, (line.strip(_BLANK) for line in lines)):
        entry = _ENTRY.fullmatch(line)
        # To jieba, a frequency of 0 means the opposite: never cut this word.
        if entry and (entry["frequency"] or "1").strip("0"):
            words[entry["word"]] = True
        else:
            unusable.append(line)
    if len(words) > MAX_DICTIONARY_WORDS:
        raise InputError(
            gettext_noop("A dictionary holds at most %(most)s words."),
            most=f"{MAX_DICTIONARY_WORDS:,}",
        )
    if unusable and not words:
        raise InputError(
            gettext_noop("“%(entry)s” is not a word. Put one word on each line, with no spaces."),
            entry=unusable[0],
        )
    return DictionaryWords(list(words), unusable)
