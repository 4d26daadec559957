"""The items for which a job's method gave no usable answer."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from analysis.models.llm import Failure
from annotation.access import project_to_organize
from baobian.errors import UserError
from baobian.jobs.registry import JOB_KINDS
from baobian.models import Job, User


def store_failures(job: Job, errors: Iterable[tuple[str, UserError | None]]) -> None:
    """Given each item's key and its error, if it has one. The caller is in a step of the job."""
    Failure.objects.bulk_create(
        Failure(project_id=job.parameters["project"], job=job, key=key, error=error.to_json())
        for key, error in errors
        if error
    )


def list_failures(actor: User, project_id: int, job: int | None = None) -> QuerySet[Failure]:
    """Newest first. An admin may have labelled a corpus that the organizer cannot read."""
    found = Failure.objects.filter(project=project_to_organize(actor, project_id))
    if not actor.is_superuser:
        found = found.filter(~Q(job__parameters__has_key="corpus") | Q(job__owner=actor))
    return (found.filter(job=job) if job else found).select_related("job").order_by("-pk")


def describe_failure(failure: Failure) -> dict[str, Any]:
    return {
        "id": failure.key,
        "job": failure.job_id,
        "work": str(JOB_KINDS[failure.job.kind].title),
        "error": UserError.from_json(failure.error).render(gettext),
    }
