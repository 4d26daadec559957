"""Where what is stored differs from what `advance` would make of the answers."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from annotation.items.rework import REJUDGE_JOB
from annotation.models import Assignment, Item, Project, Resolution, Ticket
from annotation.queue.checks import belongs_in_calibration
from annotation.queue.state import (
    LockedItem,
    advance,
    has_gold,
    load_items,
    lock_items,
    needless_leases,
    verdict,
)
from baobian.models import Job
from baobian.snapshots import snapshot

State = Assignment.State
_ANSWERED = (State.COUNTED, State.LATE, State.NOTED, State.WITHDRAWN)
_DIFFERING = {Item.State.THIRD, Item.State.DISPUTED}
BATCH_SIZE = 500

# The others are damage to the record itself, from which nothing can be worked out again.
REPAIRABLE = ("gold", "state", "calibration", "ticket", "lease")


class Fault(NamedTuple):
    project: int
    id: int
    item: str
    fault: str
    message: str


def faults_in(project: Project, *, is_rejudging: bool) -> Iterator[Fault]:
    """The caller reads from a snapshot. While rejudging, a disagreement may wait either way."""
    items = project.items.select_related("gold").defer("text").order_by("position")
    last = -1
    while batch := list(items.filter(position__gt=last)[:BATCH_SIZE]):
        last, ids = batch[-1].position, [item.pk for item in batch]
        tickets = Ticket.objects.filter(project=project).in_bulk(ids)
        golds = Resolution.objects.filter(item__in=ids)
        newest = dict(golds.values_list("item").annotate(Max("pk")))
        lost = golds.filter(pk__in=[newest.get(item.pk, 0) for item in batch if not item.gold_id])
        former = {gold.item_id: gold for gold in lost}
        for sheet in load_items(project, batch):
            item = sheet.item
            checks = {
                "answer": _answer(sheet),
                "history": _history(item, newest.get(item.pk), former.get(item.pk)),
                "calibration": _calibration(sheet),
                "gold" if item.gold_id else "state": _verdict(sheet, is_rejudging),
                "ticket": _ticket(sheet, tickets.get(item.pk)),
                "lease": needless_leases(sheet) and "Someone holds it, but it needs no answer.",
            }
            for name, message in checks.items():
                if message:
                    yield Fault(project.pk, item.pk, item.key, name, message)
    owned = Item.objects.filter(pk=OuterRef("item"), project=project)
    for pk in project.tickets.filter(~Exists(owned)).values_list("pk", flat=True).iterator():
        yield Fault(project.pk, pk, "", "ticket", "A ticket stands for no item of this project.")


def _answer(sheet: LockedItem) -> str | None:
    for each in sheet.every_round:
        if each.judgment and each.judgment.assignment_id != each.pk:
            return f"Assignment {each.pk} holds the answer to another assignment."
        if bool(each.judgment) != (each.state in _ANSWERED):
            has = "an" if each.judgment else "no"
            return f"Assignment {each.pk} is “{each.state}”, but has {has} answer."
    return None


def _history(item: Item, newest: int | None, former: Resolution | None) -> str | None:
    """Gold is only appended, and only reopening takes a ruling back."""
    if item.gold and (item.gold.pk, item.gold.round) != (newest, item.round):
        return "Its gold is not the newest of its present round."
    is_ruling = former and former.ruled_by_id and not former.is_from_calibration
    if former and is_ruling and former.round == item.round:
        return "It was ruled on, but has no gold."
    return None


def _calibration(sheet: LockedItem) -> str | None:
    is_in = sheet.item.state == Item.State.CALIBRATION
    if sheet.is_ruled or is_in == belongs_in_calibration(sheet.project, sheet.item):
        return None
    return "It waits for a calibration that is over." if is_in else "It has left calibration early."


def _verdict(sheet: LockedItem, is_rejudging: bool) -> str | None:
    item, gold = sheet.item, sheet.item.gold
    if sheet.is_ruled or item.state == Item.State.CALIBRATION:
        return None
    if gold and gold.is_from_calibration:
        return "Its gold was agreed in calibration, but fewer than two of those answers stand."
    state, outcome = verdict(sheet)
    if outcome and has_gold(sheet, outcome):
        return None
    if not outcome and (
        state == item.state or (is_rejudging and {state, item.state} == _DIFFERING)
    ):
        return None
    stored, due = item.state, state.value
    if gold:
        stored += f" ({gold.basis}) as {gold.answer}"
    if outcome:
        due += f" ({outcome.basis}) as {sheet.project.scheme.dump(outcome.answer)}"
    return f"It is {stored}, but its answers make it {due}."


def _ticket(sheet: LockedItem, ticket: Ticket | None) -> str | None:
    if not ticket:
        return "It waits for someone, but has no ticket." if sheet.ticket else None
    if not sheet.ticket:
        return "It has a ticket, but waits for nobody."
    # Below zero, a model has put it at the front.
    is_placed = ticket.position < 0 or ticket.position == sheet.item.position
    if (ticket.seat, ticket.lane) != sheet.ticket or not is_placed:
        return "Its ticket has the wrong seat, lane or position."
    return None


# Check every project against its answers. For whoever runs the server, so there is no actor.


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
        sheets = lock_items(project, own.values_list("pk", flat=True))
        project.tickets.filter(pk__in=item_ids).exclude(pk__in=own).delete()  # These have no item.
        for sheet in sheets:
            item = sheet.item
            sheet.reissue_ticket()
            if not sheet.is_ruled and belongs_in_calibration(project, item):
                item.state, item.gold = Item.State.CALIBRATION, None
            elif item.state == Item.State.CALIBRATION:
                item.state = Item.State.OPEN
        advance(sheets)
