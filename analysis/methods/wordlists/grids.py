"""A word list's rows of cells. It may have no header, and spaces may separate its cells."""

from collections.abc import Iterator

from baobian.errors import InputError, gettext_noop
from corpus.formats import Source
from corpus.formats.cells import SEPARATORS, SPACES, split_line
from corpus.formats.excel import excel_rows
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_TITLE_LINES

# Each row that is not empty, with its line. A cell may be empty, but not the last.
Grid = list[tuple[int, list[str]]]


def text_grid(lines: list[str]) -> Grid:
    """Words may be punctuation, so the separator is the one that the most lines have."""
    filled = [(line, text) for line, text in enumerate(lines, 1) if text.strip()]
    top = [text for _, text in filled[:MAX_TITLE_LINES] if not text.startswith("#")]
    separator = max(SEPARATORS + SPACES, key=lambda each: sum(_has(text, each) for text in top))
    for line, text in filled:
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(gettext_noop("This row is too long for a lexicon."), line=line)
    return _trimmed((line, split_line(text, separator, padded=True)) for line, text in filled)


def excel_grid(source: Source) -> Grid:
    return _trimmed(excel_rows(source))


def _has(text: str, separator: str) -> bool:
    return len(text.split()) > 1 if separator == SPACES else separator in text


def _trimmed(rows: Iterator[tuple[int, list[str]]]) -> Grid:
    grid = []
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            grid.append((line, cells))
    margin = min((cells.index(next(filter(None, cells))) for _, cells in grid), default=0)
    return [(line, cells[margin:]) for line, cells in grid]
