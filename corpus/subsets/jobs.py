"""The job that draws a subset."""

from collections.abc import Iterator

from django.db.models import Value
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from baobian.audit import record
from baobian.db import insert_rows
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from corpus import access
from corpus.models import Corpus, Subset
from corpus.queries import document_windows
from corpus.subsets.sampling import draw
from corpus.subsets.services import SAMPLE_JOB, require_unused_name


def _sample(attempt: Attempt) -> None:
    job = attempt.job
    corpus = Corpus.objects.get(pk=job.parameters["corpus"])
    settings = {name: job.parameters[name] for name in ("by", "size", "seed")}
    strata = draw(_members(attempt, corpus, settings["by"]), settings["size"], settings["seed"])
    if not strata:
        raise InputError(gettext_noop("Every document of the corpus is excluded."))
    sizes = [{"name": s.name, "available": s.available, "drawn": len(s.drawn)} for s in strata]
    documents = sorted(document for stratum in strata for document in stratum.drawn)
    # In one step, so that nobody can use an incomplete subset.
    with attempt.last_step():
        require_unused_name(access.lock_corpus(job.owner, corpus.pk), job.subject)
        subset = corpus.subsets.create(name=job.subject, strata=sizes, job=job, **settings)
        rows = ((subset.pk, document) for document in documents)
        insert_rows(Subset.documents.through, ("subset_id", "document_id"), rows)
        message = gettext_noop("Drew the subset “%(name)s” of “%(corpus)s”")
        record(job.owner, message, name=subset.name, corpus=corpus.name)


def _members(attempt: Attempt, corpus: Corpus, by: str) -> Iterator[tuple[int, str, str]]:
    read = 0
    for window in document_windows(corpus):
        rows = list(window.filter(is_excluded=False).values_list("pk", "key", by or Value("")))
        yield from rows
        read += len(rows)
        attempt.record(progress=read / corpus.document_count)


def _subsets_url(job: Job) -> str:
    return reverse("corpus-subsets", args=[job.parameters["corpus"]])


JOBS = {
    SAMPLE_JOB: JobKind(
        title=_("Drawing a sample"), run=_sample, result_url=_subsets_url, retry_url=_subsets_url
    ),
}
