"""JSON Lines, and JSON files that hold an array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.columns import Columns, Records
from corpus.formats.options import ReadState
from corpus.formats.source import Source

_SPACE = re.compile(r"\s*")
_MAX_CACHED_KEY_SETS = 1000
_PEEK = 1000
_QUOTED = 20


def read_json_lines(source: Source, state: ReadState) -> Records:
    """An array is taken too: it is often saved under the wrong suffix."""
    stream = state.open(source)
    is_array = stream.read(_PEEK).lstrip().startswith("[")
    stream.seek(0)
    pieces = json_values(stream.read()) if is_array else enumerate(stream, 1)
    return _read_objects(pieces, state.columns)


def read_json(source: Source, state: ReadState) -> Records:
    return _read_objects(_unwrapped(state.open(source).read(), state.columns), state.columns)


def _unwrapped(text: str, columns: Columns) -> Iterator[tuple[int, str]]:
    """Sites' APIs wrap their rows in an object. Such rows get numbers in place of lines."""
    if text.startswith("{", _skip_space(text, 0)):
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            if len(lists := _row_lists(orjson.loads(text), columns)) == 1:
                return enumerate([orjson.dumps(row).decode() for row in lists[0]], 1)
    return json_values(text)


def _row_lists(value: object, columns: Columns, depth: int = 3) -> list[list[Any]]:
    if isinstance(value, list):
        return [value] if value and _is_row(value[0], columns) else []
    if not isinstance(value, dict) or not depth or _is_row(value, columns):
        return []
    return [rows for inner in value.values() for rows in _row_lists(inner, columns, depth - 1)]


def _is_row(value: object, columns: Columns) -> bool:
    """A wrapper may have a `message`, or a list named `comments`, and still not be a row."""
    return isinstance(value, dict) and any(
        columns.role_of(key) in columns.required
        and key != "message"
        and not isinstance(cell, dict | list)
        for key, cell in value.items()
    )


def _read_objects(pieces: Iterable[tuple[int, str]], columns: Columns) -> Records:
    # Rows mostly share their keys, so each set of keys is named once. None: no change needed.
    renamed: dict[tuple[str, ...], list[str] | None] = {}
    for line, piece in pieces:
        try:
            record: Any = orjson.loads(piece)
        except orjson.JSONDecodeError as error:
            if piece.isspace():
                continue
            raise _invalid(piece, error.pos, line) from None
        if type(record) is not dict:
            raise InputError(
                gettext_noop('Each row must be a JSON object, such as {"id": "1", "text": "…"}.'),
                line=line,
            )
        if not record:
            continue
        if type(record.get("data")) is dict and not any(
            columns.role_of(key) in columns.required for key in record.keys() - {"data", "id"}
        ):
            record = _task_input(record, columns)
        keys = tuple(record)
        try:
            names = renamed[keys]
        except KeyError:
            if len(renamed) > _MAX_CACHED_KEY_SETS:
                renamed.clear()
            with located(line=line):
                found = columns.name(keys)
            names = renamed[keys] = None if tuple(found) == keys else found
        yield line, dict(zip(names, record.values(), strict=True)) if names else record


def _task_input(task: dict[str, Any], columns: Columns) -> dict[str, Any]:
    """Label Studio keeps the user's own row under `data`."""
    row: dict[str, Any] = task["data"]
    has_id = any(columns.role_of(key) == "id" for key in row)
    return row if has_id or "id" not in task else {"id": task["id"], **row}


def json_values(text: str) -> Iterator[tuple[int, str]]:
    """The line and source of each value in an array, or in a series of values.

    orjson gives no positions, so the standard decoder finds where each value ends.
    """
    skip_value = json.JSONDecoder(parse_int=str).raw_decode
    position = _skip_space(text, 0)
    in_array = text.startswith("[", position)
    position = _skip_space(text, position + in_array)
    line, counted = 1, 0
    while True:
        line += text.count("\n", counted, position)
        counted = position
        if text.startswith("]", position) if in_array else position == len(text):
            break
        try:
            end = skip_value(text, position)[1]
        except json.JSONDecodeError as error:
            raise _invalid(text, error.pos, error.lineno) from None
        except RecursionError:
            raise _invalid(text, position, line) from None
        yield line, text[position:end]
        position = _skip_space(text, end)
        if text.startswith(",", position):
            position = _skip_space(text, position + 1)
    if in_array and text[position + 1 :].strip():
        raise _invalid(text, position, line)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _invalid(text: str, position: int, line: int) -> InputError:
    return InputError(
        gettext_noop("The JSON is not valid near “%(near)s”. Correct the row or remove it."),
        near=" ".join(text[max(0, position - _QUOTED) : position + _QUOTED].split()),
        line=line,
    )
