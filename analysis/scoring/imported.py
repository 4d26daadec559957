"""Runs and gold that only the importer can read: other tools' formats, and gold with a scheme."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from analysis.scoring.claims import OPINION_LABELS, Row
from analysis.scoring.lines import Record
from analysis.scoring.records import only_file
from analysis.scoring.tracks import TrackType
from annotation.formats import Format, asap, quadruples
from annotation.formats.inference import USUAL_MARK_FIELDS, USUAL_SPANS, usual_fields
from annotation.formats.interface import ABOUT_KEYS, LOST, LabelRecord
from annotation.formats.reading import LabelFile, read_file
from annotation.formats.registry import FORMATS, LABEL_SUFFIXES, format_of
from annotation.formats.sample import Sample
from annotation.kinds import KINDS, TRIPLE, WORD, Kind
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source, unpack

# Scoring has its own readers for these, which are quicker and keep ranks.
_NATIVE = ("jsonl", "coae")
_FILES_SAMPLED = 10
_AS_WORD = {"phrase": "word", "phrase_span": "word_span"}
_USUAL_KEYS = frozenset({*TRIPLE.mark_keys, *WORD.mark_keys, "confidence"})
_FLAT_KEYS = USUAL_MARK_FIELDS | USUAL_SPANS


def other_format(source: Source) -> Format | None:
    """A file that cannot be recognized is left for a reader to refuse."""
    with suppress(InputError):
        files = (each for each in unpack(source) if each.suffix in (*LABEL_SUFFIXES, ".ann"))
        for file in islice(files, _FILES_SAMPLED):
            found = FORMATS["brat"] if file.suffix == ".ann" else format_of(file)
            if found.name not in _NATIVE:
                return found
    return None


def with_header(source: Source, track: TrackType) -> Source | None:
    """A run that is known by its layout alone, with the line of names that it lacks."""
    with suppress(InputError):
        if quadruples.suits(track.row_kind) and (file := only_file(source)).suffix == ".csv":
            return quadruples.with_header(file)
    return None


def shows_scheme(kind: Kind, row: Row, *, is_first: bool) -> bool:
    """Whether a row of the gold holds more than its kind does."""
    if is_first and any(
        name in usual_fields(kind) or _is_grid(value)
        for name, value in row.items()
        if name not in ABOUT_KEYS
    ):
        return True
    if type(marks := row.get(kind.marks_field or "")) is not list:
        return bool(kind.marks_field) and not _FLAT_KEYS.isdisjoint(row)
    for mark in marks:
        if type(mark) is dict and not (
            _USUAL_KEYS.issuperset(mark) and (mark.get(kind.span_field) or not kind.has_targets)
        ):
            return True
    return False


def read_with_scheme(
    source: Source, name: str, fields: Collection[str], *, own_labels: bool = False
) -> LabelFile:
    """The track `sentence` also takes gold in a format of triples."""
    found = other_format(source)
    kind = TRIPLE if found and name == "sentence" and name not in found.kinds else KINDS[name]
    return read_file(
        source,
        kind,
        fields=fields,
        own_labels=own_labels,
        guess_fields=True,
        wants_predictions=True,
    )


def read_under(source: Source, track: TrackType, lists_texts: bool) -> Iterator[Record]:
    """In a format that `lists_texts`, one with no answer is omitted from the run, and no error."""
    kind = track.row_kind
    format = "asap" if asap.has_rows_of(Sample(source), kind) else ""
    file = read_file(source, kind, infer=False, format=format, wants_predictions=True)
    for (_, line, row), record in zip(rows_of(file), file.records, strict=True):
        if is_answer(track, record) or not lists_texts:
            yield line, row


def is_answer(track: TrackType, record: LabelRecord) -> bool:
    """Some corpora say that a sentence has an opinion, and leave it unmarked."""
    is_unmarked = record.row.get("label") in OPINION_LABELS and "triples" not in record.row
    return record.is_labelled and not (track.has_marks and is_unmarked)


def rows_of(file: LabelFile) -> Iterator[tuple[str, int, dict[str, Any] | InputError]]:
    """Each with its file and line. They are not cleaned, since DimABSA counts repeated marks."""
    has_ids = any(record.id for record in file.records)
    for number, record in enumerate(file.records, 1):
        row = {"id": record.id if has_ids else str(number), "text": record.text, **record.row}
        if lost := row.get(LOST):
            message = gettext_noop("Part of this row's answer cannot be read: “%(what)s”.")
            yield record.file, record.line, InputError(message, what=lost[0][1] or lost[0][0])
            continue
        if "triples" in row:
            marks = [mark for mark in row.pop("triples") if not mark.get("ignored")]
            if file.kind.name == WORD.name:
                row["words"] = [{_AS_WORD.get(key, key): m[key] for key in m} for m in marks]
            else:
                row["triples"] = marks
        yield record.file, record.line, row


def _is_grid(value: object) -> bool:
    return type(value) is dict or (type(value) is str and value.startswith('{"'))
