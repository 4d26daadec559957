"""CSV and TSV, as spreadsheets save them and people type them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.cells import SEPARATOR_NAMES, SEPARATORS, split_line, split_rows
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


def read_csv(source: Source, state: ReadState) -> Records:
    return read_separated(state.open(source), state, "," + SEPARATORS.replace(",", ""))


def read_tsv(source: Source, state: ReadState) -> Records:
    return read_separated(state.open(source), state, SEPARATORS)


def read_separated(stream: TextIO, state: ReadState, separators: str) -> Records:
    filled = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
    top = list(islice(filled, MAX_TITLE_LINES + 1))
    if top and (hint := _EXCEL_HINT.fullmatch(top[0][1])):
        separators, top = hint[1], top[1:]
    separators = SEPARATOR_NAMES.get(state.options.separator, separators)
    if not top:
        return
    candidates = (
        (number, separator, _filled_cells(line, separator))
        for number, line in (top[:1] if state.options.no_header else top)
        for separator in separators
    )
    header = find_header(candidates, state.columns)
    stream.seek(0)
    lines = islice(stream, header.line - 1, None)
    quoted = state.options.quoting != "none"
    state.note_layout(header.separator, quoted=quoted)
    rows = split_rows(lines, header.separator, header.line, quoted=quoted)
    yield from name_cells(rows, state)


def find_header(candidates: Iterable[tuple[int, str, list[str]]], columns: Columns) -> Header:
    """The line and separator that give the most known column names. The first wins a tie."""
    headers = [
        Header(number, separator, len(cells), len(set(map(columns.role_of, cells)) - {None}))
        for number, separator, cells in candidates
        if cells
    ]
    if not headers:
        raise InputError(gettext_noop("The table has no header. Add a row of column names."))
    # A title may itself be a known name, as 评论 is, so a row of several cells is preferred.
    best = max(headers, key=lambda header: (header.known_names, header.width > 1))
    if best.known_names > 1 or best.width == 1:
        return best
    # A value may be one too, as 内容 is. An earlier row that is just as wide is then the header.
    return next(h for h in headers if h.separator == best.separator and h.width >= best.width)


def name_cells(
    rows: Iterator[tuple[int, list[str]]], state: ReadState, *, is_grid: bool = False
) -> Records:
    """`rows` start at the header. A spreadsheet's grid keeps its unnamed columns too."""
    line, columns = first = next(rows)
    if state.options.no_header:
        columns, rows = [""] * len(columns), chain([first], rows)
    elif not is_grid:
        while not columns[-1].strip():
            columns.pop()
    with located(line=line):
        names = state.columns.name(columns)
    answer_names = [name for name in _ANSWER_COLUMNS if name in names and state.has_answers]
    unnamed = [name for name, column in zip(names, columns, strict=True) if not column.strip()]
    for line, cells in _check_widths(rows, len(names)):
        record: dict[str, Any] = dict(zip(names, cells, strict=False))
        for name in answer_names:
            _read_answer_cell(record, name)
        for name in unnamed:
            if record.get(name) == "":
                del record[name]
        yield line, record


def _filled_cells(line: str, separator: str) -> list[str]:
    return [cell for cell in split_line(line, separator, padded=True) if cell.strip()]


def _check_widths(
    rows: Iterator[tuple[int, list[str]]], columns: int
) -> Iterator[tuple[int, list[str]]]:
    """Refuse rows of unequal length: a stray separator or line break would cut the text unnoticed.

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
    """In a table, an empty cell means a missing key, and a list is written as JSON."""
    cell = record[name] = record[name].strip()
    if not cell:
        del record[name]
    elif name in ("triples", "words") and cell.startswith("["):
        # A corpus may use these names for other things, so anything else stays as text.
        with suppress(orjson.JSONDecodeError):
            record[name] = orjson.loads(cell)
