"""A suggestion may be older than the scheme's latest change. What is hidden now is not offered."""

from collections.abc import Iterable
from typing import Any

from annotation.kinds import Kind, Row
from annotation.kinds.fields import Cells, Field


def without_hidden(kind: Kind, row: Row) -> Row:
    if not (kind.fields or kind.mark_fields or kind.spans):
        return row
    row = row | _offered(kind.fields, row)
    if marks := row.get(kind.marks_field or ""):
        hidden = [span.name for span in kind.spans if span.hidden]
        blank = {key: None for name in hidden for key in (name, f"{name}_span")}
        row[str(kind.marks_field)] = [
            mark | blank | _offered(kind.mark_fields, mark) for mark in marks
        ]
    return row


def _offered(fields: Iterable[Field], row: Row) -> dict[str, Any]:
    values = {}
    for field in fields:
        cells = field.cells(field.load(row.get(field.name))).items()
        kept = {key: cell for key, cell in cells if _is_offered(field, {key: cell})}
        values[field.name] = field.dump(field.join(kept))
    return values


def _is_offered(field: Field, cells: Cells) -> bool:
    value = field.join(cells)
    return value is not None and field.hidden_in(value) is None
