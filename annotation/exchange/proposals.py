"""The columns, scheme and rows of a labelled file, as shown before anything is stored."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext

from annotation.formats.inference import column_values
from annotation.formats.planning import ImportedAnswer
from annotation.formats.reading import LabelFile, possible_fields
from annotation.formats.report import TransferReport
from annotation.formats.rows import MAX_COLUMNS
from annotation.kinds import Kind, Row
from annotation.kinds.fields import CHOICE, CHOICES, NUMBER, Field, is_blank, listing
from annotation.kinds.schemes import RESERVED_ROW_KEYS, scheme_of, with_scheme
from annotation.models import Project
from annotation.titles import field_title, scheme_title
from corpus.formats.readers import cell_text

_EXAMPLE_LENGTH = 60
_ROWS_SHOWN, _CHARACTERS_SHOWN = 6, 300


def table_of(detected: Row) -> Row | None:
    """What the reader of rows detected. Lists keep their order in any database."""
    if "columns" not in detected:
        return None
    rows = detected.get("rows", ())
    columns = [
        {"name": name, "role": role, "cells": [row.get(name, "") for row in rows]}
        for name, role in detected["columns"].items()
    ]
    return {key: each for key, each in detected.items() if key != "rows"} | {"columns": columns}


def proposal_of(file: LabelFile, plan: Mapping[int, list[ImportedAnswer]], *, is_new: bool) -> Row:
    """Plain JSON. `columns` lists each further key of a row, with the field that it could be."""
    scheme, possible = scheme_of(file.kind), possible_fields(file) if is_new else {}
    chosen = [field for field in scheme.get("fields", ()) if field["name"] in file.chosen_fields]
    columns = [{"name": field["name"], "field": field, "example": ""} for field in chosen]
    for name, values in list(column_values(file.records).items())[: MAX_COLUMNS if is_new else 0]:
        example = cell_text(next((value for value in values if not is_blank(value)), None))
        is_free = name not in (*RESERVED_ROW_KEYS, *file.kind.context)
        field = possible[name] if is_free else None
        columns.append({"name": name, "field": field, "example": example[:_EXAMPLE_LENGTH]})
    return {
        "kind": file.kind.name,
        "scheme": scheme,
        "allow_neutral": file.allow_neutral,
        "fields": [field["name"] for field in chosen],
        "columns": columns,
        "labelled": sum(record.is_labelled for record in file.records),
        "examples": _examples(file.kind, plan),
    }


def _examples(kind: Kind, plan: Mapping[int, list[ImportedAnswer]]) -> list[Row]:
    """The first answer with each label, then the first with marks, then any."""
    answers = list(chain.from_iterable(plan.values()))
    numbers = range(len(answers))
    by_label = {answers[number].answer.label: number for number in reversed(numbers)}
    marked = (number for number in numbers if answers[number].answer.marks)
    best = chain(by_label.values(), islice(marked, _ROWS_SHOWN), numbers[:_ROWS_SHOWN])
    shown = (answers[number] for number in sorted(islice(dict.fromkeys(best), _ROWS_SHOWN)))
    return [
        {
            "place": each.place,
            "annotator": each.person,
            "text": each.text[: _CHARACTERS_SHOWN + 1],
            "answer": kind.dump(each.answer),
        }
        for each in shown
    ]


def shown_proposal(proposal: Row, into: Project | None) -> dict[str, Any]:
    """Its answers have the scheme of that moment, which the project's may have left since."""
    kind = with_scheme(proposal["kind"], proposal["scheme"])
    project = Project(kind=kind.name, scheme_json=proposal["scheme"])
    project.titles = into.titles if into else {}
    facts = [(gettext("Labelled rows"), f"{proposal['labelled']} / {proposal['rows']}")]
    return {
        "facts": facts if into else facts + _scheme_facts(project, proposal),
        "project": project,
        "examples": proposal.get("examples", ()),
        "limit": _CHARACTERS_SHOWN,
        **TransferReport(proposal.get("report")).describe(gettext),
    }


def _scheme_facts(project: Project, proposal: Row) -> list[tuple[str, str]]:
    kind = project.scheme
    facts = [
        (gettext("Scheme"), scheme_title(kind)),
        (gettext("Labels"), ", ".join(map(project.title_of, kind.labels)) or "—"),
        *_mark_facts(kind, proposal["allow_neutral"]),
    ]
    fixed = (field for field in kind.fields if field.name not in proposal["fields"])
    facts += [(field_title(field), field_summary(field)) for field in fixed]
    if kind.context:
        facts.append((gettext("Shown with each item"), ", ".join(kind.context)))
    return facts


def field_summary(field: Field) -> str:
    if field.type == NUMBER:
        summary = gettext("A number from %(min)s to %(max)s, with a tolerance of %(tolerance)s")
    elif field.type == CHOICE:
        summary = gettext("One of %(count)s: %(options)s")
    elif field.type == CHOICES:
        summary = gettext("Any of %(count)s: %(options)s")
    else:
        summary = gettext("For each of %(rows)s rows, one of: %(options)s")
    return summary % {
        **{key: f"{getattr(field, key):g}" for key in ("min", "max", "tolerance")},
        "count": len(field.options),
        "options": listing(field.options),
        "rows": len(field.rows),
    }


def _mark_facts(kind: Kind, allow_neutral: bool) -> list[tuple[str, str]]:
    if not kind.marks_field:
        return []
    spans = [
        gettext("%(span)s (may be outside the text)") % {"span": field_title(span)}
        if span.outside
        else field_title(span)
        for span in kind.mark_spans
        if not span.hidden
    ]
    if kind.polarity_from:
        polarity = gettext("Follows from “%(field)s”") % {"field": kind.polarity_from}
    elif allow_neutral:
        polarity = gettext("Positive, negative or neutral")
    else:
        polarity = gettext("Positive or negative")
    facts = [(gettext("Spans of a mark"), ", ".join(spans)), (gettext("Polarity"), polarity)]
    return facts + [(field_title(field), field_summary(field)) for field in kind.mark_fields]
