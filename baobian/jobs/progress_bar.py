"""Follow a job from a command."""

import threading
import time
from collections.abc import Mapping

from django.core.management.base import CommandError, OutputWrapper
from django.db import connection

from baobian.jobs.runner import run_job
from baobian.jobs.services import cancel_job, error_of
from baobian.models import Job

_WIDTH = 30
WAIT_FOR_WORKER_SECONDS = 1


def follow(job: Job, out: OutputWrapper, options: Mapping[str, str] | None = None) -> None:
    """Draw a progress bar until the job ends. If no worker takes the job, do it here.

    `options` has the command's way to write each option that an error may ask for.
    """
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
        option = (options or {}).get((job.error or {}).get("option", ""))
        error = error_of(job) or "Cancelled."
        raise CommandError(f"{error} Use {option}." if option else error)


def _run_here(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()
