"""Show an answer on a page, with the project's label names."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation.kinds.answers import Mark
from annotation.models import Project

register = template.Library()

_POLARITIES = {
    1: ("positive", "+", _("Positive")),
    -1: ("negative", "−", _("Negative")),
    0: ("neutral", "○", _("Neutral")),
}


@register.filter
def title_of(project: Project, name: str) -> str:
    return project.title_of(name)


@register.inclusion_tag("annotation/tags/answer.html")
def answer(project: Project, row: Mapping[str, Any]) -> dict[str, Any]:
    """The label, and a chip for each mark."""
    loaded = project.scheme.load(row)
    return {
        "label": loaded.label,
        "title": project.title_of(loaded.label),
        "reason": loaded.reason and project.title_of(loaded.reason),
        "marks": [(mark, *_POLARITIES[mark.polarity]) for mark in loaded.marks],
    }


@register.inclusion_tag("annotation/tags/marked_text.html")
def marked_text(
    project: Project, text: str, row: Mapping[str, Any] | None, limit: int | None = None
) -> dict[str, Any]:
    """The text up to `limit` characters, with phrases highlighted and targets underlined."""
    marks, shown = project.scheme.load(row).marks if row else (), text[:limit]
    spans = [span for mark in marks for span in (mark.span, mark.target_span) if span]
    edges = sorted({0, len(shown), *(min(edge, len(shown)) for span in spans for edge in span)})
    pieces = [
        (shown[start:end], _classes(marks, start), _signs(marks, end))
        for start, end in pairwise(edges)
    ]
    return {"pieces": pieces, "is_cut": len(shown) < len(text)}


def _classes(marks: tuple[Mark, ...], at: int) -> str:
    classes = {_POLARITIES[mark.polarity][0] for mark in marks if at in range(*mark.span)}
    if any(mark.target_span and at in range(*mark.target_span) for mark in marks):
        classes.add("target")
    return " ".join(sorted(classes))


def _signs(marks: tuple[Mark, ...], end: int) -> str:
    return "".join(sorted({_POLARITIES[mark.polarity][1] for mark in marks if mark.span[1] == end}))
