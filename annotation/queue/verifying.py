"""Where what is stored differs from what `advance` would make of the answers."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef

from annotation.models import Assignment, Item, Project, Resolution, Ticket
from annotation.queue.practice import belongs_in_calibration
from annotation.queue.sheets import Sheet, has_gold, needless_leases, sheets_of, verdict

State = Assignment.State
_ANSWERED = (State.COUNTED, State.LATE, State.NOTED, State.WITHDRAWN)
_DIFFERING = {Item.State.THIRD, Item.State.DISPUTED}
_ITEMS_A_READ = 500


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
    while batch := list(items.filter(position__gt=last)[:_ITEMS_A_READ]):
        last, ids = batch[-1].position, [item.pk for item in batch]
        tickets = Ticket.objects.filter(project=project).in_bulk(ids)
        golds = Resolution.objects.filter(item__in=ids)
        newest = dict(golds.values_list("item").annotate(Max("pk")))
        lost = golds.filter(pk__in=[newest.get(item.pk, 0) for item in batch if not item.gold_id])
        former = {gold.item_id: gold for gold in lost}
        for sheet in sheets_of(project, batch):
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


def _answer(sheet: Sheet) -> str | None:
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


def _calibration(sheet: Sheet) -> str | None:
    is_in = sheet.item.state == Item.State.CALIBRATION
    if sheet.is_ruled or is_in == belongs_in_calibration(sheet.project, sheet.item):
        return None
    return "It waits for a calibration that is over." if is_in else "It has left calibration early."


def _verdict(sheet: Sheet, is_rejudging: bool) -> str | None:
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


def _ticket(sheet: Sheet, ticket: Ticket | None) -> str | None:
    if not ticket:
        return "It waits for someone, but has no ticket." if sheet.ticket else None
    if not sheet.ticket:
        return "It has a ticket, but waits for nobody."
    # Below zero, a model has put it at the front.
    is_placed = ticket.position < 0 or ticket.position == sheet.item.position
    if (ticket.seat, ticket.lane) != sheet.ticket or not is_placed:
        return "Its ticket has the wrong seat, lane or position."
    return None
