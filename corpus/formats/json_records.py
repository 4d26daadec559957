"""JSON Lines, and JSON files that hold an array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import orjson

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.columns import Columns, Records, peek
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
    return _read_objects(pieces, state)


def read_json(source: Source, state: ReadState) -> Records:
    return _read_objects(_unwrapped(state.open(source).read(), state), state)


def _unwrapped(text: str, state: ReadState) -> Iterator[tuple[int, str]]:
    """Sites' APIs wrap their rows in an object. Such rows get numbers in place of lines."""
    if text.startswith("{", _skip_space(text, 0)):
        with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
            wrapper = parse_json(text)
            if rows := _rows_of_columns(wrapper, state.columns):
                return enumerate([orjson.dumps(row).decode() for row in rows], 1)
            if len(paths := _paths_to_rows(wrapper, state.columns)) == 1:
                for key in paths[0]:
                    state.leave_out_keys((other for other in wrapper if other != key), 1)
                    wrapper = wrapper[key]
                return enumerate([orjson.dumps(row).decode() for row in wrapper], 1)
    return json_values(text)


def _rows_of_columns(table: dict[str, Any], columns: Columns) -> list[dict[str, Any]]:
    """As pandas writes by default: each column is an object, with the rows' index as its keys."""
    index: Any = next(iter(table.values()), {})
    if not all(type(cells) is dict and cells.keys() == index.keys() for cells in table.values()):
        return []
    keys = list(index)
    rows = [{name: cells[key] for name, cells in table.items()} for key in keys]
    # Rows under their ids have the same shape, but the columns' names are then the inner keys.
    if not rows or _is_row(index, columns) or _paths_to_rows(table, columns):
        return []
    if keys == list(map(str, range(len(keys)))):
        return rows
    return [{"index": key} | row for key, row in zip(keys, rows, strict=True)]


def _paths_to_rows(value: object, columns: Columns, depth: int = 3) -> list[list[str]]:
    if isinstance(value, list):
        return [[]] if value and _is_row(value[0], columns) else []
    if not isinstance(value, dict) or not depth or _is_row(value, columns):
        return []
    return [
        [key, *path]
        for key, inner in value.items()
        for path in _paths_to_rows(inner, columns, depth - 1)
    ]


def _is_row(value: object, columns: Columns) -> bool:
    """A wrapper may have a `message`, or a list named `comments`, and still not be a row."""
    return isinstance(value, dict) and any(
        columns.role_of(key) in columns.required
        and key != "message"
        and not isinstance(cell, dict | list)
        for key, cell in value.items()
    )


def _read_objects(pieces: Iterable[tuple[int, str]], state: ReadState) -> Records:
    columns = state.columns
    top, objects = peek(_objects(pieces, state))
    if not state.options.exact_names:
        columns.survey(record.items() for _, record in top)
    # A row that has only keys of the rows with a text is one whose text is empty.
    usual = {key for _, record in top if columns.has_required(record) for key in record}
    may_lack_text = list(columns.required) == ["text"]
    # Rows mostly share their keys, so each set of keys is named once. None: no change needed.
    renamed: dict[tuple[str, ...], list[str] | None] = {}
    for line, record in objects:
        keys = tuple(record)
        try:
            names = renamed[keys]
        except KeyError:
            if len(renamed) > _MAX_CACHED_KEY_SETS:
                renamed.clear()
            is_empty = may_lack_text and usual.issuperset(keys) and not columns.has_required(keys)
            extra = [columns.chosen.get("text", "text")] if is_empty else []
            with located(line=line):
                found = columns.name([*keys, *extra])[: len(keys)]
            names = renamed[keys] = None if tuple(found) == keys else found
        yield line, dict(zip(names, record.values(), strict=True)) if names else record


def _objects(pieces: Iterable[tuple[int, str]], state: ReadState) -> Records:
    columns = state.columns
    for line, piece in pieces:
        try:
            record = parse_json(piece, line)
        except orjson.JSONDecodeError as error:
            if piece.isspace():
                continue
            raise _invalid(piece, error.pos, line) from None
        if type(record) is not dict:
            raise InputError(
                gettext_noop('Each row must be a JSON object, such as {"id": "1", "text": "…"}.'),
                line=line,
            )
        if type(record.get("data")) is dict and not any(
            columns.role_of(key) in columns.required for key in record.keys() - {"data", "id"}
        ):
            # Label Studio keeps the user's own row under `data`.
            task, record = record, record.pop("data")
            if "id" in task and not any(columns.role_of(key) == "id" for key in record):
                record = {"id": task.pop("id"), **record}
            state.leave_out_keys(task, line)
        if record:
            yield line, record


def parse_json(text: str, line: int | None = None) -> Any:
    """Refuse a key with two values, of which orjson would keep the last."""
    value = orjson.loads(text)
    colons = text.count(":")
    if type(value) is dict and colons > len(value):
        # A lost key takes its colon with it, so only then is the slow decoder needed.
        with suppress(orjson.JSONEncodeError, RecursionError):
            if orjson.dumps(value).count(b":") != colons:
                with located(line=line):
                    json.loads(text, object_pairs_hook=_without_repeats)
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if record.setdefault(key, value) != value:
            message = gettext_noop("The key “%(key)s” is given twice. Keep one of its values.")
            raise InputError(message, key=key)
    return record


def json_values(text: str) -> Iterator[tuple[int, str]]:
    """The line and source of each value in an array, or in a series of values.

    orjson gives no positions, so the standard decoder finds where each value ends. In a file of
    one line, as Label Studio writes, the values get numbers in place of lines.
    """
    skip_value = json.JSONDecoder(parse_int=str).raw_decode
    position = _skip_space(text, 0)
    in_array = text.startswith("[", position)
    position = _skip_space(text, position + in_array)
    line, counted, has_one_line = 1, 0, text.find("\n") in (-1, len(text) - 1)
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
        line += has_one_line
        position = _skip_space(text, end)
        if text.startswith(",", position):
            position = _skip_space(text, position + 1)
    if in_array and text[position + 1 :].strip():
        raise _invalid(text, position, 1 if has_one_line else line)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _invalid(text: str, position: int, line: int) -> InputError:
    return InputError(
        gettext_noop("The JSON is not valid near “%(near)s”. Correct the row or remove it."),
        near=" ".join(text[max(0, position - _QUOTED) : position + _QUOTED].split()),
        line=line,
    )
