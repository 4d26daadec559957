"""Follow a job from a command."""

import threading
import time

from django.core.management.base import CommandError, OutputWrapper
from django.db import connection

from baobian.jobs.runner import run_job
from baobian.jobs.services import cancel_job, error_of
from baobian.models import Job

_WIDTH = 30
WAIT_FOR_WORKER_SECONDS = 1


def follow(job: Job, out: OutputWrapper) -> None:
    """Draw a progress bar until the job ends. If no worker takes the job, do it here."""
    fallback = threading.Timer(WAIT_FOR_WORKER_SECONDS, _run_here, [job.pk])
    fallback.start()
    try:
        while job.is_active:
            time.sleep(0.1)
            job.refresh_from_db()
            if out.isatty():
                bar = "█" * round(job.progress * _WIDTH)
                ending = "" if job.is_active else "\n"
                out.write(f"\r{bar:░<{_WIDTH}} {job.progress:4.0%}", str, ending)
    except KeyboardInterrupt:
        job = cancel_job(job.owner, job.pk)
    fallback.cancel()
    fallback.join()
    if job.state != Job.State.DONE:
        raise CommandError(error_of(job) or "Cancelled.")


def _run_here(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()
