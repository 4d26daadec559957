"""A track's test texts. The caller has checked permission."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from analysis.models.campaigns import Track
from corpus.models import Document
from corpus.queries import sentences_from, windows_between


class CampaignText(NamedTuple):
    """A sentence or a whole document."""

    id: str
    text: str
    document: str
    domain: str


def documents_in(track: Track) -> QuerySet[Document]:
    """Includes the documents in `track.left_out`."""
    documents = Document.objects.filter(corpus=track.corpus_id, position__lt=track.document_count)
    return documents.filter(subsets=track.subset_id) if track.subset_id else documents


def document_keys(track: Track) -> Iterator[str]:
    for rows in _windows(track, "key"):
        yield from (key for _, key in rows)


def documents(track: Track) -> Iterator[CampaignText]:
    for rows in _windows(track, "key", "text", "domain"):
        yield from (CampaignText(key, text, key, domain) for _, key, text, domain in rows)


def sentences(track: Track) -> Iterator[CampaignText]:
    for rows in _windows(track, "key", "text", "domain"):
        found = {pk: rest for pk, *rest in rows}
        ordered = sentences_from(found)
        for pk, key, start, end in ordered.values_list("document", "key", "start", "end"):
            if pk in found:
                document, text, domain = found[pk]
                yield CampaignText(key, text[start:end], document, domain)


def _windows(track: Track, *columns: str) -> Iterator[list[tuple[Any, ...]]]:
    left_out = set(track.left_out)
    for window, _ in windows_between(track.corpus_id, track.subset_id, 0, track.document_count):
        rows = window.values_list("pk", *columns)
        if kept := [row for row in rows if row[0] not in left_out]:
            yield kept
