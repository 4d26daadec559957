"""What an import took and left out, for pages and the API alike."""

from collections.abc import Iterator
from typing import Any

from baobian.db import BATCH
from baobian.jobs.services import error_of
from corpus.imports.filters import REPEATED
from corpus.models.imports import Import

DROP_COLUMNS = ("reason", "file", "line", "id", "text")


def describe_import(intake: Import) -> dict[str, Any]:
    return {
        "id": intake.pk,
        "corpus": intake.corpus_id,
        "job": intake.job_id,
        "state": intake.job.state,
        "error": error_of(intake.job),
        "origin": intake.origin,
        "source": intake.source,
        "created_at": intake.job.created_at,
        "documents": intake.document_count,
        "sentences": intake.sentence_count,
        "dropped": intake.dropped,
    }


def count_listed(intake: Import) -> int:
    return sum(count for reason, count in intake.dropped.items() if reason != REPEATED)


def dropped_rows(intake: Import) -> Iterator[tuple[Any, ...]]:
    """The cells of DROP_COLUMNS."""
    rows = intake.drops.order_by("number").values_list("reason", "file", "line", "key", "text")
    for first in range(0, count_listed(intake), BATCH):
        yield from rows.filter(number__gt=first, number__lte=first + BATCH)
