"""Find the added documents that the corpus already has."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from hashlib import blake2b

from django.db.models import Count, Max

from baobian.db import BATCH, insert_rows, refresh_statistics
from corpus.formats import DocumentRecord
from corpus.imports.filters import CHANGED, REPEATED
from corpus.models import Corpus
from corpus.models.imports import Fingerprint


class Repeats:
    """A document is identified by its id if it has one, and otherwise by its text.

    Many people write the same 好评, so a text is new when the added file has more copies of it than
    the corpus. No other import of this corpus may be running.
    """

    def __init__(self, corpus: Corpus, step: Callable[[], AbstractContextManager[None]]) -> None:
        self._corpus = corpus
        self._seen: Counter[int] = Counter()
        last = corpus.fingerprints.aggregate(last=Max("position"))["last"]
        firsts = range(0 if last is None else last + 1, corpus.document_count, BATCH)
        for first in firsts:
            stop = min(first + BATCH, corpus.document_count)
            documents = corpus.documents.filter(position__gte=first, position__lt=stop)
            rows = [
                (corpus.pk, position, self._digest(key), self._digest(text))
                for position, key, text in documents.values_list(
                    "position", "key", "text"
                ).iterator(100)
            ]
            with step():
                insert_rows(Fingerprint, ("corpus_id", "position", "key", "text"), rows)
        if len(firsts) > 1:
            refresh_statistics(Fingerprint)

    def reasons(self, entries: Sequence[DocumentRecord]) -> list[str | None]:
        """For each entry, the reason to leave it out, or None. Pass every entry once, in order."""
        keys = [self._digest(entry.id) for entry in entries]
        texts = [self._digest(entry.text) for entry in entries]
        unnamed = {text for entry, text in zip(entries, texts, strict=True) if not entry.has_own_id}
        known = dict(Fingerprint.objects.filter(key__in=keys).values_list("key", "text"))
        copies = dict(
            Fingerprint.objects.filter(text__in=unnamed).values_list("text").annotate(Count("pk"))
        )
        reasons: list[str | None] = []
        for entry, key, text in zip(entries, keys, texts, strict=True):
            if not entry.has_own_id and self._seen[text] < copies.get(text, 0):
                self._seen[text] += 1
                reasons.append(REPEATED)
            elif key in known:
                reasons.append(REPEATED if known[key] == text else CHANGED)
            else:
                reasons.append(None)
        return reasons

    def _digest(self, value: str) -> int:
        """Salted with the corpus, so that a look-up needs no other condition."""
        digest = blake2b(value.encode(), digest_size=8, salt=self._corpus.pk.to_bytes(8))
        return int.from_bytes(digest.digest(), signed=True)
