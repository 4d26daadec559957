"""Find the added documents that the corpus already has."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b
from typing import Any

import orjson
from django.db.models import Count, Max, Q, QuerySet, TextField
from django.db.models.functions import Cast

from baobian.db import BATCH, insert_rows, refresh_statistics
from corpus.formats import DocumentRecord
from corpus.imports.filters import CHANGED, REPEATED
from corpus.models import Corpus, Document
from corpus.models.imports import Fingerprint

_SORTED = orjson.OPT_SORT_KEYS


class Repeats:
    """A document is identified by its id if it has one, and otherwise by its text and columns.

    Many people write the same 好评, so a row is new when the added file has more copies of it than
    the corpus.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._seen: Counter[int] = Counter()
        last = corpus.fingerprints.aggregate(last=Max("position"))["last"]
        self._indexed = 0 if last is None else last + 1

    def index(self, step: Callable[[], AbstractContextManager[None]]) -> None:
        """Store the missing fingerprints. No other import of this corpus may be running."""
        corpus = self._corpus
        firsts = range(self._indexed, corpus.document_count, BATCH)
        for first in firsts:
            self._indexed = min(first + BATCH, corpus.document_count)
            documents = corpus.documents.filter(position__gte=first, position__lt=self._indexed)
            rows = [(corpus.pk, *each) for each in self._fingerprints(documents)]
            with step():
                insert_rows(Fingerprint, ("corpus_id", "position", "key", "text", "row"), rows)
        if len(firsts) > 1:
            refresh_statistics(Fingerprint)

    def reasons(self, entries: Sequence[DocumentRecord]) -> list[str | None]:
        """For each entry, the reason to leave it out, or None. Pass every entry once, in order."""
        keys = [self._digest(entry.id.encode()) for entry in entries]
        rows = [
            None if each.has_own_id else self._row(each.text, each.domain, each.medium, each.fields)
            for each in entries
        ]
        stored = Fingerprint.objects.all()
        unindexed = list(self._fingerprints(self._unindexed(entries)))
        if unindexed:  # An addition may have indexed them since.
            stored = stored.filter(position__lt=self._indexed)
        known = dict(stored.filter(key__in=keys).values_list("key", "text"))
        unnamed = {row for row in rows if row is not None}
        counted = stored.filter(row__in=unnamed).values_list("row").annotate(Count("pk"))
        copies = Counter(dict(counted))
        for _, key, text, digest in unindexed:
            known[key] = text
            copies[digest] += 1
        reasons: list[str | None] = []
        for entry, key, row in zip(entries, keys, rows, strict=True):
            if row is not None and self._seen[row] < copies.get(row, 0):
                self._seen[row] += 1
                reasons.append(REPEATED)
            elif key in known:
                is_same = known[key] == self._digest(entry.text.encode())
                reasons.append(REPEATED if is_same else CHANGED)
            else:
                reasons.append(None)
        return reasons

    def _unindexed(self, entries: Sequence[DocumentRecord]) -> QuerySet[Document]:
        """A preview stores no fingerprints, so it searches the documents that have none."""
        if self._indexed >= self._corpus.document_count:
            return Document.objects.none()
        return self._corpus.documents.filter(
            Q(key__in=[entry.id for entry in entries if entry.has_own_id])
            | Q(text__in={entry.text for entry in entries if not entry.has_own_id}),
            position__gte=self._indexed,
            position__lt=self._corpus.document_count,
        )

    def _fingerprints(self, documents: QuerySet[Document]) -> Iterator[tuple[int, int, int, int]]:
        raw = Cast("columns", TextField())
        cells = documents.values_list("position", "key", "text", "domain", "medium", raw)
        for position, key, text, domain, medium, columns in cells.iterator(100):
            row = self._row(text, domain, medium, orjson.loads(columns))
            yield position, self._digest(key.encode()), self._digest(text.encode()), row

    def _row(self, text: str, domain: str, medium: str, columns: Mapping[str, Any]) -> int:
        """The same whether a table or JSON holds the row, and whichever sheet."""
        cells = {
            name: cell if type(cell) is str else _as_cell(cell)
            for name, cell in columns.items()
            if cell not in ("", None) and name != "sheet"
        }
        return self._digest(orjson.dumps((text, domain, medium, cells), option=_SORTED))

    def _digest(self, value: bytes) -> int:
        """Salted with the corpus, so that a look-up needs no other condition."""
        digest = blake2b(value, digest_size=8, salt=self._corpus.pk.to_bytes(8))
        return int.from_bytes(digest.digest(), signed=True)


def _as_cell(value: object) -> str:
    """PostgreSQL reorders an object's keys, and writes 1e16 out as a whole number."""
    is_whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if is_whole else orjson.dumps(value, option=_SORTED).decode()
