"""Statistics that take too long to count for each request. A job counts and stores them.

Each row belongs to a corpus. Its subject is empty for the corpus's own statistics, and otherwise
begins with the id of a project.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from corpus.models.statistics import Tally

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


Statistics = dict[str, Any]
Report = Callable[[float], object]


def cached_statistics(
    corpus_id: int,
    subject: str,
    *,
    is_due: Callable[[Tally], bool],
    start_count: Callable[[], Job],
    again: bool,
) -> Tally:
    """Start a count if none is active and one is due, or if the user asked `again`."""

    def needs_job(cached: Tally) -> bool:
        return not cached.active_job and (again or is_due(cached))

    cached, _ = Tally.objects.select_related("job").get_or_create(
        corpus_id=corpus_id, subject=subject
    )
    if needs_job(cached):
        with transaction.atomic():
            # If two requests find it due, the second one uses the first one's job.
            cached = Tally.objects.select_for_update(no_key=True).get(pk=cached.pk)
            if needs_job(cached):
                cached.job = start_count()
                cached.save(update_fields=["job"])
    return cached


def counting_job(
    title: "StrOrPromise",
    count: Callable[[Job, Report], Statistics | None],
    page: Callable[[Job], str],
) -> JobKind:
    def run(attempt: Attempt) -> None:
        began = timezone.now()
        statistics = count(attempt.job, lambda done: attempt.record(progress=done))
        with attempt.last_step():
            attempt.job.tallies.update(figures=statistics, counted_at=began)

    return JobKind(title=title, run=run, result_url=page, retry_url=page)


def forget_project(corpus_id: int, project_id: int) -> None:
    Tally.objects.filter(corpus=corpus_id, subject__regex=f"^{project_id}(:|$)").delete()
