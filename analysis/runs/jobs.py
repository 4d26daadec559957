"""The job that scores a run."""

from collections.abc import Iterator
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.models import Run
from analysis.runs.services import SCORE_JOB
from analysis.scoring import (
    Collection,
    CollectionDocument,
    Gold,
    TrackType,
    check_run,
    read_gold,
    score,
    track_type,
)
from annotation.exchange.rows import gold_rows, sentence_rows
from annotation.kinds import RETRIEVAL
from annotation.models import Project
from baobian.db import BATCH
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from baobian.snapshots import snapshot
from baobian.uploads import delete_upload, read_upload
from corpus.formats import Source


def _score(attempt: Attempt) -> None:
    run = attempt.job.run
    project, scored_at = run.project, timezone.now()
    track = track_type(run.track, project.scheme)
    with snapshot():
        collection = _collection(project)
        checked = check_run(track, Source(run.file_name, read_upload(run.upload)), collection)
        gold = None if checked.errors else _gold(project, track, collection)
    run.errors = [error.to_json() for error in checked.errors]
    run.warnings = [warning.to_json() for warning in checked.warnings]
    if checked.errors:
        run.save(update_fields=["errors"])
    parsed = checked.parsed()
    assert gold is not None
    run.scores, run.scored_at = score(parsed, gold).summary, scored_at
    with attempt.last_step():
        run.save()


def _gold(project: Project, track: TrackType, collection: Collection) -> Gold:
    return read_gold(
        track,
        gold_rows(project),
        _unresolved(project),
        topics=collection.topics,
        documents=collection.documents,
    )


def _collection(project: Project) -> Collection:
    if not project.holds_pairs:
        return Collection({row["id"]: row["text"] for row in sentence_rows(project)})
    documents = project.corpus.documents.all()
    if project.scheme is RETRIEVAL:
        return Collection(
            documents=dict.fromkeys(documents.values_list("key", flat=True), CollectionDocument()),
            topics=dict(project.topics.values_list("key", "domain")),
        )
    rows = documents.values_list("key", "text", "domain").iterator(BATCH)
    return Collection(
        documents={key: CollectionDocument(text, domain) for key, text, domain in rows}
    )


def _unresolved(project: Project) -> Iterator[dict[str, Any]]:
    waiting = project.occurrences.filter(item__gold=None)
    if project.scheme is RETRIEVAL:
        columns = {"id": "sentence__document__key", "topic": "item__topic__key"}
    else:
        columns = {"id": "sentence__key"}
    if project.has_candidates:
        columns |= {"text": "item__text", "candidate": "item__candidate"}
    for row in waiting.values_list(*columns.values()).iterator(BATCH):
        yield dict(zip(columns, row, strict=True))


def _discard_unscored(job: Job) -> None:
    for run in Run.objects.filter(job=job, scored_at__isnull=True):
        delete_upload(run.upload)


JOBS = {
    SCORE_JOB: JobKind(
        title=_("Scoring a run"),
        run=_score,
        close=_discard_unscored,
        result_url=lambda job: reverse("run", args=[job.run.pk]),
        retry_url=lambda job: reverse("runs", args=[job.parameters["project"]]),
    ),
}
