"""doccano's JSON Lines, and the names that PaddleNLP's UIE gives things in them."""

from collections.abc import Hashable, Iterable, Iterator
from pathlib import PurePath

from annotation.formats.controls import (
    VALUE,
    Control,
    as_names,
    controls_of,
    from_name,
    is_value,
    with_controls,
)
from annotation.formats.files import json_objects, shaped, string
from annotation.formats.graphs import Graph, NamedSpan, Relation, graph_of, with_graph
from annotation.formats.interface import CODE_POINTS, UTF16, LabelRecord, ReadOptions, Writing
from annotation.formats.marks import count_lost, triples_only, with_no_marks
from annotation.formats.offsets import check_offsets, from_utf16, to_utf16, whole
from annotation.formats.published import others
from annotation.formats.sample import Sample
from annotation.kinds import SENTENCE, Row
from annotation.kinds.answers import NEUTRAL
from baobian.errors import InputError, gettext_noop
from baobian.writing import jsonl_chunks
from corpus.formats import Source

# doccano keeps other keys as a text's metadata, and gives them back.
_METADATA = ("domain", "topic", "candidate", "reason", "annotator", "seat", "note")
_OWN_KEYS = ("id", "label", "labels", "cats", "entities", "relations", "Comments")
_UIE_POLARITIES = {1: "正向", -1: "负向", NEUTRAL: "中性"}
_UIE_LABELS = {"positive": "正向", "negative": "负向"}


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    kind = writing.kind
    metadata = (*_METADATA, *(kind.context if kind else ()))

    def record(row: Row) -> Row:
        labels = [row["label"]] if kind and row.get("label") else []
        for control in controls_of(kind.fields, row) if kind else ():
            labels += as_names(control)
        written = {"id": row["id"], "text": row["text"], "label": labels}
        if kind and kind.marks_field:
            graph = graph_of(row, kind, has_attributes=False)
            written |= _spans(row["text"], graph, writing.offsets or UTF16)
        return written | {key: row[key] for key in metadata if key in row}

    return jsonl_chunks(map(record, rows))


def write_uie(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    records = _uie_labels if writing.kind and writing.kind.name == SENTENCE.name else _uie_triples
    return jsonl_chunks(records(rows, writing))


def _uie_labels(rows: Iterable[Row], writing: Writing) -> Iterator[Row]:
    for row in rows:
        count_lost(row, writing, "note")
        if label := _UIE_LABELS.get(row.get("label", "")):
            yield {"id": row["id"], "text": row["text"], "label": [label]}
        else:
            writing.tally.add("labels", row["id"])


def _uie_triples(rows: Iterable[Row], writing: Writing) -> Iterator[Row]:
    for row, triples in triples_only(rows, writing, implicit=False):
        graph = Graph()
        for triple in triples:
            (start, end), (first, last) = triple["target_span"], triple["phrase_span"]
            target = NamedSpan(start, end, f"评价维度##{_UIE_POLARITIES[triple['polarity']]}")
            source = graph.shared(target)
            destination = graph.shared(NamedSpan(first, last, "观点词"))
            graph.relations.append(Relation(source, destination, "观点词"))
        # UIE's own scripts are Python, and count code points.
        spans = _spans(row["text"], graph, writing.offsets or CODE_POINTS)
        yield {"id": row["id"], "text": row["text"], **spans}


def _spans(text: str, graph: Graph, offsets: str) -> Row:
    shifted = offsets == UTF16 and to_utf16(text, len(text)) != len(text)
    return {
        "entities": [
            {
                "id": key,
                "label": name,
                "start_offset": to_utf16(text, start) if shifted else start,
                "end_offset": to_utf16(text, end) if shifted else end,
            }
            for key, (start, end, name, _) in enumerate(graph.nodes, 1)
        ],
        "relations": [
            {"id": key, "from_id": source, "to_id": destination, "type": name}
            for key, (source, destination, name) in enumerate(graph.relations, 1)
        ],
    }


def recognizes(sample: Sample) -> bool:
    return any(
        "entities" in record or isinstance(record.get("label", record.get("labels")), list)
        for record in sample.records
    )


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, record in json_objects(source):
        with shaped(source, line):
            row = {"file_owner": PurePath(source.name).stem}
            row |= {key: record[key] for key in _METADATA if key in record}
            key = options.text_field or ("text" if "text" in record else "data")
            if not (text := string(record.get(key))):
                raise InputError(gettext_noop("This record has no text."))
            columns = others(record, key, *_OWN_KEYS, *_METADATA)
            columns |= {name: record[name] for name in options.kind.context if name in record}
            entry = LabelRecord(source.name, line, string(record.get("id")), text, row, columns)
            entry = _with_answer(entry, record, options)
        yield entry


def _with_answer(entry: LabelRecord, record: Row, options: ReadOptions) -> LabelRecord:
    listed = record.get("label") or record.get("labels") or []
    listed = listed if isinstance(listed, list) else [listed]
    labels = [each for each in listed if not isinstance(each, list)] + record.get("cats", [])
    entities = [*(each for each in listed if isinstance(each, list)), *record.get("entities", [])]
    nodes: dict[Hashable, NamedSpan] = {}
    for number, each in enumerate(entities):
        if isinstance(each, list):
            nodes["listed", number] = NamedSpan(*each[:3])
        else:
            node = NamedSpan(each["start_offset"], each["end_offset"], each["label"])
            nodes[each.get("id", ("listed", number))] = node
    relations = [
        Relation(each["from_id"], each["to_id"], each.get("type") or "")
        for each in record.get("relations", [])
    ]
    entry = with_graph(
        entry, _in_code_points(entry.text, nodes, options.offsets), relations, options
    )
    entry = with_controls(entry, [_control(name, options) for name in labels], options)
    if not labels and (options.kind.marks_field or "entities" in record):
        return with_no_marks(entry, options)
    return entry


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
