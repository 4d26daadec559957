"""What an import added and left out, for the pages and the API."""

from collections.abc import Iterator
from typing import Any

from baobian.db import BATCH
from baobian.jobs.services import error_of
from corpus.models.imports import Import

DROP_COLUMNS = ("reason", "file", "line", "id", "text")


def describe_import(import_: Import) -> dict[str, Any]:
    return {
        "id": import_.pk,
        "corpus": import_.corpus_id,
        "job": import_.job_id,
        "state": import_.job.state,
        "error": error_of(import_.job),
        "origin": import_.origin,
        "source": import_.source,
        "created_at": import_.job.created_at,
        "documents": import_.document_count,
        "sentences": import_.sentence_count,
        "dropped": import_.dropped,
        "unchanged": import_.is_unchanged,
    }


def count_listed(import_: Import) -> int:
    return import_.drops.order_by("-number").values_list("number", flat=True).first() or 0


def dropped_rows(import_: Import) -> Iterator[tuple[Any, ...]]:
    """The cells of DROP_COLUMNS."""
    rows = import_.drops.order_by("number").values_list("reason", "file", "line", "key", "text")
    for first in range(0, count_listed(import_), BATCH):
        yield from rows.filter(number__gt=first, number__lte=first + BATCH)
