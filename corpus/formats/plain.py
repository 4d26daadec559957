"""Plain text: a document on each line, or in each file."""

import re
from itertools import islice
from pathlib import PurePath
from typing import Any

from baobian.errors import InputError, gettext_noop
from corpus.formats.columns import Records
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_TITLE_LINES
from corpus.formats.options import ReadState
from corpus.formats.source import Source
from corpus.formats.tables import read_separated

_COAE_ID = re.compile(r"([DEF])\d{5}", re.IGNORECASE)
_COAE_DOMAINS = {"D": "digital", "E": "entertainment", "F": "finance"}
# As COAE2013 has it: an id, the text, and perhaps a code.
_ID_AND_TEXT = re.compile(r"([^\t]+)\t([^\t]*)(?:\t(-?\d+))?\s*")
_ID = re.compile(r"(?=\D*\d)\w[\w./-]*", re.ASCII)
_ASTE_LABELS = re.compile(r"####\[(\(\[.*)?\]\s*$")


def read_plain(source: Source, state: ReadState) -> Records:
    stream = state.open(source)
    top = list(islice(filter(str.strip, stream), MAX_TITLE_LINES))
    stream.seek(0)
    if top and all(map(_ASTE_LABELS.search, top)):
        raise InputError(
            gettext_noop("These lines end in ASTE labels. Import the file as labelled data.")
        )
    if _is_table(top, state):
        # Excel saves its "Unicode text" and "tab-delimited" tables as .txt.
        yield from read_separated(stream, state, "\t,;|")
    elif _start_with_ids(top):
        for number, line in enumerate(stream, 1):
            yield number, _with_id(line, state)
    elif _are_cells(top) and not state.options.unit:
        # Labels beside texts, or an answer key: someone must say which column is the text.
        yield from read_separated(stream, state, "\t")
    else:
        for number, line in enumerate(stream, 1):
            yield number, {"text": line.rstrip()}


def read_whole(source: Source, state: ReadState) -> Records:
    """Nothing is trimmed from the start or changed, so offsets made in the file still hold."""
    text = state.open(source).read(MAX_DOCUMENT_CHARACTERS + 1) if source.data else ""
    is_too_long = len(text) > MAX_DOCUMENT_CHARACTERS
    yield 1, {**named_after(source.name), "text": text if is_too_long else text.rstrip()}


def named_after(path: str) -> dict[str, Any]:
    """The id of a file's one document, and the domain that a COAE id implies."""
    stem = PurePath(path).stem
    coae = _COAE_ID.fullmatch(stem)
    return {"id": stem, "domain": _COAE_DOMAINS[coae[1].upper()] if coae else ""}


def has_coae_name(path: str) -> bool:
    return bool(named_after(path)["domain"])


def starts_with_header(source: Source, state: ReadState) -> bool:
    """Whether one of many .txt files is a table, and not a document."""
    return b"\t" in source.data[:200] and _is_header(state.open(source).readline(), "\t", state)


def _is_table(top: list[str], state: ReadState) -> bool:
    options = state.options
    if options.text_column or options.separator:
        return True
    if any(_is_header(line, "\t", state) for line in top):
        return True
    # A sentence may start with 内容 and a comma, so the next lines must have as many cells.
    for at, line in enumerate(top[:3] if not options.unit else ()):
        for separator in ",;|":
            gaps = [each.count(separator) >= line.count(separator) for each in top[at + 1 :]]
            if _is_header(line, separator, state) and sum(gaps) > len(gaps) / 2:
                return True
    return False


def _is_header(line: str, separator: str, state: ReadState) -> bool:
    roles = {state.columns.role_of(cell.strip('"\r\n')) for cell in line.split(separator)}
    return separator in line and roles.issuperset(state.columns.required)


def _start_with_ids(lines: list[str]) -> bool:
    """Plain numbers that repeat are labels."""
    ids = [match[1] for match in map(_ID_AND_TEXT.fullmatch, lines) if match]
    numbers = list(filter(str.isdecimal, ids))
    is_id_like = len(ids) == len(lines) > 0 and all(map(_ID.fullmatch, ids))
    return is_id_like and len(set(numbers)) == len(numbers)


def _are_cells(lines: list[str]) -> bool:
    return len(lines) > 1 and all("\t" in line.strip() for line in lines)


def _with_id(line: str, state: ReadState) -> dict[str, Any]:
    if not (match := _ID_AND_TEXT.fullmatch(line)):
        return {"text": line.rstrip()}
    cells = {"id": match[1], "text": match[2].rstrip()} | ({"code": match[3]} if match[3] else {})
    return dict(zip(state.columns.name(list(cells)), cells.values(), strict=True))
