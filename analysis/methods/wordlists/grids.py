"""A word list's rows of cells. It may have no header, and spaces may separate its cells."""

import csv
from collections.abc import Iterator

from baobian.errors import InputError, gettext_noop
from corpus.formats import Options, ReadState, Source
from corpus.formats.columns import Columns
from corpus.formats.excel import read_excel
from corpus.formats.limits import MAX_TITLE_LINES

# Each row that is not empty, with its line. A cell may be empty, but not the last.
Grid = list[tuple[int, list[str]]]

_SEPARATORS = ("\t", ",", ";", "|", "，", "；", " ")


def text_grid(lines: list[str]) -> Grid:
    filled = [(line, text) for line, text in enumerate(lines, 1) if text.strip()]
    top = [text for _, text in filled[:MAX_TITLE_LINES] if not text.startswith("#")]
    separator = max(_SEPARATORS, key=lambda mark: sum(_parts(text, mark) for text in top))
    return _trimmed((line, _cells(text, separator, line)) for line, text in filled)


def excel_grid(source: Source) -> Grid:
    reading = ReadState(Options(no_header=True), Columns({}, ()), has_answers=False)
    return _trimmed((line, _in_columns(record)) for line, record in read_excel(source, reading))


def _parts(text: str, separator: str) -> bool:
    return any(map(str.isspace, text.strip())) if separator == " " else separator in text


def _cells(text: str, separator: str, line: int) -> list[str]:
    if separator == " ":
        return text.split()
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise InputError(gettext_noop("This row is too long for a lexicon."), line=line) from None


def _in_columns(record: dict[str, str]) -> list[str]:
    """Columns without a header are named by their numbers, and their empty cells left out."""
    cells = {int(name.split()[-1]): cell for name, cell in record.items() if name != "sheet"}
    return [cells.get(number, "") for number in range(1, max(cells, default=0) + 1)]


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
