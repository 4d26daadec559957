"""Triples with a category: the Zhijiang Cup's two tables, and PyABSA's ACOS rows."""

import re
from collections.abc import Iterable, Iterator, Sequence

from annotation.formats.files import json_objects, shaped, string
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import POLARITY_NAMES
from annotation.formats.marks import spans_of, triples_only
from annotation.formats.offsets import whole
from annotation.formats.published import (
    NULL,
    data_files,
    lose_keys,
    lose_nested,
    others,
    table_chunks,
    two_files,
    unless_null,
)
from annotation.formats.sample import Sample, table_rows
from annotation.kinds import Kind, Row
from baobian.errors import InputError, gettext_noop
from baobian.writing import jsonl_chunks
from corpus.formats import TABLE_SUFFIXES, Source

_ACOS = {"aspect": "target", "opinion": "phrase", "category": "category"}
_TERMS = {
    "target": ("AspectTerms", "A_start", "A_end"),
    "phrase": ("OpinionTerms", "O_start", "O_end"),
}
_HEADER = ("id", *_TERMS["target"], *_TERMS["phrase"], "Categories", "Polarities")
_POLARITIES = {1: "正面", -1: "负面", 0: "中性"}
_ABSENT = "_"
_RUN_HEADER = "id,AspectTerms,OpinionTerms,Categories,Polarities"
_RUN_LINE = re.compile(r"(?:[^,\n]*,){4}(?:正面|负面|中性|_)\r?$", re.MULTILINE)


def suits(kind: Kind) -> bool:
    return any(field.name == "category" and field.type == "choice" for field in kind.mark_fields)


def is_acos(sample: Sample) -> bool:
    lists = (record.get("labels") for record in sample.records)
    marks = (mark for each in lists if isinstance(each, list) for mark in each)
    return any(isinstance(mark, dict) and "aspect" in mark for mark in marks)


