"""A release's columns, and their types as Hugging Face `datasets` reads them from a README.

Without them it would guess types from the first rows, where a target may be null or a list empty.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from annotation.formats.planning import SOURCE_KEYS
from annotation.kinds import RETRIEVAL, Kind, Row
from annotation.kinds.answers import VOID
from annotation.kinds.fields import CHOICE, CHOICES, NUMBER, Field

Columns = dict[str, dict[str, Any]]
_TEXT, _NUMBER, _SPAN = {"dtype": "string"}, {"dtype": "int64"}, {"list": "int64"}
MODEL_KEYS = ("name", *SOURCE_KEYS)


def subject_key(kind: Kind) -> str:
    """One id has a row for each topic or candidate word that it was paired with."""
    return "topic" if kind.name == RETRIEVAL.name else "candidate"


def row_key(kind: Kind, row: Mapping[str, Any]) -> Hashable:
    if subject := row.get(subject_key(kind)):
        return row["id"], str(subject)
    key: str = row["id"]
    return key


def gold_columns(kind: Kind, has_candidates: bool, has_models: bool = False) -> Columns:
    more = dict.fromkeys(("basis", "document", "domain", "medium", "split"), _TEXT)
    return _shared(kind, has_candidates) | more | _model_columns(has_models)


def judgment_columns(kind: Kind, has_candidates: bool, has_models: bool = False) -> Columns:
    more = {"annotator": _TEXT, "seat": _NUMBER, "suggested": {"dtype": "bool"}}
    return _shared(kind, has_candidates) | more | _model_columns(has_models)


def _model_columns(has_models: bool) -> Columns:
    vote = {"struct": features(dict.fromkeys(MODEL_KEYS, _TEXT))}
    return {"model_vote": vote} if has_models else {}


def features(columns: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{"name": name, **type_} for name, type_ in columns.items()]


def shaper(kind: Kind, columns: Columns) -> Callable[[Row], Row]:
    """Returns a function that gives a row exactly these keys, in order.

    PostgreSQL reorders keys, and an answer lacks the fields that were added after it.
    """

    def shaped(row: Row) -> Row:
        whole = row | kind.dump(kind.load(row))
        if vote := row.get("model_vote"):
            whole["model_vote"] = {key: vote.get(key) for key in MODEL_KEYS}
        return {name: whole.get(name) for name in columns}

    return shaped


def _shared(kind: Kind, has_candidates: bool) -> Columns:
    columns: Columns = dict.fromkeys(("id", "text", *kind.context), _TEXT)
    if kind.name == RETRIEVAL.name:
        columns["topic"] = _TEXT
    if has_candidates:
        columns["candidate"] = _SPAN
    if kind.labels:
        columns["label"] = _TEXT
    if kind.marks_field:
        columns[kind.marks_field] = {"list": features(_mark_columns(kind))}
    columns |= {field.name: _type_of(field) for field in kind.fields}
    if VOID in kind.labels:
        columns["reason"] = _TEXT
    return columns


def _mark_columns(kind: Kind) -> Columns:
    columns: Columns = {}
    target = ["target"] if kind.has_targets else []
    for name in (*target, kind.span_field, *(span.name for span in kind.further_spans)):
        columns |= {name: _TEXT, f"{name}_span": _SPAN}
    return (
        columns | {"polarity": _NUMBER} | {each.name: _type_of(each) for each in kind.mark_fields}
    )


def _type_of(field: Field) -> dict[str, Any]:
    if field.type == NUMBER:
        return {"dtype": "float64"}
    option = _NUMBER if isinstance(field.options[0].name, int) else _TEXT
    if field.type == CHOICE:
        return option
    if field.type == CHOICES:
        return {"list": option["dtype"]}
    return {"struct": features({str(row.name): option for row in field.rows})}
