"""The jobs that count a large corpus's statistics, and that delete a corpus."""

from django.db import transaction
from django.db.models import F, Min, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from baobian.audit import record
from baobian.db import BATCH, delete_in_batches, delete_rows
from baobian.errors import gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from corpus.documents import deletion
from corpus.documents.statistics import COUNT_JOB, count_corpus
from corpus.documents.statistics_cache import Report, Statistics, counting_job
from corpus.models import Corpus, Document, Sentence


def _count(job: Job, report: Report) -> Statistics:
    return count_corpus(Corpus.objects.get(pk=job.parameters["corpus"]), report)


def _page(job: Job) -> str:
    return reverse("corpus-statistics", args=[job.parameters["corpus"]])


def _delete(attempt: Attempt) -> None:
    """Once deletion has begun, cancelling does not stop it."""
    for corpus in _being_deleted(attempt.job):
        with attempt.step(cursor=1, progress=0):
            # A project may have been saved at the same moment as the request.
            deletion.require_unused(corpus)
        _remove(attempt.job, corpus, lambda done: attempt.record(progress=done))
    attempt.record(state=Job.State.DONE, progress=1)


def _close(job: Job) -> None:
    if not job.cursor:
        _being_deleted(job).update(is_ready=True)
    for corpus in _being_deleted(job):
        if deletion.is_in_use(corpus):
            _keep_archived(job)
        else:
            _remove(job, corpus, lambda done: None)


@transaction.atomic
def _keep_archived(job: Job) -> None:
    """Something began to use it during deletion. Renumber the documents that are left."""
    for corpus in _being_deleted(job).select_for_update():
        left = corpus.documents.all()
        if gap := left.aggregate(first=Min("position"))["first"]:
            # No position is held twice, even within one statement.
            for start in range(gap, corpus.document_count, gap):
                moved = left.filter(position__gte=start, position__lt=start + gap)
                moved.update(position=F("position") - gap)
        _being_deleted(job).update(
            is_ready=True,
            is_archived=True,
            document_count=left.count(),
            sentence_count=Sentence.objects.filter(document__corpus=corpus).count(),
        )
        message = gettext_noop("Archived what is left of “%(corpus)s”, since a project uses it")
        record(job.owner, message, corpus=corpus.name)


def _being_deleted(job: Job) -> QuerySet[Corpus]:
    return Corpus.objects.filter(pk=job.parameters["corpus"], is_ready=False)


def _remove(job: Job, corpus: Corpus, report: Report) -> None:
    job_ids = deletion.job_ids_of(corpus)
    for rows in deletion.rows_referring_to(_being_deleted(job)):
        if deletion.is_own(rows.model) and rows.model is not Document:
            _remove_rows(rows)
    documents = corpus.documents.order_by("position").values_list("pk", "position")
    while batch := dict(documents[:BATCH]):
        _remove_rows(Document.objects.filter(pk__in=batch))
        report(min(max(batch.values()) / max(corpus.document_count, 1), 1))
    with transaction.atomic():
        delete_rows(Corpus, _being_deleted(job).select_for_update().values_list("pk", flat=True))
        Job.objects.filter(pk__in=job_ids).delete()
        record(job.owner, gettext_noop("Deleted the corpus “%(corpus)s”"), corpus=corpus.name)


def _remove_rows(rows: QuerySet) -> None:
    """Other apps' rows are never touched: the database refuses, should there be any."""
    for dependents in deletion.rows_referring_to(rows):
        if deletion.is_own(dependents.model):
            _remove_rows(dependents)
    delete_in_batches(rows)


JOBS = {
    COUNT_JOB: counting_job(_("Counting statistics"), _count, _page),
    deletion.DELETE_JOB: JobKind(
        title=_("Deleting a corpus"),
        run=_delete,
        close=_close,
        result_url=lambda job: reverse("corpora"),
        retry_url=lambda job: reverse("corpora"),
    ),
}
