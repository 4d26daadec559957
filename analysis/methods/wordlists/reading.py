"""Detect a lexicon file's format, and read it."""

import re
from pathlib import PurePath

from analysis.methods.resources import Lexicon
from analysis.methods.wordlists.bare import Holds, is_hownet, read_bare_list
from analysis.methods.wordlists.entries import LexiconBuilder
from analysis.methods.wordlists.grids import excel_grid, text_grid
from analysis.methods.wordlists.published import read_dutir, read_thesaurus
from analysis.methods.wordlists.tables import COLUMNS, read_records, table_records
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source, check_source, read_table, unpack
from corpus.formats.limits import MEGABYTE, nul_error, size_error
from corpus.formats.source import EXCEL_SUFFIXES, JSON_SUFFIXES

MAX_LEXICON_BYTES = 20 * MEGABYTE

LEXICON_SUFFIXES = (".txt", ".csv", ".tsv", ".tab", *EXCEL_SUFFIXES, *JSON_SUFFIXES, ".zip")
_NOTES = re.compile(r"readme|licen[cs]e|copying|citation|说明|說明", re.IGNORECASE)


def read_lexicon(source: Source, holds: Holds | None = None) -> Lexicon:
    """`holds` says what a list of bare words is, whatever its name or first line says."""
    check_source(source.name, len(source.data), LEXICON_SUFFIXES)
    entries, size = LexiconBuilder(), 0
    for file in unpack(source):
        if source.suffix == ".zip" and not (file.data and may_be_list(file.name)):
            continue
        if (size := size + len(file.data)) > MAX_LEXICON_BYTES:
            raise size_error(source.name, MAX_LEXICON_BYTES)
        with located(file=file.name):
            _read_file(file, holds, entries)
    lexicon = entries.lexicon(PurePath(source.name).stem)
    if not (lexicon.polarities or lexicon.emotions or lexicon.stop_words or lexicon.senses):
        message = gettext_noop(
            "The lexicon has no words with a polarity, emotion or sense, and no stop words."
        )
        raise InputError(message, file=source.name)
    return lexicon


def may_be_list(name: str) -> bool:
    """Whether this file may be a word list. Among several files, the others are skipped."""
    path = PurePath(name)
    return path.suffix.lower() in LEXICON_SUFFIXES and not _NOTES.search(path.name)


def _read_file(file: Source, holds: Holds | None, entries: LexiconBuilder) -> None:
    if file.format in JSON_SUFFIXES:
        return read_records(read_table(file, COLUMNS, ("word",)), entries)
    if file.format in EXCEL_SUFFIXES:
        grid = excel_grid(file)
        lines = [" ".join(cells) for _, cells in grid]
    else:
        lines = _lines(file)
        grid = []
    if read_thesaurus(lines, entries):
        return None
    if not is_hownet(lines):
        grid = grid or text_grid(lines)
        if read_dutir(grid, entries):
            return None
        if (records := table_records(grid)) is not None:
            return read_records(records, entries)
        if file.format in (".csv", ".tsv"):  # Its words may be quoted, or end in separators.
            lines = [" ".join(cells) for _, cells in grid]
    return read_bare_list(lines, file.name, holds, entries)


def _lines(file: Source) -> list[str]:
    lines = list(file.open())
    for line, text in enumerate(lines, 1):
        if "\0" in text:
            raise nul_error(line)
    return lines
