"""The jobs that reopen items, requeue items, withdraw answers and apply a new arbitration."""

from collections.abc import Callable
from functools import partial

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.items import bulk_changes
from annotation.models import Item, Project
from annotation.queue import transitions
from annotation.queue.state import LockedItem, advance, lock_items
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from baobian.uploads import delete_upload

_ITEMS_PER_STEP = 100


def _apply(change: Callable[[LockedItem, Job], None], attempt: Attempt) -> None:
    job = attempt.job
    item_ids = bulk_changes.items_of(job)
    for first in range(job.cursor, len(item_ids), _ITEMS_PER_STEP):
        batch = item_ids[first : first + _ITEMS_PER_STEP]
        owners = Item.objects.filter(pk__in=batch).values_list("pk", "project")
        with attempt.step(cursor=first + len(batch), progress=(first + len(batch)) / len(item_ids)):
            for project in Project.objects.filter(pk=job.parameters["project"]):
                locked_items = lock_items(
                    project, [pk for pk, owner in owners if owner == project.pk]
                )
                if locked_items:  # Calibration may have ended while we waited for their locks.
                    project.refresh_from_db()
                for locked in locked_items:
                    change(locked, job)
                advance(locked_items)
    with attempt.last_step():
        pass


def _withdraw(locked: LockedItem, job: Job) -> None:
    transitions.withdraw(locked, job.parameters["member"])


def _project_page(job: Job) -> str:
    return reverse("project", args=[job.parameters["project"]])


_CHANGES = (
    (bulk_changes.REOPEN_JOB, _("Reopening items"), lambda locked, job: transitions.reopen(locked)),
    (
        bulk_changes.REQUEUE_JOB,
        _("Requeuing items"),
        lambda locked, job: transitions.requeue(locked),
    ),
    (bulk_changes.WITHDRAW_JOB, _("Withdrawing answers"), _withdraw),
    (bulk_changes.REJUDGE_JOB, _("Changing the arbitration"), lambda locked, job: None),
)
JOBS = {
    kind: JobKind(
        title=title,
        run=partial(_apply, change),
        close=lambda job: delete_upload(job.parameters["items"]),
        result_url=_project_page,
        retry_url=_project_page,
    )
    for kind, title, change in _CHANGES
}
