"""Check every project against its answers. For whoever runs the server, so there is no actor."""

from collections.abc import Collection, Iterator

from django.db import transaction

from annotation.models import Item, Project, Ticket
from annotation.queue.practice import belongs_in_calibration
from annotation.queue.sheets import advance, open_sheets
from annotation.queue.verifying import Fault, faults_in
from annotation.services.rework import REJUDGE_JOB
from baobian.models import Job
from baobian.snapshots import snapshot

# The others are damage to the record itself, from which nothing can be worked out again.
REPAIRABLE = ("gold", "state", "calibration", "ticket", "lease")


def find_faults() -> Iterator[Fault]:
    """As of one moment. A project that is being made or deleted has no answers to check."""
    with snapshot():
        jobs = Job.objects.filter(kind=REJUDGE_JOB, state__in=Job.ACTIVE)
        rejudging = {job.parameters["project"] for job in jobs}
        for project in Project.objects.exclude(state=Project.State.PREPARING).order_by("pk"):
            yield from faults_in(project, is_rejudging=project.pk in rejudging)


@transaction.atomic
def repair(project_id: int, item_ids: Collection[int]) -> None:
    """Work these items' state, gold and tickets out again. A ruling stands."""
    for project in Project.objects.select_for_update(no_key=True).filter(pk=project_id):
        own = project.items.filter(pk__in=item_ids)
        sheets = open_sheets(project, own.values_list("pk", flat=True))
        project.tickets.filter(pk__in=item_ids).delete()
        Ticket.objects.filter(pk__in=[sheet.item.pk for sheet in sheets]).delete()
        for sheet in sheets:
            sheet.stored_ticket, item = None, sheet.item
            if not sheet.is_ruled and belongs_in_calibration(project, item):
                item.state, item.gold = Item.State.CALIBRATION, None
            elif item.state == Item.State.CALIBRATION:
                item.state = Item.State.OPEN
        advance(sheets)
