"""Split lines of text into cells, for every reader of tables, lists and runs."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from baobian.errors import InputError, gettext_noop
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS

# Where several fit a file, the earlier one is used.
SEPARATORS = "\t,;|，；"
# Stands for any run of white space, in lists that have none of the separators.
SPACES = " "
# For a table of one column. No decoded text holds this character.
NO_SEPARATOR = "\ud800"
# What a user may choose.
SEPARATOR_NAMES = {
    "tab": "\t",
    "comma": ",",
    "semicolon": ";",
    "bar": "|",
    "chinese-comma": "，",
    "chinese-semicolon": "；",
    "none": NO_SEPARATOR,
}
QUOTINGS = ("csv", "none")

# These are common inside text, so one counts only if it follows the first word of every line.
_OFTEN_TEXT = "|；"
_CELL_EDGE = re.compile(f'[{SEPARATORS}"]+')
_CONTENT = re.compile(r'[^\s,;|，"]')
# How a spreadsheet writes a long number that it has rounded.
ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+]?(?![1-9]\d{0,2},\d{3}\s*$)\d+,\d+(?:[eE][-+]?\d+)?\s*")
_WORD = re.compile(rf'[^\s{SEPARATORS}"]+')

# The csv module has one limit for the whole process, and its default is below ours.
csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))


def find_separator(lines: Sequence[str], times: int = 1) -> str:
    """For lines without a header: the first separator that one of them has this many times."""
    for separator in SEPARATORS:
        is_found = any(line.count(separator) >= times for line in lines)
        if is_found and times == 1 and separator in _OFTEN_TEXT:
            is_found = all(_follows_first_word(separator, line) for line in lines)
        if is_found:
            return separator
    return SPACES


def _follows_first_word(separator: str, line: str) -> bool:
    before, found, _ = line.partition(separator)
    return bool(found) and len(_WORD.findall(before)) < 2


def has_content(line: str) -> bool:
    """A spreadsheet saves an empty row as separators and quotation marks."""
    return line[:1].isalnum() or bool(_CONTENT.search(line))


def possible_names(line: str) -> list[str]:
    """The column names that this line would give, whichever separator it has."""
    return _CELL_EDGE.split(line.strip().strip('"'))


def split_line(
    line: str, separator: str, *, quoted: bool = True, padded: bool = False, strict: bool = False
) -> list[str]:
    """The stripped cells of one line, which may be `quoted` as in CSV.

    With `padded`, spaces may come before a quoted cell. With `strict`, quotation marks are kept as
    text unless the line is valid CSV.
    """
    if separator == SPACES:
        return line.split()
    cells = line.split(separator)
    if quoted and '"' in line:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=padded, strict=strict)
        with suppress(csv.Error):
            cells = next(reader)
    return list(map(str.strip, cells))


def split_rows(
    lines: Iterator[str], separator: str, start: int, *, quoted: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with its first line's number. A quoted cell may span lines."""
    header = next(lines)
    reader = csv.reader(
        chain([header], lines),
        delimiter=separator,
        # Spaces after separators are padding if the header has them too, and otherwise text.
        skipinitialspace=separator + " " in header.rstrip(),
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    line = start
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = start + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            message = gettext_noop(
                "A cell is longer than %(limit)s characters. "
                "Shorten it, or close the quotation mark that opens it."
            )
            raise InputError(message, limit=MAX_DOCUMENT_CHARACTERS, line=line) from None
        message = gettext_noop(
            "A quotation mark opens a cell but does not close it. If quotation marks are part of "
            "the text, set the quoting to none. If not, put the whole cell in quotation marks, "
            "and double those inside it."
        )
        raise InputError(message, line=line) from None


def to_number(cell: str) -> float:
    """With a decimal point or comma. Raises ValueError, also for 1,234, which may be either."""
    return float(cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell)
