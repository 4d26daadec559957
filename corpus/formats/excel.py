"""Excel workbooks."""

import errno
import json
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import orjson

from baobian.errors import InputError, gettext_noop
from corpus.formats.archives import open_zip, reporting_damage
from corpus.formats.columns import Columns, Records
from corpus.formats.limits import MAX_SHEET_CELLS, MAX_TITLE_LINES, MEGABYTE
from corpus.formats.options import TITLE, Options, ReadState
from corpus.formats.source import Source
from corpus.formats.tables import find_header, name_cells

_SUBPROCESS = Path(__file__).with_name("excel_subprocess.py")
_BATCH_BYTES = 1 << 16
# A cell that is only formatted closes at once, and takes no room.
_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,10})["'][^>/]{0,200}+>""")


class _Sheet(NamedTuple):
    name: str
    height: int
    path: str


def read_excel(source: Source, state: ReadState) -> Records:
    """Every visible sheet that has the required columns. With several, rows name their `sheet`."""
    with TemporaryDirectory() as folder:
        yield from _read_sheets(_sheets(source, state, folder), source, state)


def excel_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The cells of every visible sheet, for a list that may have no header."""
    with TemporaryDirectory() as folder:
        for sheet in _sheets(source, ReadState(Options(), Columns({}, ())), folder):
            yield from _rows(sheet)


def _read_sheets(sheets: Iterator[_Sheet], source: Source, state: ReadState) -> Records:
    tables, others = [], []
    for sheet in sheets:
        rows = _rows(sheet)
        if not (top := list(islice(rows, MAX_TITLE_LINES + 1))):
            continue
        start = _header_index(top, state)
        header = top[start][1]
        records = name_cells(chain(top[start:], rows), state, is_grid=True)
        state.columns.survey(zip(header, cells, strict=False) for _, cells in top[start + 1 :])
        if state.options.no_header or state.columns.has_required(header):
            tables.append((sheet, top[:start], records))
        else:
            others.append(records)
            state.passed_over.append(f"{source.name} [{sheet.name}]")
    if others and not tables:
        yield from others[0]  # Raises, with the columns that the sheet has.
    for sheet, titles, records in tables:
        state.file = f"{source.name} [{sheet.name}]" if len(tables) > 1 else source.name
        for line, cells in titles:
            state.leave_out(TITLE, line, " ".join(filter(None, cells)))
        state.sheet, state.lines = sheet.name if len(tables) > 1 else "", sheet.height
        for line, record in records:
            yield line, {"sheet": sheet.name, **record} if state.sheet else record
    state.sheet = ""


def _sheets(source: Source, state: ReadState, folder: str) -> Iterator[_Sheet]:
    if source.data.startswith(b"PK"):
        _check_extent(source.data)
    wanted = state.options.sheet
    # -P, or this folder's modules would hide others of their names.
    command = [
        sys.executable,
        "-P",
        str(_SUBPROCESS),
        json.dumps([folder, MAX_SHEET_CELLS, wanted]),
    ]
    done = subprocess.run(command, input=source.data, capture_output=True)
    if done.returncode:
        if re.search(b"MemoryError|memory allocation", done.stderr):
            raise _extent_error()
        if b"No space left" in done.stderr:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder)
        raise InputError(
            gettext_noop(
                "This is not readable as an Excel workbook. "
                "Save it again as .xlsx, without a password."
            )
        )
    sheets = [_Sheet(*each) for each in orjson.loads(done.stdout)]
    state.sheets = [sheet.name for sheet in sheets]
    if wanted and wanted not in state.sheets:
        message = gettext_noop('No sheet is named "%(name)s". Found: %(sheets)s.')
        raise InputError(message, name=wanted, sheets=", ".join(state.sheets))
    for sheet in sheets:
        if sheet.path:
            yield sheet
        elif not wanted:
            state.passed_over.append(f"{source.name} [{sheet.name}]")


def _header_index(top: list[tuple[int, list[str]]], state: ReadState) -> int:
    if state.options.no_header:
        return 0
    candidates = (
        (index, "", [cell for cell in cells if cell.strip()])
        for index, (_, cells) in enumerate(top)
    )
    return find_header(candidates, state.columns).line


def _rows(sheet: _Sheet) -> Iterator[tuple[int, list[str]]]:
    """Opened for each batch, since a workbook may have more sheets than a process has files."""
    position = 0
    while True:
        with Path(sheet.path).open("rb") as file:
            file.seek(position)
            lines, position = file.readlines(_BATCH_BYTES), file.tell()
        if not lines:
            return
        yield from map(orjson.loads, lines)


def _check_extent(data: bytes) -> None:
    """Find a stray far cell before its whole rectangle is allocated: macOS limits no memory."""
    with reporting_damage():
        archive = open_zip(data)
        entries = (entry for entry in archive.infolist() if entry.filename.endswith(".xml"))
        cells = sum(_area(archive, entry) for entry in entries if "sheet" in entry.filename.lower())
    if cells > MAX_SHEET_CELLS:
        raise _extent_error()


def _extent_error() -> InputError:
    message = gettext_noop(
        "The sheets span more than %(limit)s cells. "
        "Delete unused rows and columns, or save the table as CSV."
    )
    return InputError(message, limit=MAX_SHEET_CELLS)


def _area(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> int:
    width = height = 0
    tail = b""
    with archive.open(entry) as file:
        while chunk := file.read(MEGABYTE):
            if cells := _CELL.findall(tail + chunk):
                columns, rows = zip(*cells, strict=True)
                width = max(width, *map(_column_number, set(columns)))
                height = max(height, *map(int, set(rows)))
            tail = chunk[-250:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
