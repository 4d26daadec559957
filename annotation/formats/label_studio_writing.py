"""Writes Label Studio's tasks, and the labelling config that shows them."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from annotation.formats.controls import TEXT, Control, controls_of, row_control
from annotation.formats.files import array_chunks, zip_chunks
from annotation.formats.graphs import IMPLICIT, PART, graph_of
from annotation.formats.interface import Writing
from annotation.formats.label_names import POLARITY_NAMES
from annotation.formats.label_studio import ANNOTATOR, DATA, NOTHING, ON_MARK, SHOWN
from annotation.kinds import Kind, Row
from annotation.kinds.answers import NEUTRAL
from annotation.kinds.fields import CHOICES, GRID, NUMBER, Field, Option

_OWN_CONTROLS = ("text", "span", "label", "reason", "note", ANNOTATOR)
_COLOURS = {"Positive": "#1a7f37", "Negative": "#cf222e", "Neutral": "#6e7781", "Target": "#0969da"}


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    kind, context = writing.kind, writing.context
    texts = groupby(rows, lambda row: {key: row[key] for key in (*DATA, *context) if key in row})
    return array_chunks(
        {
            "data": data | _shown(data, context),
            "annotations": [_annotation(row, kind) for row in same if kind],
        }
        for data, same in texts
    )


def write_with_config(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return zip_chunks(
        [("labeling-config.xml", config_of(writing)), ("tasks.json", write(rows, writing))]
    )


def _shown(data: Row, context: Iterable[str]) -> Row:
    """A config can name only ASCII keys, so what goes above the text has a key of its own."""
    parts = [f"{name}: {data[name]}" for name in ("topic", *context) if name in data]
    if span := data.get("candidate"):
        parts.append(f"{data['text'][span[0] : span[1]]} [{span[0]}, {span[1]}]")
    return {SHOWN: " | ".join(parts)} if parts else {}


def _annotation(row: Row, kind: Kind) -> Row:
    """Label Studio refuses a `completed_by` that is none of its accounts, so a name is a result."""
    graph = graph_of(row, kind)
    controls = [Control(name, row[name]) for name in ("label", "reason") if row.get(name)]
    controls += controls_of(kind.fields, row)
    about = (("annotator", ANNOTATOR), ("note", "note"))
    controls += (Control(name, row[key], TEXT) for key, name in about if row.get(key))
    result = [_control(f"c{number}", each) for number, each in enumerate(controls, 1)]
    for key, (start, end, name, attributes) in enumerate(graph.nodes, 1):
        region = {"start": start, "end": end, "text": row["text"][start:end]}
        result.append(_result(f"s{key}", _spans(kind), "labels", region | {"labels": [name]}))
        result += (
            _control(f"s{key}", each._replace(name=_on_mark(each.name, kind)), **region)
            for each in attributes
        )
    result += (
        {"type": "relation", "from_id": f"s{source}", "to_id": f"s{destination}"}
        | {"direction": "right", "labels": [name]}
        for source, destination, name in graph.relations
    )
    return {"ground_truth": "annotator" not in row, "result": result}


def _control(key: str, control: Control, **region: object) -> Row:
    if control.type == NUMBER:
        return _result(key, control.name, "number", region | {"number": control.value})
    if control.type == TEXT:
        return _result(key, control.name, "textarea", region | {"text": [control.value]})
    return _result(key, control.name, "choices", region | {"choices": control.options or [NOTHING]})


def _result(key: str, name: str, control_type: str, value: Row) -> Row:
    return {"id": key, "from_name": name, "to_name": "text", "type": control_type, "value": value}


def _spans(kind: Kind) -> str:
    return "text_span" if any(field.name == "span" for field in kind.fields) else "span"


def _on_mark(name: str, kind: Kind) -> str:
    """No two controls may have one name."""
    taken = (*_OWN_CONTROLS, *(field.name for field in kind.fields))
    return ON_MARK + name if name in taken or name.partition("--")[0] in taken else name


def config_of(writing: Writing) -> str:
    kind, view = writing.scheme or writing.kind, Element("View")
    assert kind
    SubElement(view, "Header", value=f"${SHOWN}", size="5")
    if kind.marks_field:
        _add_spans(view, kind, writing.allow_neutral)
    SubElement(view, "Text", name="text", value="$text")
    for field in kind.mark_fields:
        _add_field(view, field, _on_mark(field.name, kind), perRegion="true")
    for span in kind.spans:
        if span.outside:
            _add(view, "TextArea", _on_mark(span.name, kind), span.title, perRegion="true")
    if kind.labels:
        _add_choices(view, "label", "", kind.own_labels or map(Option, kind.labels))
    if writing.reasons:
        shown = {"visibleWhen": "choice-selected", "whenTagName": "label"}
        reasons = map(Option, writing.reasons)
        _add_choices(view, "reason", "", reasons, **shown, whenChoiceValue="void")
    for field in kind.fields:
        _add_field(view, field, field.name)
    if "annotator" in writing.columns:
        for name in (ANNOTATOR, "note"):
            _add(view, "TextArea", name, "")
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _add_spans(view: Element, kind: Kind, allow_neutral: bool) -> None:
    polarities = [name for code, name in POLARITY_NAMES.items() if allow_neutral or code != NEUTRAL]
    names = ["Target", "Phrase"] if kind.has_targets else []
    roles = [""] if kind.needs_phrase else ["", "Target##", f"{IMPLICIT}##"]
    names += [role + polarity.title() for role in roles for polarity in polarities]
    if kind.has_targets:
        relations = SubElement(view, "Relations")
        for name in (*polarities, *([PART] if kind.further_spans else [])):
            SubElement(relations, "Relation", value=name)
    labels = SubElement(view, "Labels", name=_spans(kind), toName="text")
    for name in (*names, *(span.name for span in kind.further_spans)):
        colour = _COLOURS.get(name.rpartition("#")[2], "#bf8700")
        SubElement(labels, "Label", value=name, background=colour)


def _add_field(view: Element, field: Field, name: str, **more: str) -> None:
    nothing = Option(NOTHING)
    if field.type == NUMBER:
        limits = {key: f"{getattr(field, key):g}" for key in ("min", "max")}
        _add(view, "Number", name, field.title, **limits, **more)
    elif field.type == CHOICES:
        _add_choices(view, name, field.title, [*field.options, nothing], choice="multiple", **more)
    elif field.type == GRID:
        for row in field.rows:
            control = row_control(Field(name, GRID), row.name)
            _add_choices(view, control, row.title, field.options, **more)
        _add_choices(view, row_control(Field(name, GRID), ""), field.title, [nothing], **more)
    else:
        _add_choices(view, name, field.title, field.options, **more)


def _add_choices(
    view: Element, name: str, title: str, options: Iterable[Option], **more: str
) -> None:
    choices = _add(view, "Choices", name, title, showInline="true", **more)
    for option in options:
        hint = {"hint": option.title} if option.title else {}
        SubElement(choices, "Choice", {"value": str(option.name), **hint})


def _add(view: Element, tag: str, name: str, title: str, **more: str) -> Element:
    """With its heading, which shows only when the control does."""
    shown = {key: more.pop(key) for key in list(more) if "when" in key.lower()}
    group = SubElement(
        view, "View", {"visibleWhen": "region-selected"} if "perRegion" in more else shown
    )
    SubElement(group, "Header", value=title or name, size="5")
    if tag == "TextArea":
        more |= {"maxSubmissions": "1", "editable": "true"}
    return SubElement(group, tag, {"name": name, "toName": "text", **more})
