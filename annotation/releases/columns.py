"""A release's columns, and their types as Hugging Face `datasets` reads them from a README.

Without them it would guess types from the first rows, where a target may be null or a list empty.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from annotation.kinds import MARK_LISTS, RETRIEVAL, Kind, Row
from annotation.kinds.answers import VOID

Columns = dict[str, dict[str, Any]]
_TEXT, _NUMBER, _SPAN = {"dtype": "string"}, {"dtype": "int64"}, {"list": "int64"}


def row_key(row: Mapping[str, Any]) -> Hashable:
    """One id has a row for each topic or candidate word that it was paired with."""
    if subject := row.get("topic") or row.get("candidate"):
        return row["id"], str(subject)
    key: str = row["id"]
    return key


def gold_columns(kind: Kind, has_candidates: bool) -> Columns:
    more = dict.fromkeys(("basis", "document", "domain", "medium", "split"), _TEXT)
    return _shared(kind, has_candidates) | more


def judgment_columns(kind: Kind, has_candidates: bool) -> Columns:
    more = {"annotator": _TEXT, "seat": _NUMBER, "suggested": {"dtype": "bool"}}
    return _shared(kind, has_candidates) | more


def features(columns: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{"name": name, **type_} for name, type_ in columns.items()]


def shaper(columns: Columns) -> Callable[[Row], Row]:
    """Returns a function that gives a row exactly these keys, in order.

    PostgreSQL reorders the keys of a mark.
    """
    lists = {
        name: [part["name"] for part in columns[name]["list"]]
        for name in MARK_LISTS
        if name in columns
    }

    def shaped(row: Row) -> Row:
        kept = {name: row.get(name) for name in columns}
        for name, parts in lists.items():
            kept[name] = [{part: mark[part] for part in parts} for mark in row[name]]
        return kept

    return shaped


def _shared(kind: Kind, has_candidates: bool) -> Columns:
    columns: Columns = {"id": _TEXT, "text": _TEXT}
    if kind is RETRIEVAL:
        columns["topic"] = _TEXT
    if has_candidates:
        columns["candidate"] = _SPAN
    columns["label"] = _TEXT
    if kind.marks_field:
        mark = {"target": _TEXT, "target_span": _SPAN} if kind.has_targets else {}
        mark |= {kind.span_field: _TEXT, f"{kind.span_field}_span": _SPAN, "polarity": _NUMBER}
        columns[kind.marks_field] = {"list": features(mark)}
    if VOID in kind.labels:
        columns["reason"] = _TEXT
    return columns
