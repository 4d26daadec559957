"""DimABSA (SemEval-2026 task 3): tuples of strings, with valence and arousal."""

from collections.abc import Iterable, Iterator

from annotation.formats.files import json_objects, shaped, string
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import triples_only
from annotation.formats.published import NULL, lose_nested, others, unless_null
from annotation.formats.sample import Sample
from annotation.kinds import Kind, Row
from baobian.errors import InputError, gettext_noop
from baobian.writing import jsonl_chunks
from corpus.formats import Source

# The richest first. The last is subtask 1's, which has no opinion.
_LISTS = ("Quadruplet", "Triplet", "Aspect_VA")
_STRINGS = {"Aspect": "target", "Category": "category", "Opinion": "phrase"}
_NUMBERS = ("valence", "arousal")


def recognizes(sample: Sample) -> bool:
    """A test file has only `ID` and `Text`, and for subtask 1 `Aspect`."""
    keys = {key for record in sample.records for key in record}
    return not keys.isdisjoint(_LISTS) or keys - {"Aspect"} == {"ID", "Text"}


def suits(kind: Kind) -> bool:
    return set(_NUMBERS) <= {field.name for field in kind.mark_fields if field.type == "number"}


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, record in json_objects(source):
        with shaped(source, line):
            given = [name for name in _LISTS if record.get(name) is not None]
            given.sort(key=lambda name: not record[name])
            row: Row = {"strings": True}
            if given:
                row["triples"] = list(map(_mark, _listed(record[given[0]])))
            key, text = string(record.get("ID")), string(record.get("Text"))
            if not (key or "Text" in record):
                raise InputError(gettext_noop("This record has no text."))
            columns = others(record, "ID", "Text", *given[:1])
            entry = LabelRecord(source.name, line, key, text, row, columns)
            lose_nested(entry, others(columns, *_LISTS), options)
        yield entry


def _listed(tuples: object) -> list[Row]:
    if not isinstance(tuples, list):
        raise TypeError(repr(tuples))
    return tuples


def _mark(given: Row) -> Row:
    mark: Row = {key: unless_null(given[name]) for name, key in _STRINGS.items() if name in given}
    try:
        mark |= zip(_NUMBERS, map(float, given["VA"].split("#")), strict=True)
    except (ValueError, AttributeError):
        message = gettext_noop("“VA” must be valence#arousal, such as 6.75#6.00, not “%(value)s”.")
        raise InputError(message, value=given["VA"]) from None
    return others(given, "VA", *_STRINGS) | mark


def write(rows: Iterable[Row], writing: Writing, *, categories: bool = True) -> Iterator[bytes]:
    names = dict(_STRINGS)
    if writing.kind and not (categories and "category" in writing.kind.mark_keys):
        del names["Category"]
    listed = "Quadruplet" if "Category" in names else "Triplet"

    def records() -> Iterator[Row]:
        for row, marks in triples_only(rows, writing, implicit=True):
            record = {"ID": row["id"], "Text": row["text"]}
            if not writing.kind:
                yield record
            elif any(mark.get(name) is None for mark in marks for name in _NUMBERS):
                writing.tally.add("no_va", row["id"])
            else:
                yield record | {listed: [_tuple(row, mark, names, writing) for mark in marks]}

    return jsonl_chunks(records())


def _tuple(row: Row, mark: Row, names: dict[str, str], writing: Writing) -> Row:
    numbers = [mark[name] for name in _NUMBERS]
    writing.tally.add("rounded", row["id"], sum(abs(round(n, 2) - n) > 1e-9 for n in numbers))
    strings = {name: NULL if mark.get(key) is None else mark[key] for name, key in names.items()}
    return strings | {"VA": "#".join(f"{number:.2f}" for number in numbers)}
