"""Delete a corpus that nothing depends on."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import ForeignObjectRel, Model, Q, QuerySet

from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from corpus import access
from corpus.models import Corpus

DELETE_JOB = "delete-corpus"


@transaction.atomic
def delete_corpus(actor: User, corpus_id: int) -> Job:
    """The corpus is hidden immediately, and a job deletes its rows."""
    corpus = access.lock_corpus(actor, corpus_id)
    require_unused(corpus)
    jobs = Job.objects.filter(Q(pk__in=job_ids_of(corpus)) | Q(parameters__corpus=corpus.pk))
    if jobs.filter(is_closed=False).exists():
        raise ConflictError(gettext_noop("A job is working on this corpus. Wait until it ends."))
    Corpus.objects.filter(pk=corpus.pk).update(is_ready=False)
    return start_job(actor, DELETE_JOB, corpus.name, corpus=corpus.pk)


def require_unused(corpus: Corpus) -> None:
    if is_in_use(corpus):
        raise ConflictError(
            gettext_noop("A project or campaign uses this corpus, so it can only be archived.")
        )


def is_in_use(corpus: Corpus) -> bool:
    """Whether any row of a higher app, which this app cannot import, refers to the corpus."""
    dependents = rows_referring_to(Corpus.objects.filter(pk=corpus.pk))
    return any(rows.exists() for rows in dependents if not is_own(rows.model))


def job_ids_of(corpus: Corpus) -> set[int]:
    """The jobs that the corpus and its parts point at."""
    found = {corpus.job_id}
    for rows in rows_referring_to(Corpus.objects.filter(pk=corpus.pk)):
        for field in rows.model._meta.concrete_fields:
            if field.related_model is Job:
                found.update(rows.values_list(field.name, flat=True))
    return found


def is_own(model: type[Model]) -> bool:
    return model._meta.app_label == Corpus._meta.app_label


def rows_referring_to(rows: QuerySet) -> Iterator[QuerySet]:
    """For each foreign key to the rows' model, the rows that refer to one of them."""
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel) and not link.many_to_many:
            yield link.field.model._base_manager.filter(**{f"{link.field.name}__in": rows})
