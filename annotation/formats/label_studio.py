"""Reads Label Studio's JSON: a task for each text, with an annotation for each person."""

from collections.abc import Hashable, Iterable, Iterator

from annotation.formats.controls import TEXT, Control, is_value, with_controls
from annotation.formats.files import json_objects, shaped, string
from annotation.formats.graphs import NamedSpan, Relation, with_graph
from annotation.formats.interface import LOST, LabelRecord, ReadOptions
from annotation.formats.marks import spans_of
from annotation.formats.offsets import check_offsets, from_utf16, whole, without_spaces
from annotation.formats.published import lose_keys, lose_nested, others
from annotation.formats.sample import Sample
from annotation.kinds import Row
from annotation.kinds.answers import Span
from annotation.kinds.fields import NUMBER
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source
from corpus.formats.columns import ROW_ROLES, Columns

DATA = ("id", "text", "domain", "topic", "candidate")
# The key of what a config shows above the text.
SHOWN = "shown_above"
# The text area that says whose answer an annotation is.
ANNOTATOR = "annotator_name"
# Before the name of a mark's control, where the item has one of that name.
ON_MARK = "mark:"
# The editor drops a control with nothing chosen, and an empty list is an answer.
NOTHING = "(none)"

_COLUMNS = Columns(ROW_ROLES, ())
_TASK_KEYS = ("data", "annotations", "completions", "predictions", "drafts", "comment_authors")
_ANNOTATION_KEYS = ("result", "completed_by", "updated_by", "prediction", "history")
_VALUE_KEYS = frozenset(
    {"start", "end", "text", "labels", "choices", "taxonomy", "number", "rating", "score"}
)


def recognizes(sample: Sample) -> bool:
    return any(isinstance(record.get("data"), dict) for record in sample.records)


def is_config(file: Source) -> bool:
    return file.suffix == ".xml" and file.open().read(100).lstrip().startswith("<View")


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, task in json_objects(source):
        with shaped(source, line):
            bare = bare_record(source, line, task["data"], options)
            if isinstance(meta := task.get("meta"), dict):
                bare = bare._replace(columns=meta | dict(bare.columns))
            answers = _answers(bare, task, options) if bare.text.strip() else []
            entries = [_entry(bare, each, options) for each in answers] or [bare]
            for entry in entries:
                lose_nested(entry, others(task, *_TASK_KEYS, "meta", "updated_by"), options)
        yield from entries


def bare_record(source: Source, line: int, data: Row, options: ReadOptions) -> LabelRecord:
    about = {key: data[key] for key in DATA[2:] if key in data}
    text_key = _text_key(data, options)
    columns = others(data, text_key, SHOWN, *DATA)
    columns |= {name: data[name] for name in options.kind.context if name in data}
    key, text = string(data.get("id")), string(data[text_key])
    return LabelRecord(source.name, line, key, text, about, columns)


def _text_key(data: Row, options: ReadOptions) -> str:
    if (chosen := options.text_field or "text") in data:
        return chosen
    keys = [key for key, value in data.items() if isinstance(value, str) and key != "id"]
    named = [key for key in keys if _COLUMNS.role_of(key) == "text"]
    if not keys:
        raise InputError(gettext_noop("This record has no text."))
    if options.text_field or len(named or keys) != 1:
        raise InputError(
            gettext_noop("Say which of these keys holds the text: %(keys)s."), keys=", ".join(keys)
        )
    return (named or keys)[0]


def _answers(bare: LabelRecord, task: Row, options: ReadOptions) -> list[Row]:
    answers = [*(task.get("annotations") or ()), *(task.get("completions") or ())]
    predictions, used = task.get("predictions") or [], answers
    if not options.wants_predictions:
        options.report.add("predictions", bare.place, len(predictions))
    elif predictions:
        if not isinstance(predictions[-1], dict):
            raise InputError(
                gettext_noop(
                    "This file holds only the ids of its predictions. Save the list “tasks” that "
                    "Label Studio gives at /api/tasks?project=ID&fields=all, and import that."
                )
            )
        answers, used = [*answers, *predictions], predictions[-1:]
    given = [each for each in used if not (each.get("was_cancelled") or each.get("skipped"))]
    unused = len(answers) - len(given) + len(task.get("drafts") or ())
    options.report.add("uncounted", bare.place, unused)
    return given


