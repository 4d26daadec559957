"""The Celery app, and its only task."""

import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "baobian.settings")
# Django's checks would load every view into a process that serves none.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# The notice about running as root points to a --uid option that `serve` does not have.
warnings.filterwarnings("ignore", category=SecurityWarning)

app = Celery("baobian")
app.config_from_object("django.conf:settings", namespace="CELERY")


def _run_job(job_id: int) -> None:
    from baobian.jobs.runner import run_job  # Models cannot load before Django is set up.

    run_job(job_id)


job_task = app.task(name="baobian.attend_job")(_run_job)
