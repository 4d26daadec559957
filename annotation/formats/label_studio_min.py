"""Reads Label Studio's JSON-MIN, and its CSV, which has the same keys.

A record has a task's data and one annotation's controls side by side. It has no relations, and a
choice about a region does not say which region.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from annotation.formats.files import json_objects, shaped, string
from annotation.formats.interface import LabelRecord, ReadOptions
from annotation.formats.label_studio import ANNOTATOR, ON_MARK, bare_record, with_result
from annotation.formats.marks import with_no_marks
from annotation.formats.published import lose_nested, others
from annotation.formats.sample import Sample, table_rows
from annotation.kinds import Kind, Row
from annotation.kinds.fields import as_number, is_blank
from corpus.formats import Source
from corpus.formats.columns import ROW_ROLES, Columns

_ABOUT = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_TYPES = ("labels", "choices", "taxonomy", "number", "rating")


def recognizes(sample: Sample) -> bool:
    return any(
        {"annotator", "annotation_id"} <= record.keys() or any(map(_are_regions, record.values()))
        for record in sample.records or sample.table[:1]
    )


def _are_regions(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" in first and bool({*first} & {"labels", "taxonomy"})


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    finder = Columns(ROW_ROLES, ())
    for line, record in json_objects(source) if Sample(source).records else _table(source):
        with shaped(source, line):
            named = (key for key in record if finder.role_of(key) == "label")
            label = options.label_column or next(named, "")
            given = {
                key: value
                for key, value in others(record, *_ABOUT).items()
                if key == label or _is_control(key, value, options)
            }
            entry = bare_record(source, line, others(record, *_ABOUT, *given), options)
            entry.row["annotator"] = string(record.get("annotator"))
            entry.row["seconds"] = as_number(record.get("lead_time"))
            lose_nested(entry, entry.columns, options)
            result = _result(entry, given, label, options) if entry.text.strip() else []
            entry = with_result(entry, result, options, is_whole=False)
            if (
                options.kind.marks_field
                and entry.text
                and not is_blank(record.get("annotation_id"))
            ):
                entry = with_no_marks(entry, options)
        yield entry


def _table(source: Source) -> Iterator[tuple[int, Row]]:
    for line, cells in table_rows(source):
        record: Row = {name: cell for name, cell in cells.items() if cell or name == "text"}
        for name, cell in cells.items():
            if name != "text" and cell.startswith(("[", "{")):
                with suppress(orjson.JSONDecodeError):
                    record[name] = orjson.loads(cell)
        yield line, record


def _is_control(key: str, value: object, options: ReadOptions) -> bool:
    kind, name = options.kind, key.removeprefix(ON_MARK).partition("--")[0]
    names = (*(field.name for field in kind.fields), *_of_marks(kind))
    if key in kind.context:
        return False
    if name in (*names, "reason", "note", ANNOTATOR) or "--" in key:
        return True
    return any(isinstance(each, dict) and {*each} & {*_TYPES} for each in _listed(value))


def _of_marks(kind: Kind) -> set[str]:
    return {field.name for field in kind.mark_fields} | {span.name for span in kind.spans}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if is_blank(value) else [value]


def _result(entry: LabelRecord, given: Row, label: str, options: ReadOptions) -> list[Row]:
    """As the full JSON would have it. A region is known only by its offsets."""
    result: list[Row] = []
    of_marks = _of_marks(options.kind) - {"label", *(field.name for field in options.kind.fields)}
    for key, listed in given.items():
        is_of_mark = key.startswith(ON_MARK) or key.partition("--")[0] in of_marks
        for each in _listed(listed):
            value = each if isinstance(each, dict) else {"choices": [each]}
            name = "label" if key == label and "start" not in value else key
            if key in ("note", ANNOTATOR):
                result.append({"from_name": key, "type": "textarea", "value": {"text": each}})
            elif is_of_mark and "start" not in value:
                entry.lose("unread", key)
            else:
                result.append({"from_name": name, "type": key, "value": value})
    places = [(part["value"].get("start"), part["value"].get("end")) for part in result]
    regions = Counter(
        at for at, part in zip(places, result, strict=True) if _are_regions([part["value"]])
    )
    return [
        part | ({"id": at} if regions[at] == 1 else {})
        for at, part in zip(places, result, strict=True)
    ]
