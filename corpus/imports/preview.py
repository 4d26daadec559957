"""Preview how an import would read the start of a file."""

import time
from collections import Counter
from typing import Any, NamedTuple

from baobian.errors import InputError
from corpus.formats import DocumentRecord, Options, ReadState, Source, read_documents
from corpus.formats.rows import no_rows_error
from corpus.imports.filters import UNREAD, ImportFilters
from corpus.text.splitting import sentence_id, split_text

MAX_READ = 1000
_SECONDS = 2
_DOCUMENTS_SHOWN = 8
_SENTENCES_SHOWN = 8
_CHARACTERS_SHOWN = 300


class PreviewResult(NamedTuple):
    """`found` is plain JSON. After an error it holds what was found until then."""

    found: dict[str, Any]
    error: InputError | None


def sentences_of(entry: DocumentRecord, split: str) -> list[tuple[str, int, int]]:
    """Each sentence's id, start and end. Sentences given in the file are not split again."""
    if entry.sentences and split != "none":
        return [(f"{entry.id}-{given.id}", given.start, given.end) for given in entry.sentences]
    spans = enumerate(split_text(entry.text, split), 1)
    return [(sentence_id(entry.id, number, split), start, end) for number, (start, end) in spans]


def preview(source: Source, split: str, options: Options, filters: ImportFilters) -> PreviewResult:
    reading = ReadState.of_documents(options)
    shown: list[dict[str, Any]] = []
    dropped: Counter[str] = Counter()
    read, is_whole, error = 0, False, None
    deadline = time.monotonic() + _SECONDS
    try:
        for read, entry in enumerate(read_documents(source, reading), 1):
            if reason := filters.reason_to_drop(entry.text):
                dropped[reason] += 1
            if read <= _DOCUMENTS_SHOWN:
                shown.append(_describe(entry, split, reason))
            if read == MAX_READ or (read >= _DOCUMENTS_SHOWN and time.monotonic() > deadline):
                break
        else:
            is_whole, error = True, None if read else no_rows_error(source)
    except InputError as input_error:
        error = input_error
    found = {
        "encodings": sorted(reading.encodings),
        "columns": [{"name": name, "role": role} for name, role in reading.columns.seen.items()],
        "sheets": reading.sheets,
        "unit": reading.unit or None,
        "read": read,
        "whole": is_whole,
        "kept": read - dropped.total(),
        "dropped": dict(dropped + Counter({UNREAD: len(reading.passed_over)})),
        "documents": shown,
    }
    return PreviewResult(found, error)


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
