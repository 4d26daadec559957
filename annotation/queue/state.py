"""The one place where an item's state, gold and ticket change.

A caller opens sheets, which locks their items, records what a person did on them, and calls
`advance`. Leases, answers, skips, expiries, revisions and rulings all go this way.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from annotation.consensus import Outcome, settle
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Ticket
from annotation.queue.seats import THIRD, Team, lane_of
from baobian.db import insert, insert_rows, update
from baobian.prepared import prepared

State, Purpose = Assignment.State, Assignment.Purpose
_SEATS_WANTED = {Item.State.OPEN.value: (1, 2), Item.State.THIRD.value: (THIRD,)}
_ASSIGNMENTS = Assignment.objects.select_related("judgment")
_ITEM_FIELDS = ("state", "gold_id", "flagged_at", "round", "is_check")
_ASSIGNMENT_FIELDS = (
    *("round", "state", "seat", "leased_at", "expires_at"),
    *("suggestion_id", "judgment_id", "skip_reason", "unseated_at"),
)

# Each is told, by item id, which gold has just been replaced or taken back.
AFTER_GOLD_CHANGES: list[Callable[[Project, dict[int, int]], None]] = []


class LockedItem:
    """A locked item, with everyone's dealings with it."""

    def __init__(self, project: Project, item: Item, assignments: list[Assignment]) -> None:
        self.project, self.item, self.every_round = project, item, assignments
        self.ruling: Resolution | None = None
        self.stored_ticket = self.ticket
        self.stored_item = _values(item, _ITEM_FIELDS)
        self.stored = {each.pk: _values(each, _ASSIGNMENT_FIELDS) for each in assignments}

    @property
    def assignments(self) -> list[Assignment]:
        return [each for each in self.every_round if each.round == self.item.round]

    @property
    def calibration(self) -> list[Assignment]:
        """Less those from before a reopening, which are filed under the round that it ended."""
        return [
            each
            for each in self.every_round
            if each.purpose == Purpose.CALIBRATION and each.round == 0
        ]

    @property
    def votes(self) -> list[Assignment]:
        counted = (each for each in self.assignments if each.state == State.COUNTED)
        return sorted(counted, key=lambda each: each.seat or 0)

    @property
    def free_seats(self) -> list[int]:
        taken = {each.seat for each in self.assignments}
        return [seat for seat in _SEATS_WANTED.get(self.item.state, ()) if seat not in taken]

    @property
    def barred(self) -> set[int]:
        """Who has had their turn. An expired lease is no turn."""
        return {each.member_id for each in self.assignments if each.state != State.EXPIRED}

    @property
    def ticket(self) -> tuple[int, str] | None:
        """The seat and lane in which the item waits, if it does."""
        if not (free := self.free_seats):
            return None
        return THIRD if free == [THIRD] else THIRD - len(free), lane_of(self.barred)

    @property
    def is_ruled(self) -> bool:
        """Whether its gold is fixed, so that votes count no more."""
        if not (gold := self.item.gold) or gold.ruled_by_id is None:
            return False
        return not gold.is_from_calibration or self._two_stand_by(gold)

    @property
    def is_decided(self) -> bool:
        """Whether a revision comes too late to change the gold."""
        return len(self.votes) == THIRD or self.is_ruled

    def find(self, assignment_id: int) -> Assignment:
        return next(each for each in self.every_round if each.pk == assignment_id)

    def _two_stand_by(self, gold: Resolution) -> bool:
        """Only answers from before the opening count: afterwards, people can see the gold."""
        load = self.project.scheme.load

        def gave_it(said: Judgment) -> bool:
            in_time = said.created_at <= gold.created_at
            return in_time and load(said.answer).key == load(gold.answer).key

        givers = (
            each
            for each in self.calibration
            if each.state == State.NOTED and each.judgment
            if gave_it(each.judgment) or any(map(gave_it, each.judgments.all()))
        )
        return len(list(islice(givers, 2))) == 2


