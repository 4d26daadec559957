"""The agreement page's tables, with the titles that people see.

A large project's statistics are stored, and may be older than a field that was added since.
"""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.agreement.marks import levels_of
from annotation.kinds import Kind
from annotation.kinds.fields import CHOICE, GRID, Field
from annotation.models import Project
from annotation.titles import field_title, option_title

GROUP_NAMES = {
    "all": _("All items"),
    "unaided": _("Without a suggestion"),
    "suggested": _("With a suggestion"),
}
PEOPLE_NAMES = {"experts": _("Experts"), "students": _("Students"), "crowd": _("Crowd workers")}
_LEVEL_NAMES = {
    "targets": _("Targets"),
    "phrases": _("Phrases"),
    "triples": _("Whole triples"),
    "words": _("Opinion words"),
    "words_with_polarity": _("Words with their polarity"),
}
_SHADES = 4

Statistics = dict[str, Any]


def agreement_tables(
    project: Project, group: Statistics, pairs: Iterable[Statistics]
) -> dict[str, Any]:
    kind, members = project.scheme, project.members.select_related("user")
    titles = {each.user.username: each.user.title for each in members}
    whole = whole_level(kind)
    fields = [_field_row(*each) for each in _fields(kind, group)]
    return {
        "has_labels": kind.has_labels,
        "pair_columns": 1 + kind.has_labels + 2 * bool(whole) + len(fields),
        "layers": list(_levels(kind, group["marks"])),
        "fields": fields,
        "confusion": _confusion(project, group) if kind.has_labels else [],
        "pairs": [
            (
                [titles.get(name, name) for name in pair["people"]],
                pair,
                pair["marks"].get(whole),
                [
                    found["kappa" if field.type == CHOICE else "alpha"]
                    for field, found, _of_marks in _fields(kind, pair)
                ],
            )
            for pair in pairs
        ],
    }


def whole_level(kind: Kind) -> str | None:
    return next(reversed(levels_of(kind)), None)


def _levels(kind: Kind, marks: Statistics) -> Iterator[tuple[object, Statistics]]:
    further = {f"{span.name}_spans": field_title(span) for span in kind.further_spans}
    has_no_phrase = kind.has_targets and kind.mark_spans[0].hidden
    for name in levels_of(kind):
        if name in marks and (marks[name]["n"] or not (name == "phrases" and has_no_phrase)):
            yield further.get(name) or _LEVEL_NAMES[name], marks[name]


def _fields(kind: Kind, statistics: Statistics) -> Iterator[tuple[Field, Statistics, bool]]:
    for key, fields in (("fields", kind.fields), ("mark_fields", kind.mark_fields)):
        for field in fields:
            if found := statistics.get(key, {}).get(field.name):
                yield field, found, key == "mark_fields"


def _field_row(field: Field, found: Statistics, of_marks: bool) -> dict[str, Any]:
    options = field.rows if field.type == GRID else field.options
    titles = {option.name: option_title(field, option) for option in options}
    return found | {
        "title": field_title(field),
        "of_marks": of_marks,
        "coefficient": "κ" if field.type == CHOICE else "α",
        "cells": [cell | {"title": titles.get(cell["name"])} for cell in found["cells"]],
    }


def _confusion(project: Project, group: dict[str, Any]) -> list[dict[str, Any]]:
    """Shades are relative to the most frequent disagreement, as the diagonal is far larger."""
    rows = group["confusion"]
    worst = max((n for y, row in enumerate(rows) for x, n in enumerate(row) if x != y), default=0)
    return [
        {
            "title": project.title_of(label),
            "specific": specific,
            "cells": [
                (n, "same" if x == y else f"shade-{n and ceil(_SHADES * n / worst)}")
                for x, n in enumerate(rows[y])
            ],
        }
        for y, (label, specific) in enumerate(zip(group["labels"], group["specific"], strict=True))
    ]
