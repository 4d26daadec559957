"""Lexicons for every method: Baobian's own, and readers for those that users bring."""

from analysis.methods.wordlists.bare import HOLDS, Holds
from analysis.methods.wordlists.builtin import (
    builtin_lexicon,
    context_words,
    negators,
    stop_words,
    turning_words,
)
from analysis.methods.wordlists.entries import DEFAULT_STRENGTH, MAX_WORD_LENGTH, merged, spell
from analysis.methods.wordlists.reading import (
    LEXICON_SUFFIXES,
    MAX_LEXICON_BYTES,
    may_be_list,
    read_lexicon,
)
from analysis.methods.wordlists.tables import table_rows, write_table

__all__ = [
    "DEFAULT_STRENGTH",
    "HOLDS",
    "LEXICON_SUFFIXES",
    "MAX_LEXICON_BYTES",
    "MAX_WORD_LENGTH",
    "Holds",
    "builtin_lexicon",
    "context_words",
    "may_be_list",
    "merged",
    "negators",
    "read_lexicon",
    "spell",
    "stop_words",
    "table_rows",
    "turning_words",
    "write_table",
]