def lock_items(
    project: Project, item_ids: Iterable[int], leaving_out: Iterable[str] = ()
) -> list[LockedItem]:
    """The caller is in a transaction. Locks are taken in one order, so they cannot deadlock."""
    # The plain FOR UPDATE would also block, and deadlock with, foreign-key checks on these rows.
    items = list(Item.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk"))
    return load_items(project, items, leaving_out)


def load_items(
    project: Project, items: Sequence[Item], leaving_out: Iterable[str] = ()
) -> list[LockedItem]:
    """The caller has locked the items, or only reads them, from a snapshot."""
    by_item = defaultdict(list)
    assignments = _ASSIGNMENTS.filter(item__in=[item.pk for item in items])
    for assignment in assignments.exclude(state__in=leaving_out) if leaving_out else assignments:
        by_item[assignment.item_id].append(assignment)
    return [LockedItem(project, item, by_item[item.pk]) for item in items]


def load_item(project: Project, locked_item: Item) -> LockedItem:
    """Assignments are read only once the lock is held, or they might be out of date."""
    return LockedItem(project, locked_item, _assignments_on(locked_item.pk))


@prepared
def _assignments_on(item: Any) -> QuerySet[Assignment]:
    return _ASSIGNMENTS.filter(item=item)


def advance(sheets: Sequence[LockedItem]) -> None:
    """Draw the consequences of what was recorded, and save. The sheets are spent afterwards."""
    for sheet in sheets:
        _judge(sheet)
        while _seat_a_late_answer(sheet):
            _judge(sheet)
        for lease in needless_leases(sheet):
            lease.move_to(State.EXPIRED)
    _save(sheets)
    if former := {
        sheet.item.pk: gold
        for sheet in sheets
        if (gold := sheet.stored_item["gold_id"]) not in (None, sheet.item.gold_id)
    }:
        for handler in AFTER_GOLD_CHANGES:
            handler(sheets[0].project, former)


def verdict(sheet: LockedItem) -> tuple[Item.State, Outcome | None]:
    """The state and gold that the votes give an item which is neither ruled nor in calibration."""
    kind = sheet.project.scheme
    answers = [kind.load(vote.judgment.answer) for vote in sheet.votes if vote.judgment]
    if outcome := settle(kind, answers):
        return Item.State.SETTLED, outcome
    if len(answers) < 2:
        return Item.State.OPEN, None
    if len(answers) == 2 and sheet.project.arbitration == Project.Arbitration.VOTE:
        return Item.State.THIRD, None
    return Item.State.DISPUTED, None


def has_gold(sheet: LockedItem, outcome: Outcome) -> bool:
    gold, row = sheet.item.gold, sheet.project.scheme.dump(outcome.answer)
    return bool(gold and (gold.answer, gold.basis, gold.ruled_by_id) == (row, outcome.basis, None))


def needless_leases(sheet: LockedItem) -> list[Assignment]:
    """A ruling, or a revision that brings agreement, leaves nothing for a lease to add."""
    leases = (each for each in sheet.every_round if each.state == State.LEASED)
    return [lease for lease in leases if not _is_needed(sheet.item, lease)]


def _judge(sheet: LockedItem) -> None:
    item = sheet.item
    if sheet.ruling:
        insert(sheet.ruling)
        item.state, item.gold, item.flagged_at = Item.State.SETTLED, sheet.ruling, None
        return
    if sheet.is_ruled or item.state == Item.State.CALIBRATION:
        return
    item.state, outcome = verdict(sheet)
    if not outcome:
        item.gold = None
    elif not has_gold(sheet, outcome):
        row = sheet.project.scheme.dump(outcome.answer)
        insert(gold := Resolution(item=item, round=item.round, answer=row, basis=outcome.basis))
        item.gold = gold


def _seat_a_late_answer(sheet: LockedItem) -> bool:
    late = [each for each in sheet.assignments if each.state == State.LATE]
    if not (late and sheet.free_seats):
        return False
    seat = sheet.free_seats[0]
    takers = Team(sheet.project).takers(seat)
    for assignment in sorted(late, key=lambda each: each.judgment_id or 0):
        if assignment.member_id in takers and not (seat == THIRD and assignment.suggestion_id):
            assignment.move_to(State.COUNTED, seat)
            return True
    return False


def _is_needed(item: Item, lease: Assignment) -> bool:
    if lease.purpose == Purpose.VOTE:
        return lease.round == item.round and lease.seat in _SEATS_WANTED.get(item.state, ())
    if lease.purpose == Purpose.CHECK:
        return item.is_check and item.state == Item.State.SETTLED
    return item.state in (Item.State.CALIBRATION, Item.State.SETTLED)


def _save(sheets: Sequence[LockedItem]) -> None:
    created = []
    for sheet in sheets:
        _update(sheet.item, _ITEM_FIELDS, sheet.stored_item)
        # Seats are given up before they are taken, since no two may hold one even briefly.
        for assignment in sorted(sheet.every_round, key=lambda each: each.seat is not None):
            if assignment.pk:
                _update(assignment, _ASSIGNMENT_FIELDS, sheet.stored[assignment.pk])
            else:
                created.append(assignment)
    if created:
        insert(*created)
    moved = [sheet for sheet in sheets if sheet.ticket != sheet.stored_ticket]
    if stale := [sheet.item.pk for sheet in moved if sheet.stored_ticket]:
        Ticket.objects.filter(pk__in=stale).delete()
    tickets = [
        (sheet.item.pk, sheet.project.pk, *ticket, sheet.item.position)
        for sheet in moved
        if (ticket := sheet.ticket)
    ]
    if tickets:
        insert_rows(Ticket, ("item_id", "project_id", "seat", "lane", "position"), tickets)


def _values(row: Item | Assignment, fields: Sequence[str]) -> dict[str, Any]:
    return {field: getattr(row, field) for field in fields}


def _update(row: Item | Assignment, fields: Sequence[str], stored: dict[str, Any]) -> None:
    if changed := [name for name, new in _values(row, fields).items() if new != stored[name]]:
        update(row, changed)
