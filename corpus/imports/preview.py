"""Preview how an import would read the start of a file."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from baobian.errors import InputError
from corpus.formats import DocumentRecord, Options, ReadState, Source, read_documents
from corpus.formats.options import DUPLICATE, PAGE_PARTS, PAGE_TEXT, LeftOut
from corpus.formats.rows import no_rows_error
from corpus.imports.filters import CHANGED, REPEATED, UNREAD, ImportFilters, changed_error
from corpus.text.splitting import sentence_id, split_text

MAX_READ = 1000
# An addition's new rows are often its last. SQLite takes 32,766 values in a query.
_MAX_COMPARED = 30_000
_MAX_CHARACTERS = 10_000_000
_SECONDS = 2
_DOCUMENTS_SHOWN = 8
_SENTENCES_SHOWN = 8
_PAGES_SHOWN = 3
_CHARACTERS_SHOWN = 300


class PreviewResult(NamedTuple):
    """`found` is plain JSON. After an error it holds what was found until then."""

    found: dict[str, Any]
    error: InputError | None


class Addition(NamedTuple):
    """Which of its corpus's imports it would be, and what finds the documents already there."""

    number: int
    repeats: Callable[[Sequence[DocumentRecord]], list[str | None]]


def id_prefix(number: int) -> str:
    """For the rows without ids in a corpus's later import. Plain numbers belong to its first."""
    return f"i{number}_"


def sentences_of(entry: DocumentRecord, split: str) -> list[tuple[str, int, int]]:
    """Each sentence's id, start and end. Sentences given in the file are not split again."""
    if entry.sentences and split != "none":
        return [(f"{entry.id}-{given.id}", given.start, given.end) for given in entry.sentences]
    spans = enumerate(split_text(entry.text, split), 1)
    return [(sentence_id(entry.id, number, split), start, end) for number, (start, end) in spans]


def preview(
    source: Source,
    split: str,
    options: Options,
    filters: ImportFilters,
    to: Addition | None = None,
    translate: Callable[[str], str] = str,
) -> PreviewResult:
    reading = ReadState.of_documents(options)
    reading.pages.outlines_wanted = _PAGES_SHOWN
    reading.translate = translate
    if to:
        reading.id_prefix = id_prefix(to.number)
    entries, is_whole, error = _read_start(source, reading, _MAX_COMPARED if to else MAX_READ)
    known = to.repeats(entries) if to else [None] * len(entries)
    reasons = [
        filters.reason_to_drop(entry.text) or repeat
        for entry, repeat in zip(entries, known, strict=True)
    ]
    if CHANGED in reasons:
        error = changed_error(entries[reasons.index(CHANGED)])
    pairs = list(zip(entries, reasons, strict=True))
    shown = [_describe(entry, split, reason) for entry, reason in pairs[:_DOCUMENTS_SHOWN]]
    further = chain(
        (each for each in reading.left_out if each.reason != PAGE_PARTS),
        (LeftOut(UNREAD, name, None, "", "") for name in reading.passed_over),
        (
            LeftOut(reason, entry.file, entry.line, entry.id, entry.text)
            for entry, reason in pairs[_DOCUMENTS_SHOWN:]
            if reason and reason != REPEATED
        ),
    )
    dropped = Counter(filter(None, reasons)) + Counter(each.reason for each in reading.left_out)
    found = {
        "encodings": sorted(reading.encodings),
        "separator": reading.separator or None,
        "quoting": reading.quoting or None,
        "files": reading.files,
        "columns": [{"name": name, "role": role} for name, role in reading.columns.seen.items()],
        "sheets": reading.sheets,
        "unit": reading.unit or None,
        # A passage of a web page may be a review that was missed.
        "read": len(entries) + dropped[DUPLICATE] + dropped[PAGE_TEXT],
        "pages": reading.pages.outlines,
        "whole": is_whole,
        "kept": reasons.count(None),
        "dropped": dict(dropped + Counter({UNREAD: len(reading.passed_over)})),
        "documents": shown,
        "left_out": [
            each._replace(text=each.text[:_CHARACTERS_SHOWN])._asdict()
            for each in islice(further, _DOCUMENTS_SHOWN)
        ],
    }
    return PreviewResult(found, error)


def _read_start(
    source: Source, reading: ReadState, most: int
) -> tuple[list[DocumentRecord], bool, InputError | None]:
    """The first documents, whether they are all, and the error that came after them."""
    entries: list[DocumentRecord] = []
    deadline, characters = time.monotonic() + _SECONDS, 0
    try:
        for entry in read_documents(source, reading):
            is_enough = characters > _MAX_CHARACTERS or time.monotonic() > deadline
            if len(entries) == most or (len(entries) >= _DOCUMENTS_SHOWN and is_enough):
                return entries, False, None
            entries.append(entry)
            characters += len(entry.text)
    except InputError as error:
        return entries, False, error
    return entries, True, None if entries else no_rows_error(source)


def _describe(entry: DocumentRecord, split: str, reason: str | None) -> dict[str, Any]:
    sentences = sentences_of(entry, split)
    return {
        "id": entry.id,
        "domain": entry.domain,
        "medium": entry.medium,
        "dropped": reason,
        "sentence_count": len(sentences),
        "sentences": [
            {"id": key, "text": entry.text[start : min(end, start + _CHARACTERS_SHOWN)]}
            for key, start, end in sentences[:_SENTENCES_SHOWN]
        ],
    }
