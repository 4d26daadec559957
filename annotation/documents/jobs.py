"""The job that counts a large project's gold."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.documents.gold_statistics import count_gold
from annotation.documents.services import COUNT_JOB
from annotation.models import Project
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from corpus.documents.statistics import store_count


def _count(attempt: Attempt) -> None:
    project = Project.objects.get(pk=attempt.job.parameters["of"])
    store_count(attempt, lambda tally, report: count_gold(project, report))


def _page(job: Job) -> str:
    return reverse("gold-statistics", args=[job.parameters["corpus"], job.parameters["of"]])


JOBS = {
    COUNT_JOB: JobKind(
        title=_("Counting statistics"), run=_count, result_url=_page, retry_url=_page
    ),
}
