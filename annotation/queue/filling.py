"""Turn sentences and pairs into items, each with its ticket."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.formats.offsets import opening_of
from annotation.models import Item, Occurrence, Project
from annotation.queue.counts import item_count
from annotation.queue.state import issue_first_tickets
from baobian.batching import batches
from baobian.db import BATCH, insert_rows
from corpus.models import Document
from corpus.queries import SentenceText, columns_of, sentences_from

_SENTENCE_COLUMNS = ("sentence_id", "key", "text")


class PairItem(NamedTuple):
    sentence_id: int
    key: str
    text: str
    topic_id: int | None
    candidate: str | None


def sentences_of(documents: QuerySet[Document]) -> Iterator[SentenceText]:
    """In order, reading each document only once."""
    texts = dict(documents.values_list("pk", "text"))
    rows = sentences_from(texts).values_list("pk", "key", "document", "start", "end")
    for pk, key, document, start, end in rows:
        if document in texts:
            yield SentenceText(pk, key, texts[document][start:end])


def item_rows(project: Project, *columns: str) -> Iterator[tuple[Any, ...]]:
    made, last = project.items.order_by("position").values_list("position", *columns), 0
    while rows := list(made.filter(position__gt=last)[:BATCH]):
        yield from (row[1:] for row in rows)
        last = rows[-1][0]


def identities_of(project: Project, sentences: Sequence[tuple[int, str]]) -> list[bytes | int]:
    """For each (id, text), what the sentences of one item share: their text and their context."""
    if not project.share_duplicates:
        return [pk for pk, _text in sentences]
    columns: dict[int, dict[str, str]] = {}
    for batch in batches(sentences, BATCH) if (names := project.scheme.context) else ():
        columns |= columns_of((pk for pk, _text in batch), names)
    shown = (repr((text, columns.get(pk))) if columns else text for pk, text in sentences)
    return [blake2b(each.encode(), digest_size=16).digest() for each in shown]


class ItemMaker:
    """Remembers a digest of each text, which is far quicker than asking the database for it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.item_ids: dict[bytes | int, int] = {}
        for rows in batches(item_rows(project, "pk", "sentence", "text"), BATCH):
            identities = identities_of(project, [row[1:] for row in rows])
            self.item_ids.update(zip(identities, (row[0] for row in rows), strict=True))

    def add(self, sentences: Sequence[SentenceText]) -> None:
        """The caller is in a transaction, and is the only one adding to this project."""
        identities = identities_of(self.project, [(each.pk, each.text) for each in sentences])
        new: dict[bytes | int, SentenceText] = {}
        for identity, sentence in zip(identities, sentences, strict=True):
            if identity not in self.item_ids:
                new.setdefault(identity, sentence)
        added = _append(self.project, _SENTENCE_COLUMNS, new.values())
        self.item_ids.update(zip(new, added, strict=True))
        _add_occurrences(self.project, sentences, map(self.item_ids.__getitem__, identities))


def add_pair_items(project: Project, items: Sequence[PairItem]) -> None:
    """Like `ItemMaker.add`, but no two pairs ever share an item."""
    _add_occurrences(project, items, _append(project, PairItem._fields, items))


def _append(project: Project, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[int]:
    project_id, first = project.pk, item_count(project) + 1
    reserved = 0
    if first <= project.calibration:
        # Without the lock, calibration might end now and leave these items waiting for it.
        current = Project.objects.select_for_update(no_key=True).get(pk=project_id)
        reserved = current.calibration if current.is_calibrating else 0

    def state_at(position: int) -> str:
        return "calibration" if position <= reserved else "open"

    insert_rows(
        Item,
        ("project_id", "position", "state", "round", "opening", *columns),
        (
            (project_id, position, state_at(position), 1, opening_of(row[2]), *row)
            for position, row in enumerate(rows, first)
        ),
    )
    added = project.items.filter(position__gte=first).order_by("position")
    added_ids = list(added.values_list("pk", flat=True))
    queued = ((pk, position) for position, pk in enumerate(added_ids, first) if position > reserved)
    issue_first_tickets(project_id, queued)
    return added_ids


def _add_occurrences(
    project: Project, rows: Sequence[SentenceText | PairItem], item_ids: Iterable[int]
) -> None:
    project_id = project.pk
    insert_rows(
        Occurrence,
        ("project_id", "sentence_id", "item_id"),
        ((project_id, row[0], item) for row, item in zip(rows, item_ids, strict=True)),
    )
