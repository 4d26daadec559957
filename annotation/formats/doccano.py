"""Reads doccano's JSON Lines, as versions 1.0 to 1.8 write them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from pathlib import PurePath
from typing import Any

from annotation.formats.controls import VALUE, Control, from_name, is_value, with_controls
from annotation.formats.files import json_objects, shaped, string
from annotation.formats.graphs import NamedSpan, Relation, with_graph
from annotation.formats.interface import CODE_POINTS, LabelRecord, ReadOptions
from annotation.formats.label_names import OPINIONS
from annotation.formats.marks import spans_of, with_no_marks
from annotation.formats.offsets import check_offsets, from_utf16, to_utf16, whole
from annotation.formats.published import lose_keys, lose_nested, others
from annotation.formats.sample import Sample
from annotation.kinds import Row
from annotation.kinds.answers import VOID, label_from_polarities
from annotation.kinds.fields import is_blank
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

# The labels of the whole text, where `label` holds spans.
SENTENCE_LABEL = "sentence_label"
# The label that followed from the marks when they were exported.
MARKS_LABEL = "label_of_marks"
# doccano keeps other keys as a text's metadata, and gives them back.
_METADATA = ("domain", "topic", "candidate", "reason", "annotator", "seat", "note")
_LISTS = ("label", "labels", SENTENCE_LABEL, "entities", "annotations", "relations")
_OWN_KEYS = ("id", *_LISTS, "cats", MARKS_LABEL, "Comments", "annotation_approver")
_BOOKKEEPING = ("id", "user", "prob", "manual", "created_at", "updated_at", "document", "example")
_SPAN_KEYS = frozenset({"label", "start_offset", "end_offset", "text", *_BOOKKEEPING})
_RELATION_KEYS = frozenset({"from_id", "to_id", "type", *_BOOKKEEPING})


def recognizes(sample: Sample) -> bool:
    def is_doccanos(record: Row) -> bool:
        label, old = record.get("label", record.get("labels")), record.get("annotations")
        if isinstance(label, list) or "entities" in (label if isinstance(label, dict) else record):
            return True
        return isinstance(old, list) and all(isinstance(e, dict) and "label" in e for e in old)

    return any(map(is_doccanos, sample.records))


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, record in json_objects(source):
        with shaped(source, line):
            bare = _bare(source, line, record, options)
            entries = []
            for person, given in _by_person(record).items() if bare.text.strip() else ():
                entry = bare._replace(row=bare.row | ({"annotator": person} if person else {}))
                lose_nested(entry, entry.columns, options)
                entries.append(_with_answer(entry, given, record, options))
        yield from entries or [bare]


def _bare(source: Source, line: int, record: Row, options: ReadOptions) -> LabelRecord:
    if isinstance(meta := record.get("meta"), dict):
        record = meta | others(record, "meta")
    row = {"file_owner": PurePath(source.name).stem}
    row |= {key: record[key] for key in _METADATA if key in record and not is_blank(record[key])}
    said = (each["comment"] if isinstance(each, dict) else each for each in _at(record, "Comments"))
    if notes := [string(each) for each in (row.get("note"), *said) if each]:
        row["note"] = "\n".join(notes)
    if (key := options.text_field or ("text" if "text" in record else "data")) not in record:
        raise InputError(gettext_noop("This record has no text."))
    columns = others(record, key, *_OWN_KEYS, *_METADATA)
    columns |= {name: record[name] for name in options.kind.context if name in record}
    text = string(record[key])
    return LabelRecord(source.name, line, string(record.get("id")), text, row, columns)


def _at(record: Row, key: str) -> list[Any]:
    value = record.get(key)
    if isinstance(value, dict):
        # Version 1.6 puts entities and relations inside `label`.
        is_nested = "entities" in value and value.keys() <= {"entities", "relations"}
        return [*_at(value, "entities"), *_at(value, "relations")] if is_nested else [value]
    return value if isinstance(value, list) else [] if is_blank(value) else [value]


def _by_person(record: Row) -> dict[str, list[Any]]:
    """Labels, spans and relations. Version 1.0 puts everyone's in one list."""
    given = defaultdict(list)
    for each in (each for key in _LISTS if key in record for each in _at(record, key)):
        given[string(each.get("user")) if isinstance(each, dict) else ""].append(each)
    shared = given.pop("", [])
    return {person: [*own, *shared] for person, own in given.items()} or {"": shared}


