"""Run a job in a worker. The same job's id may arrive any number of times."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from baobian.errors import UserError, gettext_noop
from baobian.jobs.attempt import Attempt, HelperAttempt, SupersededError
from baobian.jobs.registry import JOB_KINDS
from baobian.models import Job
from baobian.outages import explain_deletion, explain_outage, is_disk_full

_MAX_RETRY_DELAY = timedelta(hours=6)

logger = logging.getLogger(__name__)


def run_job(job_id: int) -> None:
    if attempt := _claim(job_id):
        with _heartbeat(attempt), suppress(SupersededError):
            _run(attempt)
    else:
        _help(job_id)
    unclosed = Job.objects.filter(pk=job_id, is_closed=False).exclude(state__in=Job.ACTIVE)
    if job := unclosed.first():
        try:
            JOB_KINDS[job.kind].close(job)
        except Exception as error:
            if not explain_outage(error):
                unclosed.update(touched_at=_next_retry(job))
            raise
        unclosed.update(is_closed=True)


def _next_retry(job: Job) -> datetime:
    """The sweeper retries less and less often. Giving up would leave the job's data forever."""
    now = timezone.now()
    return now + min(now - job.created_at, _MAX_RETRY_DELAY)


@transaction.atomic
def _claim(job_id: int) -> Attempt | None:
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, touched_at=timezone.now()
    )
    return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def _run(attempt: Attempt) -> None:
    try:
        JOB_KINDS[attempt.job.kind].run(attempt)
    except SupersededError:
        raise
    except UserError as error:
        attempt.record(state=Job.State.FAILED, error=error.to_json())
    except Exception as error:
        if (outage := explain_outage(error)) and not is_disk_full(error):
            raise  # After a database outage the sweeper finds the job silent and requeues it.
        if not outage:
            attempt.record()  # If the job was cancelled, its data may be gone, which is no bug.
        logger.exception("Job %s failed", attempt.job.pk)
        fault = UserError(gettext_noop("The job had an internal error. See the server's log."))
        cause = outage or explain_deletion(error) or fault
        attempt.record(state=Job.State.FAILED, error=cause.to_json())


def _help(job_id: int) -> None:
    """A helper's error is only logged. If the share causes it, the job's own worker gets it too."""
    job = Job.objects.filter(pk=job_id, state=Job.State.RUNNING).first()
    if job and job.shares and (help_with := JOB_KINDS[job.kind].help):
        with suppress(SupersededError, UserError):
            help_with(HelperAttempt(job))


@contextmanager
def _heartbeat(attempt: Attempt) -> Iterator[None]:
    """Send heartbeats between batches too: reading a large file takes a while."""
    stopped = threading.Event()

    def beat() -> None:
        with suppress(SupersededError):
            while not stopped.wait(settings.JOB_SILENCE_SECONDS / 4):
                try:
                    attempt.record()
                except DatabaseError:
                    logger.warning("Job %s missed a heartbeat", attempt.job.pk)
                finally:
                    connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
