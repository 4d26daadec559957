"""ASAP's and AI Challenger's tables: a column for each aspect, with -2 where it is unmentioned."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from annotation.formats.files import shaped
from annotation.formats.interface import ABOUT_KEYS, LabelRecord, ReadOptions, Writing
from annotation.formats.published import others, table_chunks
from annotation.formats.sample import Sample, table_rows
from annotation.kinds import Kind, Row
from annotation.kinds.fields import GRID, Field, as_code
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_UNMENTIONED = -2
_CODES = {str(code): code for code in (1, 0, -1, _UNMENTIONED)}
_NOT_ASPECTS = ("id", "text", "star", "stars", "rating", "score")


def recognizes(sample: Sample) -> bool:
    """One column with -2 is more likely a scale from -2 to 2."""
    rows = sample.table
    if not rows or rows[0].keys().isdisjoint(("id", "text")) or sample.has_own_columns:
        return False
    aspects = _aspects(rows)
    return len(aspects) > 1 and any(
        _code(row.get(name, "")) == "-2" for row in rows for name in aspects
    )


def suits(kind: Kind) -> bool:
    grids = _grids(kind)
    return len(grids) == 1 and all(as_code(each.name) != "-2" for each in grids[0].options)


def has_rows_of(sample: Sample, kind: Kind) -> bool:
    """A run may have no text and no -2, but its columns are the grid's rows."""
    if not (suits(kind) and sample.table):
        return False
    [grid], columns = _grids(kind), sample.table[0]
    return grid.name not in columns and all(str(row.name) in columns for row in grid.rows)


def _code(cell: str) -> str:
    return as_code(unicodedata.normalize("NFKC", cell)).removeprefix("+").replace("−", "-")


def _grids(kind: Kind | None) -> list[Field]:
    return [field for field in kind.fields if field.type == GRID] if kind else []


def _aspects(rows: Sequence[dict[str, str]], known: Sequence[object] = ()) -> list[str]:
    """By most of its cells, so that a mistyped one is an error and hides no aspect."""

    def is_coded(name: str) -> bool:
        given = Counter(row.get(name, "") for row in rows)
        cells = {cell: count for cell, count in given.items() if cell.strip()}
        coded = sum(count for cell, count in cells.items() if _code(cell) in _CODES)
        return bool(cells) and 2 * coded >= sum(cells.values())

    names = (name for name in rows[0] if name.lower() not in _NOT_ASPECTS)
    return [name for name in names if name in known or is_coded(name)]


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    if not (table := list(table_rows(source))):
        return
    grid = next(iter(_grids(options.kind)), None)
    known = [row.name for row in grid.rows] if grid else []
    aspects = _aspects([cells for _, cells in table], known)
    for line, cells in table:
        with shaped(source, line):
            values = _values({name: cells.get(name, "").strip() for name in aspects}, options)
            row = {grid.name if grid else "aspects": values} if values else {}
            key, columns = cells.get("id", "").strip(), others(cells, "id", "text", *aspects)
            entry = LabelRecord(source.name, line, key, cells.get("text", ""), row, columns)
        yield entry


def _values(cells: dict[str, str], options: ReadOptions) -> Row:
    """A test file's cells are all empty."""
    if not any(cells.values()):
        return {}
    values: Row = {}
    for name, cell in cells.items():
        code = _CODES.get(cell if cell in _CODES else _code(cell), cell)
        if not cell or (options.infers and code == cell):
            message = gettext_noop(
                "“%(field)s” must be 1, 0, -1, or -2 for unmentioned, not “%(value)s”."
            )
            raise InputError(message, field=name, value=cell)
        values[name] = None if code == _UNMENTIONED else code
    return values


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    grid = next(iter(_grids(writing.kind)), Field("", GRID))
    aspects = [str(each.name) for each in grid.rows]
    answer = writing.kind.row_keys if writing.kind else ()
    taken = {"id", "text", "review", *aspects, *answer, *ABOUT_KEYS}
    columns = [name for name in writing.columns if name not in taken]

    def lines() -> Iterator[list[object]]:
        for row in rows:
            if row.get("label") == "void":
                writing.tally.add("labels", row["id"])
                continue
            writing.tally.add("parts", row["id"], bool(row.get("label")), what="label")
            values = row.get(grid.name) or {}
            codes = (values.get(name, _UNMENTIONED) for name in aspects)
            yield [row["id"], row["text"], *map(row.get, columns), *codes]

    return table_chunks(["id", "review", *columns, *aspects], lines(), writing)
