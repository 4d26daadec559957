"""Label Studio's JSON: a task for each text, with an annotation for each person."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby

from annotation.formats.controls import TEXT, Control, controls_of, is_value, with_controls
from annotation.formats.files import array_chunks, json_objects, shaped, string
from annotation.formats.graphs import NamedSpan, Relation, graph_of, with_graph
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import count_lost
from annotation.formats.offsets import check_offsets, from_utf16, whole, without_spaces
from annotation.formats.published import others
from annotation.formats.sample import Sample
from annotation.kinds import Kind, Row
from annotation.kinds.answers import Span
from annotation.kinds.fields import NUMBER
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source
from corpus.formats.columns import ROW_ROLES, Columns

_COLUMNS = Columns(ROW_ROLES, ())
_DATA = ("id", "text", "domain", "topic", "candidate")


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    kind = writing.kind
    keys = (*_DATA, *(kind.context if kind else ()))
    texts = groupby(rows, lambda row: {key: row[key] for key in keys if key in row})
    return array_chunks(
        {"data": data, "annotations": [_annotation(row, kind, writing) for row in same if kind]}
        for data, same in texts
    )


def _annotation(row: Row, kind: Kind, writing: Writing) -> Row:
    count_lost(row, writing, "note")
    graph = graph_of(row, kind)
    controls = [Control(name, row[name]) for name in ("label", "reason") if row.get(name)]
    result = [_control(each.name, each) for each in (*controls, *controls_of(kind.fields, row))]
    for key, (start, end, name, attributes) in enumerate(graph.nodes, 1):
        region = {"start": start, "end": end, "text": row["text"][start:end]}
        result.append(_result(f"s{key}", "span", "labels", region | {"labels": [name]}))
        result += (_control(f"s{key}", each, **region) for each in attributes)
    result += (
        {"type": "relation", "from_id": f"s{source}", "to_id": f"s{destination}"}
        | {"direction": "right", "labels": [name]}
        for source, destination, name in graph.relations
    )
    if "annotator" in row:
        return {"completed_by": {"email": row["annotator"]}, "result": result}
    return {"ground_truth": True, "result": result}


def _control(key: str, control: Control, **region: object) -> Row:
    if control.type == NUMBER:
        return _result(key, control.name, "number", region | {"number": control.value})
    if control.type == TEXT:
        return _result(key, control.name, "textarea", region | {"text": [control.value]})
    return _result(key, control.name, "choices", region | {"choices": control.options})


def _result(key: str, name: str, control_type: str, value: Row) -> Row:
    return {"id": key, "from_name": name, "to_name": "text", "type": control_type, "value": value}


def recognizes(sample: Sample) -> bool:
    return any(isinstance(record.get("data"), dict) for record in sample.records)


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, task in json_objects(source):
        with shaped(source, line):
            data = task["data"]
            about = {key: data[key] for key in _DATA[2:] if key in data}
            text_key = _text_key(data, options)
            columns = others(data, text_key, *_DATA)
            columns |= {name: data[name] for name in options.kind.context if name in data}
            key, text = string(data.get("id")), string(data[text_key])
            bare = LabelRecord(source.name, line, key, text, about, columns)
            answers = task.get("annotations") or task.get("completions") or []
            if options.wants_predictions and task.get("predictions"):
                answers = task["predictions"][-1:]
            given = [each for each in answers if not each.get("was_cancelled")]
            options.report.add("uncounted", bare.place, len(answers) - len(given))
            entries = [_entry(bare, each, options) for each in given]
        yield from entries or [bare]


def _text_key(data: Row, options: ReadOptions) -> str:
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
    return chosen[0]


def _entry(bare: LabelRecord, annotation: Row, options: ReadOptions) -> LabelRecord:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    row = bare.row | {"annotator": string(person), "preferred": annotation.get("ground_truth")}
    row |= {"seconds": annotation.get("lead_time"), "confidence": annotation.get("score")}
    return _with_result(bare._replace(row=row), annotation["result"], options)


def _with_result(entry: LabelRecord, result: list[Row], options: ReadOptions) -> LabelRecord:
    row = entry.row
    nodes: dict[Hashable, NamedSpan] = {}
    relations, controls, about_spans = [], [], []
    for number, part in enumerate(result):
        value = part.get("value") or {}
        if part["type"] == "relation":
            names = part.get("labels") or [""]
            relations += [Relation(part["from_id"], part["to_id"], name) for name in names]
        elif value.get("labels"):
            name, *more = value["labels"]
            attributes = tuple(Control("labels", each) for each in more)
            nodes[part.get("id", number)] = NamedSpan(*_span(entry.text, value), name, attributes)
        elif not (control := _read_control(part, value)):
            entry.lose("keys", string(part.get("from_name") or part["type"]))
        elif "start" in value:
            about_spans.append((part["id"], control))
        elif control.name == "reason" and control.value:
            row["reason"] = control.options[0]
        else:
            controls.append(control)
    for key, control in about_spans:
        if node := nodes.get(key):
            nodes[key] = node._replace(attributes=(*node.attributes, control))
        else:
            entry.lose("keys", control.name or "choices")
    entry = with_graph(entry, nodes, relations, options)
    has_label = any(not is_value(each, options.kind.fields) for each in controls)
    if options.kind.marks_field and not has_label:
        row.setdefault("triples", [])
    return with_controls(entry, controls, options)


def _read_control(part: Row, value: Row) -> Control | None:
    name = string(part.get("from_name"))
    if "choices" in value:
        return Control(name, list(value["choices"]))
    if (number := value.get("number", value.get("rating"))) is not None:
        return Control(name, number, NUMBER)
    if part["type"] == "textarea" and "start" in value:
        return Control(name, value["text"], TEXT)
    return None


def _span(text: str, value: Row) -> Span:
    """Older versions counted UTF-16 units, which the span's own text reveals."""
    start, end, shown = whole(value["start"]), whole(value["end"]), value.get("text")
    if shown is not None and shown != text[start:end]:
        shown = shown.replace("\\n", "\n")
        first, last = from_utf16(text, start), from_utf16(text, end)
        if first is not None and last and without_spaces(text[first:last]) == without_spaces(shown):
            return first, last
    return check_offsets(text, start, end, shown)
