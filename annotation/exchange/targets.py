"""A project's sentences and documents, against which imported rows are matched."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import orjson
from django.db.models import QuerySet

from annotation.exchange.rows import occurrence_windows, raw
from annotation.formats.interface import LabelRecord
from annotation.formats.matching import ProjectSentence, ProjectText, context_of, subject_of
from annotation.formats.offsets import OPENING_LENGTH, opening_of, without_spaces
from annotation.kinds import RETRIEVAL
from annotation.models import Occurrence, Project
from corpus.models import Document, Sentence
from corpus.queries import document_windows

# SQLite takes 32,766 values in a statement.
_MAX_SOUGHT = 8000
_TOO_MANY = 10_000


def sentences_in(project: Project, records: Collection[LabelRecord]) -> Iterator[ProjectText]:
    key = "sentence__document__key" if project.kind == RETRIEVAL.name else "sentence__key"
    columns = ("item", key, "item__text", "item__topic__key", "item__candidate")
    names = project.scheme.context
    more = _context_columns(names, "sentence__document__")
    for window in _occurrences_near(project, records):
        rows = window.order_by("sentence").values_list(*columns, *more)
        for item, name, text, topic, candidate, *cells in rows:
            subject = subject_of({"topic": topic, "candidate": candidate})
            yield ProjectText(
                name, text, [ProjectSentence(item, text)], subject, _context(cells, names)
            )


def items_by_text(project: Project) -> dict[tuple[str, str], int]:
    """By each sentence's id and text."""
    rows = project.occurrences.values_list("sentence__key", "item__text", "item")
    return {(key, text): item for key, text, item in rows.iterator()}


def documents_in(project: Project, records: Collection[LabelRecord]) -> Iterator[ProjectText]:
    if project.holds_pairs or project.corpus.split == "none":
        return
    names = project.scheme.context
    near = _documents_near(project, records, range(1, OPENING_LENGTH + 1))
    found = Document.objects.filter(pk__in=near or ()).order_by("position")
    for window in document_windows(project.corpus) if near is None else [found]:
        rows = window.values_list("pk", "key", "text", *_context_columns(names))
        documents = {pk: rest for pk, *rest in rows}
        sentences = Sentence.objects.filter(document__in=documents).order_by("document", "number")
        spans = {pk: rest for pk, *rest in sentences.values_list("pk", "document", "start", "end")}
        occurrences = project.occurrences.filter(sentence__in=sentences.values("pk"))
        items, places = dict(occurrences.values_list("sentence", "item")), defaultdict(list)
        for sentence, (document, start, end) in spans.items():
            if sentence in items:
                text = documents[document][1][start:end]
                places[document].append(ProjectSentence(items[sentence], text, start))
        for document, held in places.items():
            key, text, *cells = documents[document]
            yield ProjectText(key, text, held, context=_context(cells, names))


def _occurrences_near(
    project: Project, records: Collection[LabelRecord]
) -> Iterator[QuerySet[Occurrence]]:
    if (near := _documents_near(project, records, [OPENING_LENGTH])) is None:
        yield from occurrence_windows(project)
    else:
        sentences = Sentence.objects.filter(document__in=near)
        yield project.occurrences.filter(sentence__in=sentences.values("pk"))


def _documents_near(
    project: Project, records: Collection[LabelRecord], lengths: Collection[int]
) -> set[int] | None:
    """The documents that a few rows may be about, or None if it is quicker to read them all.

    A document opens as its first sentence does, which may be short, so it needs many `lengths`.
    """
    if len(records) * len(lengths) > _MAX_SOUGHT:
        return None
    openings = {opening_of(each.text, n) for each in records if each.text for n in lengths}
    ids = {
        str(key)
        for each in records
        if not without_spaces(each.text)
        for key in (each.id, each.row.get("other_id"))
        if key
    }
    items = project.items.filter(opening__in=openings).values_list("pk", flat=True)
    occurrences = Occurrence.objects.filter(item__in=list(items[:_TOO_MANY]))
    near = list(occurrences.values_list("sentence__document", flat=True)[:_TOO_MANY])
    named = project.corpus.documents.filter(key__in=ids | {key.rpartition("-")[0] for key in ids})
    near += named.values_list("pk", flat=True)[:_TOO_MANY]
    return set(near) if len(near) < _TOO_MANY else None


def _context_columns(names: Sequence[str], path: str = "") -> tuple[Any, ...]:
    return (f"{path}domain", f"{path}medium", raw(f"{path}columns")) if names else ()


def _context(cells: Sequence[Any], names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        return ()
    domain, medium, columns = cells
    return context_of({"domain": domain, "medium": medium} | orjson.loads(columns), names)
