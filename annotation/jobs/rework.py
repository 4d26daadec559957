"""The jobs that reopen, requeue, withdraw and judge again."""

from collections.abc import Callable
from functools import partial

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Item, Project
from annotation.queue import rework
from annotation.queue.sheets import Sheet, advance, open_sheets
from annotation.services import rework as services
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JOB_KINDS, JobKind
from baobian.models import Job
from baobian.uploads import delete_upload

_ITEMS_A_STEP = 100


def _apply(change: Callable[[Sheet, Job], None], attempt: Attempt) -> None:
    job = attempt.job
    item_ids = services.items_of(job)
    for first in range(job.cursor, len(item_ids), _ITEMS_A_STEP):
        batch = item_ids[first : first + _ITEMS_A_STEP]
        owners = Item.objects.filter(pk__in=batch).values_list("pk", "project")
        with attempt.step(cursor=first + len(batch), progress=(first + len(batch)) / len(item_ids)):
            for project in Project.objects.filter(pk=job.parameters["project"]):
                sheets = open_sheets(project, [pk for pk, owner in owners if owner == project.pk])
                if sheets:  # Calibration may have ended while we waited for their locks.
                    project.refresh_from_db()
                for sheet in sheets:
                    change(sheet, job)
                advance(sheets)
    with attempt.last_step():
        pass


def _withdraw(sheet: Sheet, job: Job) -> None:
    rework.withdraw(sheet, job.parameters["member"])


def _project_page(job: Job) -> str:
    return reverse("project", args=[job.parameters["project"]])


for kind, title, change in (
    (services.REOPEN_JOB, _("Reopening items"), lambda sheet, job: rework.reopen(sheet)),
    (services.REQUEUE_JOB, _("Requeuing items"), lambda sheet, job: rework.requeue(sheet)),
    (services.WITHDRAW_JOB, _("Withdrawing answers"), _withdraw),
    (services.REJUDGE_JOB, _("Changing the arbitration"), lambda sheet, job: None),
):
    JOB_KINDS[kind] = JobKind(
        title=title,
        run=partial(_apply, change),
        close=lambda job: delete_upload(job.parameters["items"]),
        result_url=_project_page,
        retry_url=_project_page,
    )
