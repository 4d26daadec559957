"""Show an answer on a page, with the project's label names."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation.kinds import Kind
from annotation.kinds.answers import Mark, MarkedSpan, Span, Values
from annotation.kinds.fields import GRID, Field
from annotation.models import Item, Project
from annotation.titles import FIELD_NAMES, LABEL_NAMES, field_title, shown_values

register = template.Library()

_POLARITIES = {
    1: ("positive", "+", _("Positive")),
    -1: ("negative", "−", _("Negative")),
    0: ("neutral", "○", _("Neutral")),
}
_TONES: dict[object, str] = {polarity: tone for polarity, (tone, *_rest) in _POLARITIES.items()}


@register.filter
def title_of(project: Project, name: str) -> str:
    return project.title_of(name)


@register.filter
def tone_of(label: str) -> str:
    """The label's CSS class. A project's own label could be the name of any class."""
    return label if label in LABEL_NAMES else ""


@register.inclusion_tag("annotation/tags/answer.html")
def answer(project: Project, row: Mapping[str, Any], label: bool = True) -> dict[str, Any]:
    """The label, and a chip for each value and each mark."""
    kind = project.scheme
    loaded = kind.load(row)
    return {
        "label": tone_of(loaded.label),
        "title": label and loaded.label and project.title_of(loaded.label),
        "reason": loaded.reason and project.title_of(loaded.reason),
        "values": list(_value_chips(kind.fields, loaded.values)),
        "marks": [_mark_chip(kind, mark) for mark in loaded.marks],
        "is_empty": not (loaded.label or loaded.values or loaded.marks),
    }


@register.inclusion_tag("annotation/tags/context.html")
def context_columns(
    item: Item | Mapping[str, Any], by_sentence: Mapping[int, Any] | None = None
) -> dict[str, Any]:
    """The columns shown with an item, from the view's `columns_of`, or a row's own `columns`."""
    if isinstance(item, Item):
        columns = (by_sentence or {}).get(item.sentence_id)
    else:
        columns = item.get("columns")
    shown = (columns or {}).items()
    return {"columns": [(FIELD_NAMES.get(name, name), text) for name, text in shown if text]}


@register.inclusion_tag("annotation/tags/marked_text.html")
def marked_text(
    project: Project, text: str, row: Mapping[str, Any] | None, limit: int | None = None
) -> dict[str, Any]:
    """The text up to `limit` characters, with each mark highlighted and its other spans underlined.

    A mark without a phrase is highlighted at its first span.
    """
    marks, shown = project.scheme.load(row).marks if row else (), text[:limit]
    toned = [(anchor, _POLARITIES[mark.polarity]) for mark in marks if (anchor := mark.anchor)]
    spans: list[tuple[Span, str]] = [(span, tone) for span, (tone, *_rest) in toned]
    spans += [(mark.target_span, "target") for mark in marks if mark.target_span]
    spans += [(each.span, "further") for mark in marks for each in mark.spans if each.span]
    edges = {0, len(shown), *(min(edge, len(shown)) for span, _name in spans for edge in span)}
    pieces = [
        (
            shown[start:end],
            " ".join(sorted({name for span, name in spans if start in range(*span)})),
            "".join(sorted({sign for span, (_tone, sign, _name) in toned if span[1] == end})),
        )
        for start, end in pairwise(sorted(edges))
    ]
    return {"pieces": pieces, "is_cut": len(shown) < len(text)}


def _mark_chip(kind: Kind, mark: Mark) -> dict[str, Any]:
    tone, sign, polarity = _POLARITIES[mark.polarity]
    spans = {each.name: each for each in mark.spans}
    if mark.target:
        spans["target"] = MarkedSpan("target", mark.target, mark.target_span)
    return {
        "tone": tone,
        "sign": sign,
        "polarity": polarity,
        "target": spans.get("target"),
        "phrase": mark.text,
        "spans": [
            (field_title(part), spans[part.name])
            for part in kind.further_spans
            if part.name in spans
        ],
        "values": list(shown_values(kind.mark_fields, mark.values)),
    }


def _value_chips(fields: Iterable[Field], values: Values) -> Iterator[tuple[str, str, str]]:
    """Two grids may have the same rows, so then each row names its grid."""
    has_grids = sum(field.type == GRID for field in fields) > 1
    for field in fields:
        prefix = f"{field_title(field)} · " if has_grids and field.type == GRID else ""
        is_polar = all(option.name in _TONES for option in field.options)
        for title, text, option in shown_values([field], values):
            yield prefix + title, text, _TONES.get(option, "neutral") if is_polar else "neutral"