def _entry(bare: LabelRecord, annotation: Row, options: ReadOptions) -> LabelRecord:
    person = annotation.get("completed_by")
    if isinstance(person, dict):
        person = person.get("email") or person.get("id")
    row = bare.row | {"annotator": string(person), "preferred": annotation.get("ground_truth")}
    row |= {"seconds": annotation.get("lead_time"), "confidence": annotation.get("score")}
    entry = bare._replace(row=row)
    lose_nested(entry, others(annotation, *_ANNOTATION_KEYS), options)
    return with_result(entry, annotation["result"], options)


def with_result(
    entry: LabelRecord, result: list[Row], options: ReadOptions, *, is_whole: bool = True
) -> LabelRecord:
    """If the result `is_whole`, one without spans says that the text has no marks."""
    nodes: dict[Hashable, NamedSpan] = {}
    relations, controls, about_spans = [], [], []
    for number, part in enumerate(result):
        key, value = part.get("id", number), part.get("value") or {}
        if isinstance(meta := part.get("meta"), dict) and isinstance(meta.get("text"), list):
            _add_note(entry, meta["text"])
        if part["type"] == "relation":
            names = part.get("labels") or [""]
            relations += [Relation(part["from_id"], part["to_id"], name) for name in names]
        elif not (control := _read_control(part, value)):
            entry.lose("unread", string(part["type"]))
        else:
            lose_keys(entry, value, _VALUE_KEYS)
            if "start" in value:
                about_spans.append((key, value, control))
            elif not _take_about(entry, control):
                controls.append(control)
    # A region's label may come after the choices about it.
    for key, value, control in sorted(about_spans, key=lambda each: not each[1].get("labels")):
        with spans_of(entry, options):
            _add_to_region(entry, nodes, key, value, control)
    if LOST in entry.row:
        relations = [each for each in relations if {*each[:2]} <= nodes.keys()]
    entry = with_controls(with_graph(entry, nodes, relations, options), controls, options)
    has_label = any(not is_value(each, options.kind.fields) for each in controls)
    if is_whole and options.kind.marks_field and not (has_label or LOST in entry.row):
        entry.row.setdefault("triples", [])
    return entry


def _add_to_region(
    entry: LabelRecord, nodes: dict[Hashable, NamedSpan], key: Hashable, value: Row, given: Control
) -> None:
    """Results with one id are about one region."""
    node, names_region = nodes.get(key), bool(value.get("labels") or value.get("taxonomy"))
    if names_region:
        span = _span(entry.text, value)
        if not node or node[:2] != span:
            name, *more = given.options
            attributes = tuple(Control("labels", each) for each in more)
            nodes[(key, len(nodes)) if node else key] = NamedSpan(*span, name, attributes)
            return
    if node:
        given = given._replace(name=given.name.removeprefix(ON_MARK))
        nodes[key] = node._replace(attributes=(*node.attributes, given))
    else:
        entry.lose("keys", given.name or "choices")


def _take_about(entry: LabelRecord, control: Control) -> bool:
    """Whether it is none of the label and the fields."""
    name = control.name
    if name == "reason" and len(control.options) == 1:
        entry.row["reason"] = control.options[0]
    elif control.type != TEXT:
        return False
    elif name == "note":
        _add_note(entry, control.options)
    elif name == ANNOTATOR:
        entry.row["annotator"] = "\n".join(control.options)
    else:
        entry.lose("unread", name or "textarea")
    return True


def _add_note(entry: LabelRecord, lines: Iterable[str]) -> None:
    if note := "\n".join(filter(None, (entry.row.get("note"), *lines))):
        entry.row["note"] = note


def _read_control(part: Row, value: Row) -> Control | None:
    name = string(part.get("from_name"))
    if value.get("labels") and "start" in value:
        return Control(name, list(value["labels"]))
    if paths := value.get("taxonomy"):
        return Control(name, ["/".join(path) for path in paths])
    if "choices" in value:
        return Control(name, [each for each in value["choices"] if each != NOTHING])
    if (number := value.get("number", value.get("rating"))) is not None:
        return Control(name, number, NUMBER)
    if part["type"] == "textarea":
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
