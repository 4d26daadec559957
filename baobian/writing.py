"""Rows to bytes, a chunk at a time: JSON Lines, CSV and Excel."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

MAX_CELL_LENGTH = 32_767
ROWS_PER_SHEET = 1_048_575
# Excel keeps 15 digits of a number, so a longer one is written as text.
_MAX_EXACT = 10**15 - 1
_ROWS_PER_CHUNK = 500
_BYTES_PER_CHUNK = 1 << 16
# What starts a formula, after any apostrophes so that the guard can be undone. -1 is a number.
_FORMULA = re.compile(r"(?![+-]?\d+(?:\.\d+)?\Z)'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_SHEET, _BOLD = "xl/worksheets/sheet%d.xml", ' s="1"'
# Excel writes _x000D_ for a character that XML cannot hold, so text of that shape is escaped too.
_UNFIT_FOR_XML = re.compile(r"[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}

Cells = Sequence[Any]


def jsonl_chunks(rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    while chunk := b"".join(islice(lines, _ROWS_PER_CHUNK)):
        # Python's `splitlines`, and some editors, would break a row at these three.
        for separator in "\u2028\u2029\x85":
            if (encoded := separator.encode())[0] in chunk:  # One byte is found far sooner.
                chunk = chunk.replace(encoded, rb"\u%04x" % ord(separator))
        yield chunk


def csv_chunks(columns: Cells, rows: Iterable[Cells]) -> Iterator[bytes]:
    """Without a byte-order mark, Chinese Excel would read UTF-8 as GBK."""
    yield "\ufeff".encode()
    lines = chain([columns], rows)
    while batch := list(islice(lines, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [escape_formula(cell) if isinstance(cell, str) else cell for cell in map(_plain, row)]
            for row in batch
        )
        yield text.getvalue().encode()


def escape_formula(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a CSV cell."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def xlsx_chunks(columns: Cells, rows: Iterable[Cells]) -> Iterator[bytes]:
    """A full sheet continues on the next. Excel's limit cuts a cell at `MAX_CELL_LENGTH`.

    The library makes the blank workbook. It would take several times as long over the cells.
    """
    head, _, tail = re.split("</?sheetData>", _blank_book(1).read(_SHEET % 1).decode())
    head = re.sub('<dimension [^>]*>| tabSelected="1"', "", head)
    with TemporaryDirectory() as folder, TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as book:
            rest, sheets, path = iter(rows), 0, Path(folder, "sheet")
            while (first := list(islice(rest, 1))) or not sheets:
                with path.open("w", encoding="utf-8", newline="") as sheet:
                    sheet.write(f"{head}<sheetData>{_row_xml(1, columns, _BOLD)}")
                    own = chain(first, islice(rest, ROWS_PER_SHEET - 1))
                    sheet.writelines(map(_row_xml, count(2), own))
                    sheet.write(f"</sheetData>{tail}")
                book.write(path, _SHEET % (sheets := sheets + 1))
            blank = _blank_book(sheets)
            for name in sorted(set(blank.namelist()) - set(book.namelist())):
                book.writestr(name, blank.read(name))
        file.seek(0)
        while chunk := file.read(_BYTES_PER_CHUNK):
            yield chunk


def _blank_book(sheets: int) -> ZipFile:
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for _ in range(sheets):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
    return ZipFile(file)


def _row_xml(number: int, row: Cells, style: str = "") -> str:
    cells = []
    for column, cell in enumerate(map(_plain, row)):
        start = f'<c r="{_column_name(column)}{number}"{style}'
        if isinstance(cell, str) or (isinstance(cell, int) and abs(cell) > _MAX_EXACT):
            if text := _UNFIT_FOR_XML.sub(_escaped, str(cell)[:MAX_CELL_LENGTH]):
                cells.append(
                    f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
                )
        elif isinstance(cell, bool):
            cells.append(f'{start} t="b"><v>{cell:d}</v></c>')
        elif cell - cell == 0:  # Excel has neither NaN nor infinity.
            cells.append(f"{start}><v>{cell:.17G}</v></c>")
    return f'<row r="{number}">{"".join(cells)}</row>'


@cache
def _column_name(column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(column))


def _escaped(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _plain(cell: object) -> str | int | float:
    if isinstance(cell, str | int | float):
        return cell
    if isinstance(cell, list | tuple | dict):
        return orjson.dumps(cell).decode()
    return "" if cell is None else str(cell)
