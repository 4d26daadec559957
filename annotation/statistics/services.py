"""Figures for the organizer: counted at once for a small project, and by a job for a large one."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation import access
from annotation.items.disputes import count_disputes
from annotation.models import Project
from annotation.models.statistics import Snapshot
from annotation.queue.counts import assignments_in, item_count
from annotation.statistics import PARTS
from annotation.statistics.pending import pending_actions
from annotation.statistics.people import SORTS, work_of
from baobian import snapshots
from baobian.errors import InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User

COUNT_JOB = "figures"
MOST_ITEMS_AT_ONCE = 10_000
MOST_ANSWERS_AT_ONCE = 2000
# A count is repeated no sooner than this, nor than ten times what it took: a page that is
# reloaded all day must leave the worker free for other jobs.
_SHORTEST_REST = timedelta(seconds=15)
_RESTS_A_COUNT = 10

WORK_COLUMNS = {
    "username": _("User name"),
    "name": _("Real name"),
    "counted": pgettext_lazy("answers", "Counted"),
    "calibration": _("Calibration"),
    "check": pgettext_lazy("answers", "Hidden checks"),
    "late": pgettext_lazy("answers", "Late"),
    "withdrawn": pgettext_lazy("answers", "Withdrawn"),
    "total": pgettext_lazy("answers", "Total"),
    "minutes": _("Minutes on screen"),
}


def statistics_for(
    actor: User, project_id: int, part: str, *, again: bool = False
) -> dict[str, Any]:
    """`as_of` dates the figures, and is None until there are any. `again` recounts them now."""
    project = access.project_to_organize(actor, project_id)
    if _is_small(project):
        status = {"as_of": timezone.now(), "stored": False, "counting": False, "failed": False}
        return status | PARTS[part](project)
    snapshot = Snapshot.objects.select_related("job").get_or_create(project=project, part=part)[0]
    if _is_due(snapshot, again):
        _start_count(actor, project, snapshot)
    job = snapshot.job
    return {
        "as_of": snapshot.taken_at,
        "stored": True,
        "counting": bool(job and job.is_active),
        "failed": bool(job and job.state == Job.State.FAILED),
        **(snapshot.figures or {}),
    }


def pending_for(actor: User, project_id: int) -> dict[str, Any]:
    project = access.project_to_organize(actor, project_id)
    return {"disputes": count_disputes(actor, project)} | pending_actions(project)


def work_done(
    actor: User, project_id: int, *, since: date | None = None, until: date | None = None
) -> Iterator[list[Any]]:
    """A row of `WORK_COLUMNS` for each member, also those who have left."""
    project = access.project_to_organize(actor, project_id)
    if since and until and since > until:
        raise InputError(gettext_noop("The first day is after the last."))
    with snapshots.snapshot():
        work = work_of(project, since, until)
        members = list(project.members.select_related("user").order_by("user__username"))
    return (
        [
            member.user.username,
            member.user.real_name,
            *(counts := [int(work[member.pk][sort]) for sort in SORTS]),
            sum(counts),
            round(work[member.pk]["seconds"] / 60, 1),
        ]
        for member in members
    )


def _is_small(project: Project) -> bool:
    return (
        item_count(project) <= MOST_ITEMS_AT_ONCE
        and not assignments_in(project)[MOST_ANSWERS_AT_ONCE:].exists()
    )


def _is_due(snapshot: Snapshot, again: bool) -> bool:
    if not (job := snapshot.job):
        return True
    rest = max(_SHORTEST_REST, timedelta(seconds=_RESTS_A_COUNT * snapshot.seconds))
    return not job.is_active and (again or timezone.now() > job.touched_at + rest)


@transaction.atomic
def _start_count(actor: User, project: Project, snapshot: Snapshot) -> None:
    """Of two requests that find it due, the second takes the first one's job."""
    locked = Snapshot.objects.select_for_update(no_key=True).defer("figures").get(pk=snapshot.pk)
    if locked.job_id == snapshot.job_id:
        locked.job = start_job(
            actor, COUNT_JOB, project.name, project=project.pk, part=snapshot.part
        )
        locked.save(update_fields=["job"])
    snapshot.job = locked.job