def _with_answer(
    entry: LabelRecord, given: list[Any], record: Row, options: ReadOptions
) -> LabelRecord:
    nodes, relations, labels = _sorted_out(entry, given, options)
    with spans_of(entry, options):
        nodes = _in_code_points(entry.text, nodes, options.offsets)
        entry = with_graph(entry, nodes, relations, options)
    if labels and _is_stale(entry, labels, record, options):
        options.report.add("stale", entry.place)
        labels = [each for each in labels if "=" in str(each) and nodes]
    elif record.get(MARKS_LABEL) == "none" and not (nodes or VOID in labels):
        entry.row.update({"triples": []} if options.kind.marks_field else {})
    labels += _at(record, "cats")
    entry = with_controls(entry, [_control(name, options) for name in labels], options)
    if nodes and options.names.unknown:  # Its spans may yet prove to be marks.
        return entry
    if not labels and (options.kind.marks_field or "entities" in record):
        return with_no_marks(entry, options)
    return entry


def _sorted_out(
    entry: LabelRecord, given: list[Any], options: ReadOptions
) -> tuple[dict[Hashable, NamedSpan], list[Relation], list[Any]]:
    nodes: dict[Hashable, NamedSpan] = {}
    relations, labels = [], []
    for number, each in enumerate(given):
        if isinstance(each, list):
            nodes["listed", number] = NamedSpan(*each[:3])
            lose_keys(entry, {string(str(more)): more for more in each[3:]})
        elif not isinstance(each, dict):
            labels.append(each)
        elif "from_id" in each:
            relations.append(Relation(each["from_id"], each["to_id"], each.get("type") or ""))
            lose_keys(entry, each, _RELATION_KEYS)
        elif "label" not in each:
            lose_keys(entry, each, frozenset(_BOOKKEEPING))
        else:
            lose_keys(entry, each, _SPAN_KEYS)
            if type(each["label"]) is int:
                options.names.ask(each["label"], is_span="start_offset" in each)
            if "start_offset" in each:
                key = each["id"] if "id" in each and each["id"] not in nodes else ("listed", number)
                nodes[key] = NamedSpan(each["start_offset"], each["end_offset"], each["label"])
            else:
                labels.append(each["label"])
    return nodes, relations, labels


def _is_stale(entry: LabelRecord, labels: list[Any], record: Row, options: ReadOptions) -> bool:
    """Beside spans, a label is metadata, which doccano hands back whatever became of the spans.

    Every member's file has it too, even where that member marked nothing.
    """
    is_returned = "Comments" in record and "entities" in record
    if not (is_returned or MARKS_LABEL in record):
        return False
    marks, label = entry.row.get("triples", ()), labels[0]
    now = label_from_polarities(mark["polarity"] for mark in marks)
    if label == VOID:
        return bool(marks)
    follows = label in (*OPINIONS, "none")
    before = record.get(MARKS_LABEL, label if follows else now)
    return now != before and (not marks or (follows and label != now))


def _control(name: object, options: ReadOptions) -> Control:
    if isinstance(name, str) and "=" in name and name not in options.kind.labels:
        control = from_name(name)
        if options.infers or is_value(control, options.kind.fields):
            return control._replace(type=VALUE)
    return Control("", name)


def _in_code_points(
    text: str, nodes: dict[Hashable, NamedSpan], offsets: str
) -> dict[Hashable, NamedSpan]:
    """The file does not say how offsets were counted, so where it matters the user must."""
    moved = {}
    for key, node in nodes.items():
        start, end = map(whole, node[:2])
        if offsets != CODE_POINTS:
            check_offsets(text + " " * (to_utf16(text, len(text)) - len(text)), start, end)
            first, last = from_utf16(text, start), from_utf16(text, end)
            if not offsets and (first, last) != (start, end):
                raise InputError(
                    gettext_noop(
                        "After an emoji, this span reads “%(utf16)s” in UTF-16 units, as doccano "
                        "counts, and “%(points)s” in code points. Say how offsets are counted."
                    ),
                    utf16="" if first is None or last is None else text[first:last],
                    points=text[start:end],
                )
            if first is None or last is None:
                raise InputError(
                    gettext_noop("The span %(span)s cuts a character in two. Try code points."),
                    span=[start, end],
                )
            start, end = first, last
        moved[key] = NamedSpan(*check_offsets(text, start, end), node.name)
    return moved
