"""The job that counts a large project's gold."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.documents.gold_statistics import count_gold
from annotation.documents.services import COUNT_JOB
from annotation.models import Project
from baobian.models import Job
from corpus.documents.statistics_cache import Report, Statistics, counting_job


def _count(job: Job, report: Report) -> Statistics:
    return count_gold(Project.objects.get(pk=job.parameters["of"]), report)


def _page(job: Job) -> str:
    return reverse("gold-statistics", args=[job.parameters["corpus"], job.parameters["of"]])


JOBS = {COUNT_JOB: counting_job(_("Counting statistics"), _count, _page)}
