"""A project's sentences and documents, against which imported rows are matched."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from annotation.exchange.rows import occurrence_windows, raw
from annotation.formats.matching import ProjectSentence, ProjectText, context_of, subject_of
from annotation.kinds import RETRIEVAL
from annotation.models import Project
from corpus.models import Sentence
from corpus.queries import document_windows


def sentences_in(project: Project) -> Iterator[ProjectText]:
    key = "sentence__document__key" if project.kind == RETRIEVAL.name else "sentence__key"
    columns = ("item", key, "item__text", "item__topic__key", "item__candidate")
    names = project.scheme.context
    more = _context_columns(names, "sentence__document__")
    for window in occurrence_windows(project):
        rows = window.order_by("sentence").values_list(*columns, *more)
        for item, name, text, topic, candidate, *cells in rows:
            subject = subject_of({"topic": topic, "candidate": candidate})
            yield ProjectText(
                name, text, [ProjectSentence(item, text)], subject, _context(cells, names)
            )


def documents_in(project: Project) -> Iterator[ProjectText]:
    if project.holds_pairs or project.corpus.split == "none":
        return
    names = project.scheme.context
    for window in document_windows(project.corpus):
        rows = window.values_list("pk", "key", "text", *_context_columns(names))
        documents = {pk: rest for pk, *rest in rows}
        sentences = Sentence.objects.filter(document__in=documents).order_by("document", "number")
        spans = {pk: rest for pk, *rest in sentences.values_list("pk", "document", "start", "end")}
        occurrences = project.occurrences.filter(
            sentence__gte=min(spans, default=0), sentence__lte=max(spans, default=0)
        )
        items, places = dict(occurrences.values_list("sentence", "item")), defaultdict(list)
        for sentence, (document, start, end) in spans.items():
            if sentence in items:
                text = documents[document][1][start:end]
                places[document].append(ProjectSentence(items[sentence], text, start))
        for document, found in places.items():
            key, text, *cells = documents[document]
            yield ProjectText(key, text, found, context=_context(cells, names))


def _context_columns(names: Sequence[str], path: str = "") -> tuple[Any, ...]:
    return (f"{path}domain", f"{path}medium", raw(f"{path}columns")) if names else ()


def _context(cells: Sequence[Any], names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        return ()
    domain, medium, columns = cells
    return context_of({"domain": domain, "medium": medium} | orjson.loads(columns), names)
