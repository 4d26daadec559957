"""CSV and TSV, as spreadsheets save them and people type them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.cells import SEPARATORS, split_line, split_rows
from corpus.formats.columns import Columns, Records
from corpus.formats.limits import MAX_TITLE_LINES
from corpus.formats.options import ReadState
from corpus.formats.source import Source

_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_ANSWER_COLUMNS = ("label", "confidence", "triples", "words")


class Header(NamedTuple):
    line: int
    separator: str
    width: int
    known_names: int


def read_csv(source: Source, reading: ReadState) -> Records:
    return read_separated(reading.open(source), reading, "," + SEPARATORS.replace(",", ""))


def read_tsv(source: Source, reading: ReadState) -> Records:
    return read_separated(reading.open(source), reading, SEPARATORS)


def read_separated(stream: TextIO, reading: ReadState, separators: str) -> Records:
    filled = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
    top = list(islice(filled, MAX_TITLE_LINES + 1))
    if top and (hint := _EXCEL_HINT.fullmatch(top[0][1])):
        separators, top = hint[1], top[1:]
    if not top:
        return
    candidates = (
        (number, separator, _filled_cells(line, separator))
        for number, line in (top[:1] if reading.options.no_header else top)
        for separator in separators
    )
    header = find_header(candidates, reading.columns)
    stream.seek(0)
    rows = split_rows(islice(stream, header.line - 1, None), header.separator, header.line)
    yield from name_cells(rows, reading)


def find_header(candidates: Iterable[tuple[int, str, list[str]]], columns: Columns) -> Header:
    """The first line, read with the first separator, whose filled cells show most known names."""
    headers = [
        Header(number, separator, len(cells), len(set(map(columns.role_of, cells)) - {None}))
        for number, separator, cells in candidates
        if cells
    ]
    if not headers:
        raise InputError(gettext_noop("The table has no header. Add a row of column names."))
    # A title may itself be a known name, as 评论 is, so several cells beat one.
    best = max(headers, key=lambda header: (header.known_names, header.width > 1))
    if best.known_names > 1 or best.width == 1:
        return best
    # So may a value, as 内容 is. Rows above that are just as wide are then no title.
    return next(h for h in headers if h.separator == best.separator and h.width >= best.width)


def name_cells(
    rows: Iterator[tuple[int, list[str]]], reading: ReadState, *, is_grid: bool = False
) -> Records:
    """`rows` start at the header. In a grid no cell can stray, so unnamed ones are kept too."""
    line, columns = first = next(rows)
    if reading.options.no_header:
        columns, rows = [""] * len(columns), chain([first], rows)
    elif not is_grid:
        while not columns[-1].strip():
            columns.pop()
    with located(line=line):
        names = reading.columns.name(columns)
    answer_names = [name for name in _ANSWER_COLUMNS if name in names and reading.has_answers]
    unnamed = [name for name, column in zip(names, columns, strict=True) if not column.strip()]
    for line, cells in _even_rows(rows, len(names)):
        record: dict[str, Any] = dict(zip(names, cells, strict=False))
        for name in answer_names:
            _read_answer_cell(record, name)
        for name in unnamed:
            if record.get(name) == "":
                del record[name]
        yield line, record


def _filled_cells(line: str, separator: str) -> list[str]:
    return [cell for cell in split_line(line, separator, padded=True) if cell.strip()]


def _even_rows(
    rows: Iterator[tuple[int, list[str]]], columns: int
) -> Iterator[tuple[int, list[str]]]:
    """Refuse ragged rows: a stray separator or line break would cut the text unnoticed.

    Empty cells past the last column are harmless if every row has them.
    """
    width = 0
    for line, cells in rows:
        width = width or max(columns, len(cells))
        if len(cells) != width or (width > columns and any(map(str.strip, cells[columns:]))):
            raise InputError(
                gettext_noop(
                    "This row has %(found)s cells, but %(expected)s were expected. Give every row "
                    "the same cells, and put text that holds a separator or a line break in "
                    "quotation marks."
                ),
                found=len(cells),
                expected=columns if len(cells) == width else width,
                line=line,
            )
        yield line, cells


def _read_answer_cell(record: dict[str, Any], name: str) -> None:
    """An empty cell is a table's way to leave a key out, and JSON its way to hold a list."""
    cell = record[name] = record[name].strip()
    if not cell:
        del record[name]
    elif name in ("triples", "words") and cell.startswith("["):
        # A corpus may use these names for other things, so anything else stays as text.
        with suppress(orjson.JSONDecodeError):
            record[name] = orjson.loads(cell)
