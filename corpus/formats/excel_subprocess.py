"""A program that writes a workbook's sheets as JSON Lines, for `excel` to read.

calamine allocates whatever a file asks for, and aborts if it cannot, so it gets a process of its
own with limited memory. To start quickly, this imports nothing of Baobian's.
"""

import io
import resource
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import orjson
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_MEMORY, _MEMORY_PER_BYTE = 1500 * 2**20, 50
_ROUNDED_FROM, _MAX_EXACT_FLOAT = 10**15, 2**53


def main(folder: str, max_cells: int, wanted: str) -> None:
    """Print each sheet's name, height and file. One that is skipped has no file."""
    data = sys.stdin.buffer.read()
    with suppress(ValueError):  # The limit is lower already, or this is macOS.
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY + _MEMORY_PER_BYTE * len(data),) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    index: list[tuple[str, int, str]] = []
    for each in book.sheets_metadata:
        if each.typ != SheetTypeEnum.WorkSheet:
            continue
        if each.name == wanted or (not wanted and each.visible == SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=False)
            if (max_cells := max_cells - sheet.height * sheet.width) < 0:
                raise MemoryError
            _write(sheet, path := Path(folder, str(len(index))))
            index.append((each.name, sheet.height, str(path)))
        else:
            index.append((each.name, 0, ""))
    sys.stdout.buffer.write(orjson.dumps(index))


def _write(sheet: CalamineSheet, path: Path) -> None:
    exact: set[int] | None = None
    with path.open("wb") as file:
        for line, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = [value if type(value) is str else _to_string(value) for value in values]
            for column, value in enumerate(values):
                if isinstance(value, (int, float)) and abs(value) >= _ROUNDED_FROM:
                    exact = _exact_columns(sheet) if exact is None else exact
                    if column not in exact or abs(value) >= _MAX_EXACT_FLOAT:
                        # As Excel shows it: the digits after these are lost.
                        cells[column] = f"{value:.15G}"
            if any(map(str.strip, cells)):
                file.write(orjson.dumps((line, cells), option=orjson.OPT_APPEND_NEWLINE))


def _exact_columns(sheet: CalamineSheet) -> set[int]:
    """Excel turns a 16th digit into 0. A column that has another was written by a script."""
    return {
        column
        for values in sheet.iter_rows()
        for column, value in enumerate(values)
        if isinstance(value, int | float)
        and _ROUNDED_FROM <= abs(value) < _MAX_EXACT_FLOAT
        and value % 10
    }


def _to_string(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # Excel shows 15 digits, which hides the binary remainder of 0.1 + 0.2.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value)


if __name__ == "__main__":
    main(*orjson.loads(sys.argv[1]))
