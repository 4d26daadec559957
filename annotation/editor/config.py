"""What the composer's scripts and templates know about a project. It need not be saved."""

from typing import Any

from django.utils.translation import gettext

from annotation.editor.controls import NUMBER_KEYS, POLARITIES, describe, form_of
from annotation.kinds import RETRIEVAL, Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, VOID, Mark
from annotation.kinds.fields import CHOICE, Field, SpanField
from annotation.kinds.modifiers import MODIFIERS
from annotation.models import Project
from annotation.titles import LABEL_NAMES

_TONED = {*LABEL_NAMES, "neutral"}
# For the further spans, in order. No other control uses these.
_SPAN_KEYS = ("W", "Y", "L", "P", "Semicolon", "Comma")
_KEY_SIGNS = {"Semicolon": ";", "Comma": ","}


def composer_context(project: Project) -> dict[str, Any]:
    kind = project.scheme
    further = zip(kind.further_spans, _SPAN_KEYS, strict=False)
    shown = [span.name for span in kind.mark_spans if not span.hidden]
    config = _config(project)
    label_fields = [config["labelField"]] if config["labelField"] else []
    return {
        "config": config,
        "item_form": form_of([*label_fields, *config["fields"]]),
        "mark_form": form_of(config["markFields"], kind.polarity_from),
        "label_buttons": _label_buttons(project),
        "void_title": project.title_of(VOID) if VOID in project.labels else None,
        "polarities": POLARITIES,
        "picks_phrase": kind.span_field in shown,
        "picks_target": "target" in shown,
        "span_buttons": [
            describe(span) | {"key": key, "sign": _KEY_SIGNS.get(key, key)}
            for span, key in further
            if not span.hidden
        ],
    }


def _config(project: Project) -> dict[str, Any]:
    kind = project.scheme
    return {
        "marksField": kind.marks_field,
        "spanField": kind.span_field,
        "hasTargets": kind.has_targets,
        "hasTopics": kind.name == RETRIEVAL.name,
        "spans": [describe(span) for span in kind.mark_spans],
        "needsPhrase": kind.needs_phrase,
        "fields": [describe(field) for field in kind.fields],
        "markFields": [describe(field) for field in kind.mark_fields],
        "context": [describe(SpanField(name)) for name in kind.context],
        "polarities": [POSITIVE, NEGATIVE, *([NEUTRAL] if project.allow_neutral else [])],
        "polarityFrom": _polarity_rule(kind),
        "hasLabels": kind.has_labels,
        "impliedLabels": _implied_labels(kind) if kind.fixed_labels else None,
        "emptyLabel": _empty_label(kind),
        "offered": project.labels,
        "labels": _labels(project),
        "labelField": _label_field(project),
        "reasons": [{"name": name, "title": project.title_of(name)} for name in project.reasons],
        "modifiers": MODIFIERS if kind.marks_field and not kind.has_targets else None,
    }


def _polarity_rule(kind: Kind) -> dict[str, Any] | None:
    if not kind.polarity_from:
        return None
    middle, margin = kind.neutral_band
    return {"name": kind.polarity_from, "middle": middle, "margin": margin}


def _implied_labels(kind: Kind) -> dict[str, str]:
    """The kind's rule as a table, by the polarities present, so that no script repeats it."""
    cases = {"": [], "+": [POSITIVE], "-": [NEGATIVE], "+-": [POSITIVE, NEGATIVE]}
    return {
        signs: kind.implied_label(Mark("", (0, 0), polarity) for polarity in polarities)
        for signs, polarities in cases.items()
    }


def _empty_label(kind: Kind) -> str | None:
    """The label of an item with no opinion, which is submitted with a single key."""
    if kind.marks_field and (kind.fixed_labels or not kind.has_labels):
        return kind.implied_label([])
    empty = "irrelevant" if kind.name == RETRIEVAL.name else "none"
    return empty if empty in kind.labels else None


def _labels(project: Project) -> list[dict[str, Any]]:
    kind = project.scheme
    descriptions = {label.name: label.description for label in kind.own_labels or ()}
    return [
        {"name": name, "title": project.title_of(name), "description": descriptions.get(name, "")}
        # A project's own label must not be taken for a class of the page, such as `row`.
        | {"hidden": name in project.hidden_labels, "tone": name if name in _TONED else ""}
        for name in kind.labels
    ]


def _numbered_labels(project: Project) -> list[dict[str, Any]]:
    apart = (_empty_label(project.scheme), VOID)
    return [label for label in _labels(project) if label["name"] not in apart]


def _label_field(project: Project) -> dict[str, Any] | None:
    """More labels than number keys are searched for, as a field's options are."""
    if len(labels := _numbered_labels(project)) <= NUMBER_KEYS:
        return None
    return describe(Field("label", CHOICE, title=gettext("Label"))) | {"options": labels}


def _label_buttons(project: Project) -> list[dict[str, Any]]:
    """When a label is hidden, the others keep the keys that annotators are used to."""
    empty, numbered = _empty_label(project.scheme), _numbered_labels(project)
    buttons = [label | {"key": str(number)} for number, label in enumerate(numbered, start=1)]
    if len(buttons) > NUMBER_KEYS:
        buttons = []
    if empty is not None:
        label = next((each for each in _labels(project) if each["name"] == empty), {"name": empty})
        # If this is the only button, its label's name would not say what the key is for.
        unmarked = bool(project.scheme.marks_field) and not numbered
        buttons.append(label | {"key": "Space", "unmarked": unmarked})
    return [button for button in buttons if not button.get("hidden")]
