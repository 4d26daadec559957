"""Bounded samples of texts for methods to train on. The caller has checked permission."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet

from analysis.methods.interface import Progress
from analysis.methods.schemes import in_context
from annotation.models import Item, Project
from annotation.queue.counts import item_count
from annotation.queue.shares import in_audit
from baobian.db import BATCH
from corpus.models import Corpus
from corpus.queries import columns_of, sentences_from, windows_between

Member = TypeVar("Member")

DEFAULT_TEXTS, MAX_TEXTS, MAX_CHARACTERS = 50_000, 200_000, 20_000_000


class Passage(NamedTuple):
    """A sentence or a whole document, with its primary key."""

    pk: int
    id: str
    text: str
    domain: str


def sample(
    members: Iterable[Member], text_of: Callable[[Member], str], size: int, seed: int
) -> tuple[list[Member], int]:
    """An ordered random sample within `size` and `MAX_CHARACTERS`, and the total count."""
    kept: list[tuple[float, int, Member]] = []
    draw, characters, cutoff, count = Random(seed).random, 0, 0.0, 0
    for count, member in enumerate(members, 1):
        # Without the cutoff, late short texts would fill the space of dropped ones, biasing the
        # sample.
        if (priority := draw()) >= cutoff:
            heapq.heappush(kept, (priority, count, member))
            characters += len(text_of(member))
            while len(kept) > size or characters > MAX_CHARACTERS:
                cutoff, _, dropped = heapq.heappop(kept)
                characters -= len(text_of(dropped))
    return [member for _, _, member in sorted(kept, key=lambda each: each[1])], count


def passages(
    corpus: Corpus, subset_id: int | None, *, whole: bool, progress: Progress
) -> Iterator[Passage]:
    """Leaves out excluded documents."""
    for window, end in windows_between(corpus.pk, subset_id, 0, corpus.document_count):
        progress(end / corpus.document_count)
        rows = window.filter(is_excluded=False).values_list("pk", "key", "text", "domain")
        documents = {row[0]: Passage(*row) for row in rows}
        if whole:
            yield from documents.values()
        elif documents:
            yield from _sentences(documents)


def item_rows(project: Project, *columns: str, progress: Progress, **only: Any) -> Iterator[Any]:
    total = item_count(project)
    for first in range(0, total, BATCH):
        progress(first / total)
        window = project.items.filter(position__gt=first, position__lte=first + BATCH, **only)
        yield from rows_of(project, window.order_by("position"), *columns)


def teaching_rows(
    project: Project, *columns: str, progress: Progress, **only: Any
) -> Iterator[Any]:
    """The settled items that a model in the seat, or the language model, may learn from.

    Audit items and hidden checks test it, and gold that a model helped to make repeats its errors.
    """
    only |= {"gold__isnull": False, "gold__model__isnull": True, "is_check": False}
    for *row, pk, former_id in item_rows(
        project, *columns, "id", "former_id", progress=progress, **only
    ):
        if not in_audit(project, former_id or pk):
            yield row


def rows_of(project: Project, items: QuerySet[Item], *columns: str) -> list[Any]:
    """The first of the `columns` is the text, which comes in its context."""
    if not (kind := project.scheme).context:
        return list(items.values_list(*columns))
    rows = list(items.values_list("sentence", *columns))
    found = columns_of([row[0] for row in rows], kind.context)
    return [(in_context(kind, text, found[sentence]), *rest) for sentence, text, *rest in rows]


def _sentences(documents: dict[int, Passage]) -> Iterator[Passage]:
    rows = sentences_from(documents).values_list("document", "pk", "key", "start", "end")
    for document, pk, key, start, end in rows:
        if found := documents.get(document):
            yield Passage(pk, key, found.text[start:end], found.domain)
