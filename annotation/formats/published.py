"""What the formats of published data sets share."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import orjson

from annotation.formats.files import string, zip_chunks
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.sample import Sample
from annotation.kinds import Row
from baobian.writing import csv_chunks, escape_formula
from corpus.formats import Source, unpack

NULL = "NULL"


def table_chunks(
    header: Sequence[str], lines: Iterable[Sequence[object]], writing: Writing
) -> Iterator[bytes]:
    """CSV whose first two cells are an id and a text."""

    def counted() -> Iterator[Sequence[object]]:
        for line in lines:
            if isinstance(line[1], str) and escape_formula(line[1]) != line[1]:
                writing.tally.add("formulas", str(line[0]))
            yield line

    return csv_chunks(header, counted())


def two_files(
    rows: Iterable[Row], writers: Mapping[str, Callable[[Iterable[Row]], Iterator[bytes]]]
) -> Iterator[bytes]:
    """A zip of two files that both need every row. The rows wait on disk for the second."""
    with tempfile.TemporaryFile() as spool:

        def first() -> Iterator[Row]:
            for row in rows:
                spool.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
                yield row

        def second() -> Iterator[Row]:
            spool.seek(0)
            yield from map(orjson.loads, spool)

        passes = zip(writers.items(), (first(), second()), strict=True)
        yield from zip_chunks((name, write(each)) for (name, write), each in passes)


def data_files(
    source: Source, options: ReadOptions, is_data: Callable[[Sample], bool]
) -> list[Source]:
    """A published folder has notes too, which are reported and not read."""
    files = []
    for file in unpack(source):
        if file is source or (file.data and is_data(Sample(file))):
            files.append(file)
        else:
            options.report.add("files", file.name)
    return files


def unless_null(value: object, null: str = NULL) -> str | None:
    text = string(value)
    return None if text.strip().upper() in ("", null) else text


def others(record: Mapping[str, object], *known: str) -> Row:
    """The keys that a reader has no use for. They are passed on, and so stored or reported."""
    return {key: value for key, value in record.items() if key not in known}


def lose_keys(
    entry: LabelRecord, given: Mapping[str, object], known: frozenset[str] = frozenset()
) -> None:
    """An empty value loses nothing."""
    for key, value in () if known.issuperset(given) else given.items():
        if key not in known and value not in (None, "", [], {}):
            entry.lose("unread", key)


def lose_nested(entry: LabelRecord, rest: Mapping[str, object], options: ReadOptions) -> None:
    """A plain value beside an answer is a column, but lists of lists or objects may be marks."""
    for key, value in rest.items():
        if isinstance(value, list | dict) and key not in (*options.fields, *options.kind.context):
            inner = value.values() if isinstance(value, dict) else value
            if any(isinstance(each, list | dict) and each for each in inner):
                entry.lose("unread", key)


def count_phrases(row: Row, marks: Iterable[Row], writing: Writing) -> None:
    """For formats whose marks have no phrase."""
    count = sum(bool(mark["phrase"]) for mark in marks)
    writing.tally.add("parts", row["id"], count, what="phrase")
