"""The formats that hold named columns."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import orjson

from baobian.errors import located
from corpus.formats.columns import Columns, Records
from corpus.formats.excel import read_excel
from corpus.formats.exported import read_any_csv
from corpus.formats.json_records import read_json, read_json_lines
from corpus.formats.limits import nesting_error, nul_error
from corpus.formats.options import LeftOut, Options, ReadState
from corpus.formats.source import Source, check_source
from corpus.formats.tables import read_tsv

Reader = Callable[[Source, ReadState], Records]
TABLE_READERS: dict[str, Reader] = {
    ".txt": read_tsv,
    ".csv": read_any_csv,
    ".tsv": read_tsv,
    ".xlsx": read_excel,
    ".xlsm": read_excel,
    ".xls": read_excel,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
}
TABLE_SUFFIXES = tuple(TABLE_READERS)


def read_table(
    source: Source,
    columns: Mapping[str, Collection[str]],
    required: Collection[str],
    left_out: list[LeftOut] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and cells of each row that is not empty, in CSV, TSV, Excel, JSON or JSONL.

    `columns` gives each key's other names; the key itself is a name too, and is preferred.
    Every key is in every row, with "" where the file lacks it, and other columns are left out.
    Cells are not stripped. A JSON value that is not a string comes as JSON.
    Titles and totals are added to `left_out`.
    """
    finder = Columns({key: [names] for key, names in columns.items()}, required)
    state = ReadState(Options(), finder, has_answers=False)
    state.left_out = [] if left_out is None else left_out
    with located(file=source.name):
        for line, record in read_records(source, state):
            cells = {key: cell_text(record.get(key)) for key in columns}
            if any("\0" in cell for cell in cells.values()):
                raise nul_error(line)
            if any(map(str.strip, cells.values())):
                yield line, cells


def read_records(source: Source, columns: Columns | ReadState) -> Records:
    """Every column of each row: text from a table, and any value from JSON.

    Pass a `ReadState` to choose options, and to learn what was found and left out.
    """
    check_source(source.name, len(source.data), TABLE_SUFFIXES)
    if isinstance(columns, Columns):
        columns = ReadState(Options(), columns, has_answers=False)
    return TABLE_READERS.get(source.format, TABLE_READERS[source.suffix])(source, columns)


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    try:
        return value if isinstance(value, str) else orjson.dumps(value).decode().removesuffix(".0")
    except orjson.JSONEncodeError:
        raise nesting_error(None) from None
