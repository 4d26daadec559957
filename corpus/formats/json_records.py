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
            wrapper = orjson.loads(text)
            if len(paths := _paths_to_rows(wrapper, state.columns)) == 1:
                for key in paths[0]:
                    state.leave_out_keys((other for other in wrapper if other != key), 1)
                    wrapper = wrapper[key]
                return enumerate([orjson.dumps(row).decode() for row in wrapper], 1)
    return json_values(text)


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
