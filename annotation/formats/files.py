"""Reading and writing the containers that several formats share."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

import orjson

from annotation.kinds import Row
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source
from corpus.formats.json_records import json_values, parse_json
from corpus.formats.limits import nul_error

if TYPE_CHECKING:
    from annotation.formats.interface import Writing

_LINES_PER_CHUNK = 500
_BREAKS = str.maketrans(dict.fromkeys("\t\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029", " "))


def filled_lines(source: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(source.open(), 1):
        if "\0" in line:
            with located(file=source.name):
                raise nul_error(number)
        if not line.isspace():
            yield number, line.rstrip("\r\n")


def json_objects(source: Source) -> Iterator[tuple[int, Row]]:
    """From JSON Lines or an array, with keys just as the tool wrote them."""
    with located(file=source.name):
        for line, piece in json_values(source.open().read()):
            with shaped(source, line):
                record = parse_json(piece, line)
                if record.keys():
                    yield line, record


@contextmanager
def shaped(source: Source, line: int) -> Iterator[None]:
    """Readers assume a record's shape, and this reports a record that has another shape."""
    with located(file=source.name, line=line):
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                gettext_noop("This record is not laid out as its format requires (%(cause)s)."),
                cause=f"{type(error).__name__}: {error}",
            ) from error


def string(value: object) -> str:
    """An id, name or text. Tools write whole numbers without quotation marks."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not (value is None or isinstance(value, str | int)):
        raise TypeError(repr(value))
    if "\0" in str(value):
        raise nul_error(0)
    return "" if value is None else str(value)


def on_one_line(row: Row, writing: "Writing") -> str:
    """The text keeps its length, so that spans stay valid."""
    text: str = row["text"]
    if not text.isprintable() and (flat := text.translate(_BREAKS)) != text:
        writing.tally.add("breaks", row["id"])
        return flat
    return text


def flatten(cell: object) -> str:
    return cell.translate(_BREAKS) if isinstance(cell, str) else str(cell)


def line_chunks(lines: Iterable[str]) -> Iterator[bytes]:
    rest = iter(lines)
    while batch := list(islice(rest, _LINES_PER_CHUNK)):
        yield ("\n".join(batch) + "\n").encode()


def array_chunks(records: Iterable[Any]) -> Iterator[bytes]:
    """One JSON array, a record on each line."""
    pieces, opening = map(orjson.dumps, records), b"[\n"
    while chunk := b",\n".join(islice(pieces, _LINES_PER_CHUNK)):
        yield opening + chunk
        opening = b",\n"
    yield b"[]\n" if opening == b"[\n" else b"\n]\n"


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)


def zip_chunks(files: Iterable[tuple[str, str | Iterable[bytes]]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            with archive.open(name, "w") as file:
                for chunk in [content.encode()] if isinstance(content, str) else content:
                    file.write(chunk)
                    yield b"".join(pipe.pieces)
                    pipe.pieces.clear()
    yield b"".join(pipe.pieces)
