import logging
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext

from baobian.errors import UserError
from baobian.jobs.registry import queue_of
from baobian.models import Job, User

logger = logging.getLogger(__name__)


def start_job(owner: User, kind: str, subject: str, **parameters: Any) -> Job:
    """The caller has checked permission, and its commit wakes a worker."""
    job = Job.objects.create(owner=owner, kind=kind, subject=subject, parameters=parameters)
    transaction.on_commit(partial(wake_worker, job))
    return job


def wake_worker(job: Job) -> None:
    from baobian.celery import job_task  # A web process that starts no job needs no Celery.

    try:
        job_task.apply_async([job.pk], queue=queue_of(job))
    except Exception as error:  # Each broker has its own errors, and none may lose the job.
        logger.warning("Job %s waits for the sweeper, as the broker failed: %s", job.pk, error)


def jobs_of(actor: User) -> QuerySet[Job]:
    return Job.objects.all() if actor.is_superuser else actor.jobs.all()


def job_for(actor: User, job_id: int) -> Job:
    return get_object_or_404(jobs_of(actor), pk=job_id)


def cancel_job(actor: User, job_id: int) -> Job:
    """A running job stops at its next batch. One that has ended stays as it is."""
    job = job_for(actor, job_id)
    cancel_jobs(Job.objects.filter(pk=job_id))
    job.refresh_from_db()
    return job


def cancel_jobs(jobs: QuerySet[Job]) -> None:
    """Waits for a batch that is being written. Afterwards, these jobs can write nothing more."""
    active = jobs.filter(is_closed=False, state__in=Job.ACTIVE)
    for job in active.order_by("pk"):
        if active.filter(pk=job.pk).update(state=Job.State.CANCELLED, touched_at=timezone.now()):
            transaction.on_commit(partial(wake_worker, job))


def error_of(job: Job) -> str | None:
    """Why the job failed, in the reader's language."""
    return UserError.from_json(job.error).render(gettext) if job.error else None
