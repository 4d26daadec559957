"""Find where the stored state differs from what `advance` computes from the answers."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from annotation.items.bulk_changes import REJUDGE_JOB
from annotation.models import Assignment, Item, Project, Resolution, Ticket
from annotation.queue.checks import belongs_in_calibration
from annotation.queue.seats import THIRD, ActiveMembers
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
_MAJORITY = {Item.State.SETTLED, Item.State.DISPUTED}
BATCH_SIZE = 500

# The other faults are damage to the answers or their history, which cannot be recomputed.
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
    last, models = -1, ActiveMembers(project).every_model
    while batch := list(items.filter(position__gt=last)[:BATCH_SIZE]):
        last, ids = batch[-1].position, [item.pk for item in batch]
        tickets = Ticket.objects.filter(project=project).in_bulk(ids)
        golds = Resolution.objects.filter(item__in=ids)
        newest = dict(golds.values_list("item").annotate(Max("pk")))
        lost = golds.filter(pk__in=[newest.get(item.pk, 0) for item in batch if not item.gold_id])
        former = {gold.item_id: gold for gold in lost}
        for locked in load_items(project, batch):
            item = locked.item
            checks = {
                "answer": _answer(locked),
                "seat": _seats(locked, models),
                "history": _history(item, newest.get(item.pk), former.get(item.pk)),
                "calibration": _calibration(locked),
                "gold" if item.gold_id else "state": _verdict(locked, is_rejudging),
                "ticket": _ticket(locked, tickets.get(item.pk)),
                "lease": needless_leases(locked) and "It is leased, but it needs no answer.",
            }
            for name, message in checks.items():
                if message:
                    yield Fault(project.pk, item.pk, item.key, name, message)
    owned = Item.objects.filter(pk=OuterRef("item"), project=project)
    for pk in project.tickets.filter(~Exists(owned)).values_list("pk", flat=True).iterator():
        yield Fault(project.pk, pk, "", "ticket", "A ticket belongs to no item of this project.")


def _answer(locked: LockedItem) -> str | None:
    for each in locked.every_round:
        if each.judgment and each.judgment.assignment_id != each.pk:
            return f"Assignment {each.pk} holds the answer to another assignment."
        if bool(each.judgment) != (each.state in _ANSWERED):
            has = "an" if each.judgment else "no"
            return f"Assignment {each.pk} is “{each.state}”, but has {has} answer."
    return None


def _seats(locked: LockedItem, models: set[int]) -> str | None:
    for each in locked.every_round:
        has_source = each.judgment.source is not None if each.judgment else each.is_model
        if not each.is_model == has_source == (each.member_id in models):
            return f"Assignment {each.pk} takes a model for a person, or a person for a model."
    last = THIRD if locked.seats == 2 else locked.seats
    if any((each.seat or 0) > last for each in locked.assignments):
        return "Someone has a seat that it does not have."
    if locked.model_vote and locked.is_for_people:
        return "A model's answer counts, though the item is for people alone."
    if locked.model_vote and any(vote.suggestion_id for vote in locked.votes):
        return "A person beside a model was shown a suggestion."
    return None


def _history(item: Item, newest: int | None, former: Resolution | None) -> str | None:
    """Gold is only appended, and only reopening removes a ruling."""
    if item.gold and (item.gold.pk, item.gold.round) != (newest, item.round):
        return "Its gold is not the newest of its current round."
    is_ruling = former and former.ruled_by_id and not former.is_from_calibration
    if former and is_ruling and former.round == item.round:
        return "It was ruled on, but has no gold."
    return None


def _calibration(locked: LockedItem) -> str | None:
    is_in = locked.item.state == Item.State.CALIBRATION
    if locked.is_ruled or is_in == belongs_in_calibration(locked.project, locked.item):
        return None
    return "It waits for a calibration that is over." if is_in else "It has left calibration early."


def _verdict(locked: LockedItem, is_rejudging: bool) -> str | None:
    item, gold = locked.item, locked.item.gold
    if locked.is_ruled or item.state == Item.State.CALIBRATION:
        return None
    if gold and gold.is_from_calibration:
        return "Its gold was agreed in calibration, but fewer than two of those answers count."
    state, outcome, model_id = found = verdict(locked)
    if outcome and has_gold(locked, found):
        return None
    if outcome and gold and gold.model_id != model_id:
        return "Its gold does not record the model whose vote helped to make it, or a wrong one."
    # With three answers or more, arbitration decides whether a majority is gold.
    if is_rejudging and locked.seats > 2 and {state, item.state} == _MAJORITY:
        return None
    if not outcome and (
        state == item.state or (is_rejudging and {state, item.state} == _DIFFERING)
    ):
        return None
    stored, expected = item.state, state.value
    if gold:
        stored += f" ({gold.basis}) as {gold.answer}"
    if outcome:
        expected += f" ({outcome.basis}) as {locked.project.scheme.dump(outcome.answer)}"
    return f"It is {stored}, but its answers make it {expected}."


def _ticket(locked: LockedItem, ticket: Ticket | None) -> str | None:
    if not ticket:
        return "It waits for someone, but has no ticket." if locked.ticket else None
    if not locked.ticket:
        return "It has a ticket, but waits for nobody."
    # A negative position means that a model gave the item priority.
    is_placed = ticket.position < 0 or ticket.position == locked.item.position
    if (ticket.seat, ticket.lane) != locked.ticket or not is_placed:
        return "Its ticket has the wrong seat, excluded members or position."
    return None


def find_faults() -> Iterator[Fault]:
    """Check every project against its answers, in one snapshot.

    This is for the server's operator, so there is no actor. A project that is being created or
    deleted has no answers to check.
    """
    with snapshot():
        jobs = Job.objects.filter(kind=REJUDGE_JOB, state__in=Job.ACTIVE)
        rejudging = {job.parameters["project"] for job in jobs}
        for project in Project.objects.exclude(state=Project.State.PREPARING).order_by("pk"):
            yield from faults_in(project, is_rejudging=project.pk in rejudging)


@transaction.atomic
def repair(project_id: int, item_ids: Collection[int]) -> None:
    """Recompute these items' state, gold and tickets. Rulings are kept."""
    for project in Project.objects.select_for_update(no_key=True).filter(pk=project_id):
        own = project.items.filter(pk__in=item_ids)
        locked_items = lock_items(project, own.values_list("pk", flat=True))
        project.tickets.filter(pk__in=item_ids).exclude(pk__in=own).delete()  # These have no item.
        for locked in locked_items:
            item = locked.item
            locked.reissue_ticket()
            if not locked.is_ruled and belongs_in_calibration(project, item):
                item.state, item.gold = Item.State.CALIBRATION, None
            elif item.state == Item.State.CALIBRATION:
                item.state = Item.State.OPEN
        advance(locked_items)
