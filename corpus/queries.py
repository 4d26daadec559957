"""Queries for a corpus's documents and sentences, shared by all features."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from baobian.db import BATCH
from corpus.models import Corpus, Document, Sentence

NEIGHBOURS = 2
_MAX_CONTEXT_LENGTH = 300


class SentenceText(NamedTuple):
    pk: int
    key: str
    text: str


def documents_of(corpus: Corpus) -> QuerySet[Document]:
    """Leaves out what an import is still adding."""
    return Document.objects.filter(corpus=corpus, position__lt=corpus.document_count)


def document_windows(corpus: Corpus, subset_id: int | None = None) -> Iterator[QuerySet[Document]]:
    """Every document in order, a batch at a time."""
    return (window for window, _ in windows_between(corpus.pk, subset_id, 0, corpus.document_count))


def windows_between(
    corpus_id: int, subset_id: int | None, start: int, stop: int, size: int = BATCH
) -> Iterator[tuple[QuerySet[Document], int]]:
    """The documents at these positions in batches of `size`, and the position after each batch."""
    documents = Document.objects.order_by("position")
    if not subset_id:
        for first in range(start, stop, size):
            end = min(first + size, stop)
            yield documents.filter(corpus=corpus_id, position__gte=first, position__lt=end), end
        return
    # Start from the subset, because it may be a thousandth of the corpus.
    chosen = documents.filter(subsets=subset_id).values_list("pk", "position")
    rows = [row for row in chosen if start <= row[1] < stop]
    for first in range(0, len(rows), size):
        end = rows[first + size][1] if first + size < len(rows) else stop
        yield documents.filter(pk__in=[pk for pk, _ in rows[first : first + size]]), end


def sentences_from(document_ids: Collection[int]) -> QuerySet[Sentence]:
    """In order. The result may include the sentences of other documents in between."""
    sentences = Sentence.objects.order_by("document", "number")
    first, last = min(document_ids, default=0), max(document_ids, default=0)
    if last - first >= 2 * len(document_ids):
        return sentences.filter(document__in=list(document_ids))
    # A range needs no statistics to be planned well.
    return sentences.filter(document__gte=first, document__lte=last)


def contexts_of(sentence_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """The text `before` and `after` each sentence in its document."""
    rows = list(
        Sentence.objects.filter(pk__in=sentence_ids).values_list("pk", "document", "number")
    )
    steps = range(1, NEIGHBOURS + 1)
    numbers = {number + side * step for *_, number in rows for step in steps for side in (-1, 1)}
    nearby = Sentence.objects.filter(document__in={row[1] for row in rows}, number__in=numbers)
    texts = {
        (document, number): text
        for document, number, text in nearby.values_list("document", "number", Sentence.TEXT)
    }

    def join(document: int, numbers: range) -> str:
        return "".join(texts.get((document, number), "") for number in numbers)

    return {
        pk: {
            "before": join(document, range(number - NEIGHBOURS, number))[-_MAX_CONTEXT_LENGTH:],
            "after": join(document, range(number + 1, number + NEIGHBOURS + 1))[
                :_MAX_CONTEXT_LENGTH
            ],
        }
        for pk, document, number in rows
    }


def columns_of(sentence_ids: Iterable[int], names: Sequence[str]) -> dict[int, dict[str, str]]:
    """These columns of each sentence's document, as text. One that is missing is empty."""
    if not names:
        return {}
    rows = Sentence.objects.filter(pk__in=sentence_ids).values_list(
        "pk", "document__domain", "document__medium", "document__columns"
    )
    return {
        pk: column_texts({"domain": domain, "medium": medium} | columns, names)
        for pk, domain, medium, columns in rows
    }


def column_texts(columns: Mapping[str, object], names: Sequence[str]) -> dict[str, str]:
    return {name: "" if columns.get(name) is None else str(columns[name]) for name in names}


def column_names(documents: QuerySet[Document]) -> Iterator[str]:
    """The name of each column that has a value in these documents, with repeats."""
    for domain, medium, columns in documents.values_list("domain", "medium", "columns"):
        named = columns | {"domain": domain, "medium": medium}
        yield from (name for name, value in named.items() if value not in (None, ""))


def excluded_documents(corpus: Corpus) -> QuerySet[Document]:
    return documents_of(corpus).filter(is_excluded=True).order_by("position")
