"""Label Studio's JSON: a task for each text, with an annotation for each person."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from annotation.formats.files import array_chunks, json_objects, shaped, string
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import (
    NamedSpan,
    Relation,
    count_lost,
    graph_of,
    with_graph,
    with_labels,
)
from annotation.formats.offsets import check_offsets, from_utf16, whole, without_spaces
from annotation.formats.sample import Sample
from annotation.kinds import Row
from annotation.kinds.answers import Span
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source
from corpus.formats.columns import ROW_ROLES, Columns

_COLUMNS = Columns(ROW_ROLES, ())
_DATA = ("id", "text", "domain", "topic", "candidate")


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    texts = groupby(rows, lambda row: {key: row[key] for key in _DATA if key in row})
    return array_chunks(
        {"data": data, "annotations": [_annotation(row, writing) for row in same if writing.kind]}
        for data, same in texts
    )


def _annotation(row: Row, writing: Writing) -> Row:
    count_lost(row, writing, "note")
    nodes, relations = graph_of(row)
    result = [
        _control(name, name, "choices", {"choices": [row[name]]})
        for name in ("label", "reason")
        if name in row
    ]
    for (start, end, name, _), key in nodes.items():
        value = {"start": start, "end": end, "text": row["text"][start:end], "labels": [name]}
        result.append(_control(f"s{key}", "span", "labels", value))
    result += (
        {"type": "relation", "from_id": f"s{source}", "to_id": f"s{destination}"}
        | {"direction": "right", "labels": [name]}
        for source, destination, name in relations
    )
    if "annotator" in row:
        return {"completed_by": {"email": row["annotator"]}, "result": result}
    return {"ground_truth": True, "result": result}


def _control(key: str, name: str, control_type: str, value: Row) -> Row:
    return {"id": key, "from_name": name, "to_name": "text", "type": control_type, "value": value}


def recognizes(sample: Sample) -> bool:
    return any(isinstance(record.get("data"), dict) for record in sample.records)


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, task in json_objects(source):
        with shaped(source, line):
            data = task["data"]
            about = {key: data[key] for key in _DATA[2:] if key in data}
            bare = LabelRecord(
                source.name, line, string(data.get("id")), _text(data, options), about
            )
            answers = task.get("annotations") or task.get("completions") or []
            if options.wants_predictions and task.get("predictions"):
                answers = task["predictions"][-1:]
            given = [each for each in answers if not each.get("was_cancelled")]
            options.report.add("uncounted", bare.place, len(answers) - len(given))
            entries = [_entry(bare, each, options) for each in given]
        yield from entries or [bare]


def _text(data: Row, options: ReadOptions) -> str:
    keys = [key for key, value in data.items() if isinstance(value, str) and key != "id"]
    named = [key for key in keys if _COLUMNS.role_of(key) == "text"]
    chosen = [key for key in keys if key == (options.text_field or "text")]
    if not options.text_field:
        chosen = chosen or named or keys
    if not keys:
        raise InputError(gettext_noop("This record has no text."))
    if len(chosen) != 1:
        raise InputError(
            gettext_noop("Say which of these keys holds the text: %(keys)s."), keys=", ".join(keys)
        )
    return string(data[chosen[0]])


def _entry(bare: LabelRecord, annotation: Row, options: ReadOptions) -> LabelRecord:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    row = bare.row | {"annotator": string(person), "preferred": annotation.get("ground_truth")}
    row |= {"seconds": annotation.get("lead_time"), "confidence": annotation.get("score")}
    nodes: dict[Hashable, NamedSpan] = {}
    relations, labels, about_spans = [], [], []
    for number, part in enumerate(annotation["result"]):
        value = part.get("value") or {}
        if part["type"] == "relation":
            names = part.get("labels") or [""]
            relations += [Relation(part["from_id"], part["to_id"], name) for name in names]
        elif value.get("labels"):
            name, *more = value["labels"]
            nodes[part.get("id", number)] = NamedSpan(*_span(bare.text, value), name, tuple(more))
        elif "start" in value:
            about_spans.append((part["id"], value.get("choices", [])))
        elif part.get("from_name") == "reason" and value.get("choices"):
            row["reason"] = value["choices"][0]
        else:
            labels += value.get("choices", [])
    for key, choices in about_spans:
        if node := nodes.get(key):
            nodes[key] = node._replace(attributes=(*node.attributes, *choices))
    entry = with_graph(bare._replace(row=row), nodes, relations, options)
    if options.kind.marks_field and not labels:
        row.setdefault("triples", [])
    return with_labels(entry, labels, options)


def _span(text: str, value: Row) -> Span:
    """Older versions counted UTF-16 units, which the span's own text reveals."""
    start, end, shown = whole(value["start"]), whole(value["end"]), value.get("text")
    if shown is not None and shown != text[start:end]:
        shown = shown.replace("\\n", "\n")
        first, last = from_utf16(text, start), from_utf16(text, end)
        if first is not None and last and without_spaces(text[first:last]) == without_spaces(shown):
            return first, last
    return check_offsets(text, start, end, shown)