def read_acos(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, record in json_objects(source):
        with shaped(source, line):
            row: Row = {"strings": True}
            if (marks := record.get("labels")) is not None:
                row["triples"] = [_acos_mark(mark, options) for mark in marks]
            key, text = string(record.get("id")), string(record["text"])
            columns = others(record, "id", "text", "labels")
            entry = LabelRecord(source.name, line, key, text, row, columns)
            lose_nested(entry, columns, options)
        yield entry


def _acos_mark(given: Row, options: ReadOptions) -> Row:
    mark = {key: unless_null(given.get(name)) for name, key in _ACOS.items()}
    return others(given, "polarity", *_ACOS) | mark | options.names.coded(given["polarity"])


def write_acos(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def label(mark: Row) -> Row:
        strings = {name: mark.get(key) for name, key in _ACOS.items()}
        written = {name: NULL if value is None else value for name, value in strings.items()}
        return written | {"polarity": POLARITY_NAMES[mark["polarity"]]}

    marked = triples_only(rows, writing, implicit=True)
    return jsonl_chunks({"text": row["text"], "labels": [*map(label, m)]} for row, m in marked)


def is_zhijiang(sample: Sample) -> bool:
    return sample.has_columns("AspectTerms", "OpinionTerms", "Polarities")


def with_header(source: Source) -> Source | None:
    """The cup's runs have no header: an id, target, phrase, category and polarity on each line."""
    text = source.open().read()
    if not _RUN_LINE.match(text):
        return None
    return Source(source.name, f"{_RUN_HEADER}\n{text}".encode(), "utf-8")


def read_zhijiang(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    """Train_labels goes with Train_reviews, since Test_reviews uses the same ids."""
    files = data_files(source, options, _is_table)
    tables = [each for each in files if is_zhijiang(Sample(each))]
    texts = {each.name.lower(): _reviews(each) for each in files if each not in tables}
    for table in tables:
        name = "reviews".join(table.name.lower().rsplit("labels", 1))
        if name not in texts and len(texts) == len(tables) == 1:
            [name] = texts
        if texts and name not in texts:
            message = gettext_noop("Name the files like Train_reviews.csv and Train_labels.csv.")
            raise InputError(message, file=table.name)
        reviews = texts.setdefault(name, []) if texts else []
        reviews[:] = _with_labels(reviews, table, options)
        if not texts:
            yield from reviews
    for reviews in texts.values():
        yield from reviews


def _id(cells: dict[str, str]) -> str:
    return cells.get("id", "").strip().removesuffix(".0")


def _is_table(sample: Sample) -> bool:
    return sample.suffix in TABLE_SUFFIXES and (sample.suffix != ".txt" or sample.has_columns("id"))


def _reviews(source: Source) -> list[LabelRecord]:
    entries = []
    for line, cells in table_rows(source):
        with shaped(source, line):
            key, text, columns = _id(cells), cells["text"], others(cells, "id", "text")
        entries.append(LabelRecord(source.name, line, key, text, {}, columns))
    return entries


def _with_labels(
    reviews: list[LabelRecord], table: Source, options: ReadOptions
) -> list[LabelRecord]:
    """A labelled review takes the place of its first label, where a wrong span would be."""
    entries: dict[str, LabelRecord] = {}
    for each in reviews:
        if entries.setdefault(each.id, each).text != each.text:
            message = gettext_noop("Two texts have the id “%(id)s”. Give each its own.")
            raise InputError(message, id=each.id, file=each.file, line=each.line)
    for line, cells in table_rows(table, _HEADER[1:]):
        with shaped(table, line):
            text = cells.get("text", "")
            key = _id(cells)
            if not (key or text):
                raise InputError(
                    gettext_noop("This row has no “id” and no “text”. Give it either.")
                )
            if reviews and not text and key not in entries:
                raise InputError(gettext_noop("No review has the id “%(id)s”."), id=key)
            entry = entries.get(key or text) or LabelRecord("", 0, key, text, {})
            if not entry.row:
                entry = entry._replace(file=table.name, line=line, row={"triples": []})
                entries[key or text] = entry
            entry.row["triples"] += _zhijiang_marks(entry, cells, options)
    return list(entries.values())


def _zhijiang_marks(entry: LabelRecord, cells: dict[str, str], options: ReadOptions) -> list[Row]:
    """A line with nothing but an id says that the review has no opinion."""
    filled = {name: cell for name, cell in cells.items() if unless_null(cell, _ABSENT)}
    mark: Row = {}
    for key, (term, *sides) in _TERMS.items():
        start = end = 0
        if any(side in filled for side in sides):
            with spans_of(entry, options):
                start, end = mark[f"{key}_span"] = [whole(cells.get(side, "")) for side in sides]
        if given := filled.get(term):
            mark[key] = given if len(given) == end - start else given.strip()
    if "Categories" in filled:
        mark["category"] = filled["Categories"].strip()
    if "Polarities" in filled:
        mark |= options.names.coded(filled["Polarities"])
    rest = others(filled, "text", *_HEADER)
    lose_keys(entry, {} if mark else rest)
    return [rest | mark] if mark else []


def write_zhijiang(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def reviews(rows: Iterable[Row]) -> Iterator[bytes]:
        return table_chunks(("id", "Reviews"), ((r["id"], r["text"]) for r in rows), writing)

    def labels(rows: Iterable[Row]) -> Iterator[bytes]:
        lines = (_line(row["id"], mark) for row in rows for mark in row.get("triples") or [{}])
        return table_chunks(_HEADER, lines, writing)

    kept = (row for row, _ in triples_only(rows, writing, implicit=True))
    return two_files(kept, {"Train_reviews.csv": reviews, "Train_labels.csv": labels})


def _line(key: str, mark: Row) -> Sequence[object]:
    cells: list[object] = [key]
    for name in _TERMS:
        cells += [mark.get(name) or _ABSENT, *(mark.get(f"{name}_span") or "  ")]
    category = _ABSENT if mark.get("category") is None else mark["category"]
    return *cells, category, _POLARITIES[mark["polarity"]] if mark else _ABSENT
