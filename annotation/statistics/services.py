"""A project's statistics: counted at once for a small project, and by a job for a large one."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation import access
from annotation.items.disputes import count_disputes
from annotation.models import Member, Project
from annotation.queue.counts import assignments_in, item_count
from annotation.statistics import PARTS
from annotation.statistics.pending import pending_actions
from annotation.statistics.people import ANSWER_CATEGORIES, work_of
from baobian.errors import InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.snapshots import snapshot
from corpus.documents.statistics_cache import cached_statistics
from corpus.models.statistics import Tally

COUNT_JOB = "figures"
MAX_ITEMS_AT_ONCE = 10_000
MAX_ANSWERS_AT_ONCE = 2000
# The pause between counts is at least this long, and ten times as long as the last count. A page
# that is reloaded all day must leave the worker free for other jobs.
_SHORTEST_PAUSE = timedelta(seconds=15)
_PAUSE_FACTOR = 10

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
    """`as_of` is the time of the count, or None before the first. `again` starts a count now."""
    project = access.project_to_organize(actor, project_id)
    if _is_small(project):
        status = {"as_of": timezone.now(), "stored": False, "counting": False, "failed": False}
        return status | PARTS[part](project)
    parameters = {"project": project.pk, "part": part}
    cached = cached_statistics(
        project.corpus_id,
        f"{project.pk}:{part}",
        is_due=_is_due,
        start_count=lambda: start_job(actor, COUNT_JOB, project.name, **parameters),
        again=again,
    )
    return {
        "as_of": cached.counted_at,
        "stored": True,
        "counting": bool(cached.active_job),
        "failed": bool(cached.job and cached.job.state == Job.State.FAILED),
        **(cached.figures or {}),
    }


def pending_for(actor: User, project_id: int) -> dict[str, Any]:
    project = access.project_to_organize(actor, project_id)
    harmful = []
    if project.members.filter(role=Member.Role.MODEL).exists():
        models = statistics_for(actor, project_id, "models").get("models", ())
        # A removed model's votes still count, until they are withdrawn.
        harmful = [
            each["username"]
            for each in models
            if each["audit"]["harmful"] and each["answers"]["counted"]
        ]
    found = {"disputes": count_disputes(actor, project), "harmful_models": harmful}
    return found | pending_actions(project)


def work_done(
    actor: User, project_id: int, *, since: date | None = None, until: date | None = None
) -> Iterator[list[Any]]:
    """A row of `WORK_COLUMNS` for each person, also those who have left."""
    project = access.project_to_organize(actor, project_id)
    if since and until and since > until:
        raise InputError(gettext_noop("The first day is after the last."))
    with snapshot():
        work = work_of(project, since, until)
        people = project.members.exclude(role=Member.Role.MODEL)
        members = list(people.select_related("user").order_by("user__username"))
    return (
        [
            member.user.username,
            member.user.real_name,
            *(counts := [int(work[member.pk][sort]) for sort in ANSWER_CATEGORIES]),
            sum(counts),
            round(work[member.pk]["seconds"] / 60, 1),
        ]
        for member in members
    )


def _is_small(project: Project) -> bool:
    return (
        item_count(project) <= MAX_ITEMS_AT_ONCE
        and not assignments_in(project)[MAX_ANSWERS_AT_ONCE:].exists()
    )


def _is_due(cached: Tally) -> bool:
    if not cached.job:
        return True
    ended, pause = cached.job.touched_at, _SHORTEST_PAUSE
    if cached.counted_at and not cached.is_stopped:
        pause = max(pause, _PAUSE_FACTOR * (ended - cached.counted_at))
    return timezone.now() > ended + pause
