"""The job that counts a large project's statistics."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.statistics import PARTS
from annotation.statistics.services import COUNT_JOB
from baobian.models import Job
from corpus.documents.statistics_cache import Report, Statistics, counting_job

_PAGES = {
    "progress": "project",
    "agreement": "agreement",
    "people": "project-people",
    "models": "project-models",
    "assistance": "learning",
}


def _count(job: Job, report: Report) -> Statistics | None:
    project = Project.objects.filter(pk=job.parameters["project"]).first()
    return PARTS[job.parameters["part"]](project) if project else None


def _page(job: Job) -> str:
    return reverse(_PAGES[job.parameters["part"]], args=[job.parameters["project"]])


JOBS = {COUNT_JOB: counting_job(_("Counting a project's statistics"), _count, _page)}
