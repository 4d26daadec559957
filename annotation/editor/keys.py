"""The keys that an answer may be sent with. Any other would be thrown away unnoticed."""

from collections.abc import Mapping
from typing import Any

from annotation.kinds import Kind
from annotation.kinds.schemes import RESERVED_ROW_KEYS
from annotation.models import Item
from baobian.errors import InputError, gettext_noop

# What the calls take beside the answer, and what `next/` and exports give out with a row.
_BESIDE_THE_ANSWER = (
    RESERVED_ROW_KEYS
    | {"domain", "topic", "method", "round", "counted", "at"}
    | {"columns", "calibration", "before", "after"}
)


def refuse_unknown_keys(kind: Kind, item: Item, row: Mapping[str, Any]) -> None:
    kind.refuse_foreign_marks(row)
    # A list of answers gives only the start of a long text.
    if (text := row.get("text")) and not item.text.strip().startswith(str(text).strip()):
        raise InputError(gettext_noop("This answer has another item’s “text”."))
    for key in kind.unknown_keys(row):
        if key not in _BESIDE_THE_ANSWER and not _is_exported_column(item, key, row[key]):
            raise kind.unknown_key(key, kind.row_keys)


def _is_exported_column(item: Item, key: str, value: object) -> bool:
    found = item.occurrences.values_list("sentence__document__columns", flat=True)
    return any(key in columns and columns[key] == value for columns in found.iterator())
