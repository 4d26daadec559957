"""A track's test texts. The caller has checked permission."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from analysis.models.tracks import Track
from annotation.kinds import Row
from annotation.releases import reading
from annotation.releases.splits import TEST
from corpus.models import Document
from corpus.queries import column_texts, sentences_from, windows_between


class CampaignText(NamedTuple):
    """A sentence or a whole document."""

    id: str
    text: str
    document: str
    domain: str
    # The columns that the scheme shows with it.
    context: Mapping[str, str] = {}

    def as_row(self) -> Row:
        where = {"document": self.document, "domain": self.domain}
        return {"id": self.id, "text": self.text, **self.context, **where}


def documents_in(track: Track) -> QuerySet[Document]:
    """Includes the documents in `track.left_out`, and those outside a release's test split."""
    documents = Document.objects.filter(corpus=track.corpus_id, position__lt=track.document_count)
    return documents.filter(subsets=track.subset_id) if track.subset_id else documents


def document_keys(track: Track) -> Iterator[str]:
    if track.test_release:
        return (each.id for each in documents(track))
    return _corpus_keys(track)


def documents(track: Track) -> Iterator[CampaignText]:
    if track.test_release:
        for key, found in groupby(sentences(track), attrgetter("document")):
            parts = list(found)
            yield parts[0]._replace(id=key, text="".join(each.text for each in parts))
    else:
        for window in _document_windows(track):
            yield from window.values()


def sentences(track: Track) -> Iterator[CampaignText]:
    if track.test_release:
        rows: Iterable[Row] = reading.release_rows(track.test_release, TEST)
        if track.subset_id:
            keys = set(_corpus_keys(track))
            rows = (row for row in rows if row["document"] in keys)
        names = track.scheme.context
        for row in rows:
            cells = column_texts(row, names)
            yield CampaignText(row["id"], row["text"], row["document"], row["domain"], cells)
        return
    for found in _document_windows(track):
        ordered = sentences_from(found)
        for pk, key, start, end in ordered.values_list("document", "key", "start", "end"):
            if pk in found:
                document, text, _, domain, context = found[pk]
                yield CampaignText(key, text[start:end], document, domain, context)


def _corpus_keys(track: Track) -> Iterator[str]:
    for rows in _windows(track, "key"):
        yield from (key for _, key in rows)


def _document_windows(track: Track) -> Iterator[dict[int, CampaignText]]:
    names = track.scheme.context

    def text_of(key: str, text: str, domain: str, *more: Any) -> CampaignText:
        cells = {"domain": domain, "medium": more[0]} | more[1] if more else None
        return CampaignText(key, text, key, domain, column_texts(cells, names) if cells else {})

    for rows in _windows(track, "key", "text", "domain", *(("medium", "columns") if names else ())):
        yield {pk: text_of(*rest) for pk, *rest in rows}


def _windows(track: Track, *columns: str) -> Iterator[list[tuple[Any, ...]]]:
    left_out = set(track.left_out)
    for window, _ in windows_between(track.corpus_id, track.subset_id, 0, track.document_count):
        rows = window.values_list("pk", *columns)
        if kept := [row for row in rows if row[0] not in left_out]:
            yield kept
