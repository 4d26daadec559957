"""Recovers from lost messages and dead workers, so it must not itself depend on either."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from baobian.errors import UserError, gettext_noop
from baobian.jobs.registry import SWEEPS
from baobian.jobs.services import wake_worker
from baobian.models import Job
from baobian.outages import explain_outage

MAX_ATTEMPTS = 5

logger = logging.getLogger(__name__)


def requeue_silent_jobs() -> None:
    now = timezone.now()
    silent = Job.objects.filter(
        is_closed=False, touched_at__lt=now - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    )
    running = silent.filter(state=Job.State.RUNNING)
    gave_up = UserError(
        gettext_noop("The worker kept stopping on this job. It may not have enough memory.")
    )
    running.filter(attempt__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error=gave_up.to_json()
    )
    running.update(state=Job.State.QUEUED)
    for job in silent.order_by("pk"):
        if silent.filter(pk=job.pk).update(touched_at=now):
            wake_worker(job)


def sweep() -> None:
    for task in (requeue_silent_jobs, *SWEEPS):
        try:
            task()
        except Exception as error:
            is_a_bug = not explain_outage(error)
            logger.error("A sweep failed and will be tried again: %s", error, exc_info=is_a_bug)


def sweep_until(stopped: threading.Event) -> None:
    while not stopped.wait(settings.JOB_SILENCE_SECONDS / 4):
        sweep()
        close_old_connections()
