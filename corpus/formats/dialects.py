"""Which separator a table has, and whether its quotation marks are CSV's or part of the text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from baobian.errors import InputError, gettext_noop
from corpus.formats.cells import NO_SEPARATOR

_IN_SENTENCES = "，；"
# A program that quotes only some cells quotes those that hold one of these.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def separator_of_rows(lines: Sequence[str], separators: str) -> str:
    """For rows under no header, or under one name: a separator that gives them equal widths."""
    for separator in separators:
        # The last row may be cut short, inside a cell that spans lines.
        rows = [row for row in _rows(lines, separator) if any(row)]
        rows = rows[:-1] if len(rows) > 10 else rows
        widths = set(map(len, rows))
        if len(widths) != 1 or widths == {1}:
            continue
        # Sentences may have equally many ， too, but no clause is always a number or a code.
        columns = zip(*rows, strict=True)
        if separator not in _IN_SENTENCES or any("".join(each).isascii() for each in columns):
            return separator
    return NO_SEPARATOR


def _rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator))
    except csv.Error:  # A cell is too long, which reading it will report.
        return []


def is_quoted(lines: Iterator[str], separator: str, start: int) -> bool:
    """`lines` start at the header, on line `start`.

    Scripts join cells with tabs, or write a text on each line, and quote nothing. With other
    separators, quotation marks are CSV's.
    """
    header = next(lines)
    first, is_cut, _ = header.partition(separator)
    if is_cut and first.startswith('"') and first.endswith('"'):
        return True
    lines = chain([header], lines)
    if separator in ("\t", NO_SEPARATOR):
        return _was_written_as_csv(lines, separator, header.count(separator))
    _check_stray_quotes(lines, separator, header.count(separator), start)
    return True


def _was_written_as_csv(lines: Iterator[str], separator: str, gaps: int) -> bool:
    quoted = plain = 0
    is_needed = False
    for line in lines:
        if '"' not in line or not (line.startswith('"') or f'{separator}"' in line):
            plain += not line.isspace()
            continue
        taken = [line]
        try:
            rest = _noting(lines, taken)
            cells = next(csv.reader(chain([line], rest), delimiter=separator, strict=True))
        except csv.Error:
            return is_needed
        filled = [each for each in taken if not each.isspace()]
        if gaps and len(filled) > 1 and all(each.count(separator) == gaps for each in filled):
            return False
        quoted += 1
        # The line's unquoted cells may hold such signs too.
        enclosed = set(cells).difference(line.rstrip("\r\n").split(separator))
        is_needed = is_needed or any(map(_NEEDS_QUOTES.search, enclosed))
    # Or else every row is quoted but the header.
    return is_needed or plain <= 1 or not (quoted and gaps)


def _noting(lines: Iterable[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line


def _check_stray_quotes(lines: Iterator[str], separator: str, gaps: int, start: int) -> None:
    """If every line is a whole row, a cell that spans lines may have swallowed the rows between."""
    opened = None
    for number, line in enumerate(lines, start):
        if line.count(separator) != gaps and not line.isspace():
            return
        if opened and gaps == 1 and not line.split(separator)[0].isdecimal():
            return
        if not opened and line.count('"') % 2 and (line[0] == '"' or f'{separator}"' in line):
            opened = number
    if opened:
        message = gettext_noop(
            "A quotation mark here would join several rows into one cell. Set the quoting to "
            "none if it is part of the text, or to csv if the cell does span lines."
        )
        raise InputError(message, line=opened)
