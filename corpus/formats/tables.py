"""CSV and TSV, as spreadsheets save them and people type them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.cells import (
    NO_SEPARATOR,
    SEPARATOR_NAMES,
    SEPARATORS,
    has_content,
    split_line,
    split_rows,
)
from corpus.formats.columns import Columns, Records, peek
from corpus.formats.dialects import is_quoted, separator_of_rows
from corpus.formats.limits import MAX_TITLE_LINES
from corpus.formats.options import HEADER, TITLE, TOTAL, ReadState
from corpus.formats.source import Source

_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
_TOTAL = re.compile(
    r"\s*(?:[合总總共小]\s*[计計]|总和|汇总|(?:grand |sub)?totals?|sum)\s*[:：]?\s*$", re.IGNORECASE
)
_SUM = re.compile(r"\W*\d[\d\s.,]*+[%条條人个個]?\s*|[\s/—-]+")
_Rows = Iterator[tuple[int, list[str]]]
_ANSWER_COLUMNS = ("label", "confidence", "triples", "words")


class Header(NamedTuple):
    line: int
    separator: str
    width: int
    known_names: int
    has_exact_name: bool


def read_csv(source: Source, state: ReadState) -> Records:
    return read_separated(state.open(source), state, "," + SEPARATORS.replace(",", ""))


def read_tsv(source: Source, state: ReadState) -> Records:
    return read_separated(state.open(source), state, SEPARATORS)


def read_separated(stream: TextIO, state: ReadState, separators: str) -> Records:
    filled = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
    top = list(islice(filled, MAX_TITLE_LINES + 1))
    if top and (hint := _EXCEL_HINT.fullmatch(top[0][1])):
        separators, top = hint[1], top[1:]
    if not top:
        return
    first, separator = _find_start(top, state, separators)
    for number, line in top:
        if number < first and has_content(line):
            state.leave_out(TITLE, number, line.strip(separators + " \r\n"))

    def lines() -> Iterator[str]:
        stream.seek(0)
        return islice(stream, first - 1, None)

    quoting = state.options.quoting
    quoted = quoting == "csv" if quoting else is_quoted(lines(), separator, first)
    state.note_layout(separator, quoted=quoted)
    yield from name_cells(split_rows(lines(), separator, first, quoted=quoted), state)


def _find_start(top: list[tuple[int, str]], state: ReadState, separators: str) -> tuple[int, str]:
    """The table's first line, and its separator."""
    chosen = SEPARATOR_NAMES.get(state.options.separator)
    candidates = (
        (number, separator, _filled_cells(line, separator))
        for number, line in top
        for separator in chosen or separators
    )
    if state.options.no_header:
        first = next((number for number, line in top if has_content(line)), top[0][0])
        lines = [line for number, line in top if number >= first]
        found = separator_of_rows(lines, separators)
        # A fault in a few rows is reported, and does not make the table one column.
        if found == NO_SEPARATOR and sum(separators[0] in each for each in lines) > 0.9 * len(
            lines
        ):
            found = separators[0]
        return first, chosen or found
    header = find_header(candidates, state.columns)
    line, *below = (line for number, line in top if number >= header.line)
    if chosen or header.separator in line:
        return header.line, header.separator
    # Under one name, commas are text. Rows of equal widths mean that the name was only a title.
    ascii_separators = "".join(filter(str.isascii, separators))
    found = separator_of_rows(below, ascii_separators) if len(below) > 1 else NO_SEPARATOR
    return header.line, found


def find_header(candidates: Iterable[tuple[int, str, list[str]]], columns: Columns) -> Header:
    """The line and separator that give the most known column names. The first wins a tie."""
    headers = [
        Header(
            number,
            separator,
            len(cells),
            len(set(map(columns.role_of, cells)) - {None}),
            any(cell.lower() in columns.required for cell in cells),
        )
        for number, separator, cells in candidates
        if cells
    ]
    if not headers:
        raise InputError(gettext_noop("The table has no header. Add a row of column names."))
    # A title may itself be a known name, as 评论 is, so a row of several cells is preferred.
    best = max(headers, key=lambda header: (header.known_names, header.width > 1))
    if best.known_names > 1 or best.has_exact_name or best.width == 1:
        return best
    # A value may be one too, as 内容 is. An earlier row that is just as wide is then the header.
    return next(h for h in headers if h.separator == best.separator and h.width >= best.width)


def name_cells(rows: _Rows, state: ReadState, *, is_grid: bool = False) -> Records:
    """`rows` start at the header. A spreadsheet's grid keeps its unnamed columns too."""
    if (first := next(rows, None)) is None:
        return
    line, columns = first
    if state.options.no_header:
        columns, rows = [""] * len(columns), chain([first], rows)
    elif not is_grid:
        while not columns[-1].strip():
            columns.pop()
    if len(columns) > 1:
        rows = _without_total(rows, state)
        rows = rows if state.options.no_header else _without_header(rows, columns, state)
    top, rows = peek(rows)
    with located(line=line):
        names = _name_columns(columns, top, state)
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


def _name_columns(
    header: list[str], top: list[tuple[int, list[str]]], state: ReadState
) -> list[str]:
    if not state.options.exact_names:
        state.columns.survey(zip(header, cells, strict=False) for _, cells in top)
    is_only_text = header == [""] and "text" in state.columns.required and not state.columns.chosen
    return state.columns.name(["text"] if is_only_text else header)


def _without_header(rows: _Rows, header: list[str], state: ReadState) -> _Rows:
    """Files that were joined repeat their header, and with it the byte-order mark."""
    first, second, *rest = header
    for row in rows:
        cells = row[1]
        is_like = second in cells and cells[1 : len(header)] == [second, *rest]
        if is_like and cells[0].strip('\ufeff"') == first and any(header[1:]):
            state.leave_out(HEADER, row[0], " ".join(header))
        else:
            yield row


def _without_total(rows: _Rows, state: ReadState) -> _Rows:
    """A last row with only a word such as 合计 and numbers."""
    held = None
    for row in rows:
        if held:
            yield held
        cells = row[1]
        first = cells[0] or next(filter(None, cells))
        held = row if len(first) < 16 and _TOTAL.match(first) and _is_total(cells) else None
        if not held:
            yield row
    if held:
        state.leave_out(TOTAL, held[0], " ".join(filter(None, map(str.strip, held[1]))))


def _is_total(cells: list[str]) -> bool:
    _, *rest = filter(str.strip, cells)
    return all(map(_SUM.fullmatch, rest))


def _filled_cells(line: str, separator: str) -> list[str]:
    return [cell for cell in split_line(line, separator, padded=True) if cell.strip()]


def _check_widths(rows: _Rows, columns: int) -> _Rows:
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
                    "quotation marks, or choose the separator."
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
