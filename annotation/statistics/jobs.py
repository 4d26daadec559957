"""The job that counts a large project's figures."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.statistics import PARTS
from annotation.statistics.services import COUNT_JOB
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job

_PAGES = {
    "progress": "project",
    "agreement": "agreement",
    "people": "project-people",
    "assistance": "learning",
}


def _count(attempt: Attempt) -> None:
    part, began = attempt.job.parameters["part"], timezone.now()
    project = Project.objects.filter(pk=attempt.job.parameters["project"]).first()
    figures = project and PARTS[part](project)
    seconds = (timezone.now() - began).total_seconds()
    with attempt.last_step():
        if project:
            snapshot = project.snapshots.filter(part=part)
            snapshot.update(figures=figures, taken_at=began, seconds=seconds)


def _page(job: Job) -> str:
    return reverse(_PAGES[job.parameters["part"]], args=[job.parameters["project"]])


JOBS = {
    COUNT_JOB: JobKind(
        title=_("Counting a project's figures"), run=_count, result_url=_page, retry_url=_page
    ),
}
