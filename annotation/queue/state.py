"""The one place where an item's state, gold and ticket change.

A caller locks items, records on them what a person did, and calls `advance`. Leases, answers,
skips, expiries, revisions, rulings and changes of queue priority all go this way.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from django.db import connection
from django.utils import timezone

from annotation.consensus import Outcome, agree, first_helped, settle
from annotation.models import Assignment, Item, Judgment, Project, Resolution, Ticket
from annotation.queue.digests import digest_of
from annotation.queue.seats import FIRST, KEPT, LATER, THIRD, ActiveMembers, encode_excluded
from annotation.queue.shares import in_audit, seats_of
from baobian.db import as_json, delete_rows, execute, insert, insert_rows, select, slots, update

State, Purpose = Assignment.State, Assignment.Purpose
_ASSIGNMENTS = """
    FROM annotation_assignment
    LEFT JOIN annotation_judgment ON annotation_judgment.id = judgment_id
    WHERE item_id IN ({items}) AND state NOT IN ({states})
"""
_UNTOUCHED = """
    SELECT id, round FROM annotation_item WHERE id IN ({items}) AND state = 'open'
    AND NOT EXISTS (SELECT 1 FROM annotation_assignment WHERE item_id = annotation_item.id)
"""
_SETTLE = """
    UPDATE annotation_item SET state = 'settled', flagged_at = NULL,
    gold_id = (SELECT MAX(id) FROM annotation_resolution WHERE item_id = annotation_item.id)
    WHERE id IN ({items})
"""
_GOLD_COLUMNS = (
    *("item_id", "round", "answer", "digest", "basis"),
    *("ruled_by_id", "note", "created_at"),
)
_IF_NOT_NARROWED = """
    AND EXISTS (SELECT 1 FROM annotation_project
                WHERE annotation_project.id = %s AND narrowed_at IS NOT DISTINCT FROM %s)
"""
_TICKET_COLUMNS = ("item_id", "project_id", "seat", "lane", "position")
_ITEM_FIELDS = ("state", "gold_id", "flagged_at", "round", "is_check")
_ASSIGNMENT_FIELDS = (
    *("round", "state", "seat", "leased_at", "expires_at"),
    *("suggestion_id", "judgment_id", "skip_reason", "unseated_at"),
)

# Each handler gets, by item id, the id of the gold that was just replaced or removed.
AFTER_GOLD_CHANGES: list[Callable[[Project, dict[int, int]], None]] = []


class Verdict(NamedTuple):
    state: Item.State
    outcome: Outcome | None = None
    # The model whose vote helped to make the outcome.
    model_id: int | None = None


class LockedItem:
    """A locked item, with its assignments of every round."""

    def __init__(self, project: Project, item: Item, assignments: list[Assignment]) -> None:
        self.project, self.item, self.every_round = project, item, assignments
        self.seats = seats_of(project, item.share_key)
        self.ruling: Resolution | None = None
        self.stored_ticket = self.ticket
        self.new_position: int | None = None
        self.stored_item = _values(item, _ITEM_FIELDS)
        self.stored = {each.pk: _values(each, _ASSIGNMENT_FIELDS) for each in assignments}

    @property
    def assignments(self) -> list[Assignment]:
        return [each for each in self.every_round if each.round == self.item.round]

    @property
    def calibration(self) -> list[Assignment]:
        """Omits those from before a reopening, which are stored under the round that ended."""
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
    def wanted_seats(self) -> Sequence[int]:
        if self.item.state == Item.State.OPEN:
            return range(1, self.seats + 1)
        return (THIRD,) if self.item.state == Item.State.THIRD else ()

    @property
    def free_seats(self) -> list[int]:
        taken = {each.seat for each in self.assignments}
        return [seat for seat in self.wanted_seats if seat not in taken]

    @property
    def is_for_people(self) -> bool:
        """An audit item, or one whose only seat a model cannot have, as it never settles alone."""
        return self.seats == 1 or in_audit(self.project, self.item.share_key)

    @property
    def admits_a_model(self) -> bool:
        """Agreeing with a model means nothing, if the person may have seen a suggestion."""
        return not (self.is_for_people or any(each.suggestion_id for each in self.assignments))

    @property
    def model_vote(self) -> Assignment | None:
        return next((each for each in self.assignments if each.seat and each.is_model), None)

    @property
    def excluded(self) -> set[int]:
        """The members who cannot be given the item again. An expired lease excludes nobody."""
        return {each.member_id for each in self.assignments if each.state != State.EXPIRED}

    @property
    def ticket(self) -> tuple[int, str] | None:
        """The item's stage and its excluded members, or None."""
        if not (free := self.free_seats):
            return None
        return self._stage(len(free)), encode_excluded(self.excluded)

    @property
    def is_ruled(self) -> bool:
        """Whether its gold is fixed, so that votes no longer count."""
        if not (gold := self.item.gold) or gold.ruled_by_id is None:
            return False
        return not gold.is_from_calibration or self._has_two_supporters(gold)

    @property
    def is_decided(self) -> bool:
        """Whether a revision comes too late to change the gold."""
        return len(self.votes) > self.seats or self.is_ruled

    def reissue_ticket(self, position: int | None = None) -> None:
        """Have `advance` write the ticket again, at this position or else the item's own."""
        self.new_position = position or self.item.position

    def find(self, assignment_id: int) -> Assignment:
        return next(each for each in self.every_round if each.pk == assignment_id)

    def admits_late(self, late: Assignment) -> bool:
        """Whether this answer, which has no seat, may have a free one."""
        is_third = self.item.state == Item.State.THIRD
        if late.is_model:
            return not (is_third or self.model_vote) and self.admits_a_model
        return not (late.suggestion_id and (is_third or self.model_vote))

    def seat_model(self, answer: Assignment, free: int) -> None:
        """A model has the first seat, even if a person came first."""
        for each in self.assignments:
            if each.seat == 1:
                each.seat = free
        answer.move_to(State.COUNTED, 1)

    def _stage(self, free: int) -> int:
        if self.item.state == Item.State.THIRD:
            return THIRD
        if free == self.seats:
            return FIRST
        models = [each.state for each in self.assignments if each.is_model]
        if State.COUNTED in models:
            return FIRST if free == self.seats - 1 else LATER
        return KEPT if free == 1 and State.LEASED in models and self.admits_a_model else LATER

    def _has_two_supporters(self, gold: Resolution) -> bool:
        """Only answers given during calibration count: afterwards, people can see the gold."""
        kind = self.project.scheme

        def gave_it(judgment: Judgment) -> bool:
            in_time = judgment.created_at <= gold.created_at
            return in_time and agree(kind, kind.load(judgment.answer), kind.load(gold.answer))

        supporters = (
            each
            for each in self.calibration
            if each.state == State.NOTED and each.judgment
            if gave_it(each.judgment) or any(map(gave_it, each.judgments.all()))
        )
        return len(list(islice(supporters, 2))) == 2


def lock_items(
    project: Project, item_ids: Iterable[int], leaving_out: Sequence[str] = ()
) -> list[LockedItem]:
    """The caller is in a transaction. Locks are taken in one order, so they cannot deadlock."""
    # The plain FOR UPDATE would also block, and deadlock with, foreign-key checks on these rows.
    items = list(Item.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk"))
    return load_items(project, items, leaving_out)


def load_items(
    project: Project,
    items: Sequence[Item],
    leaving_out: Sequence[str] = (),
    *,
    unless_narrowed: bool = False,
) -> list[LockedItem]:
    """The caller has locked the items or holds a snapshot, so the assignments are current.

    With `unless_narrowed`, none is loaded if the project was narrowed since `project` was read.
    """
    if not items:
        return []
    by_item: dict[int, list[Assignment]] = {item.pk: [] for item in items}
    query = _ASSIGNMENTS.format(items=slots(by_item), states=slots(leaving_out) or "''")
    values: list[object] = [*by_item, *leaving_out]
    if unless_narrowed:
        query, values = query + _IF_NOT_NARROWED, [*values, project.pk, project.narrowed_at]
    for assignment, judgment in select((Assignment, Judgment), query, values):
        if judgment:
            assignment.judgment = judgment
        by_item[assignment.item_id].append(assignment)
    return [LockedItem(project, item, by_item[item.pk]) for item in items]


def issue_first_tickets(project_id: int, new_items: Iterable[tuple[int, int]]) -> None:
    """For the ids and positions of items that this transaction has created, and need no lock."""
    tickets = ((item_id, project_id, FIRST, "", position) for item_id, position in new_items)
    insert_rows(Ticket, _TICKET_COLUMNS, tickets)


def settle_untouched(
    project: Project, golds: Mapping[int, Outcome], ruled_by: int
) -> Collection[int]:
    """Give gold to those of these locked items that nobody has had, and return their ids.

    `advance` would do the same, several times slower.
    """
    rounds = dict(execute(_UNTOUCHED.format(items=slots(golds)), list(golds))) if golds else {}
    if not rounds:
        return ()
    kind = project.scheme
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = (
        (item, rounds[item], as_json(kind.dump(answer)), digest_of(kind, answer), basis)
        for item, (answer, basis) in golds.items()
        if item in rounds
    )
    insert_rows(Resolution, _GOLD_COLUMNS, ((*row, ruled_by, "", now) for row in rows))
    execute(_SETTLE.format(items=slots(rounds)), list(rounds))
    delete_rows(Ticket, rounds)
    return rounds.keys()


def advance(locked_items: Sequence[LockedItem]) -> None:
    """Update each state, gold and ticket, and save. The items must not be used again."""
    for locked in locked_items:
        _judge(locked)
        while _seat_a_late_answer(locked):
            _judge(locked)
        for lease in needless_leases(locked):
            lease.move_to(State.EXPIRED)
    _save(locked_items)
    if former := {
        locked.item.pk: gold
        for locked in locked_items
        if (gold := locked.stored_item["gold_id"]) not in (None, locked.item.gold_id)
    }:
        for handler in AFTER_GOLD_CHANGES:
            handler(locked_items[0].project, former)


def verdict(locked: LockedItem) -> Verdict:
    """The state and gold that the votes give an item which is neither ruled nor in calibration."""
    kind, votes, seats = locked.project.scheme, locked.votes, locked.seats
    answers = [kind.load(vote.judgment.answer) for vote in votes if vote.judgment]
    if len(answers) < seats:
        return Verdict(Item.State.OPEN)
    outcome = settle(kind, answers, seats)
    votes_decide = locked.project.arbitration == Project.Arbitration.VOTE or len(answers) > seats
    if outcome and (votes_decide or outcome.basis in ("agreed", "single")):
        helped = votes[0].is_model and first_helped(kind, answers, outcome)
        return Verdict(Item.State.SETTLED, outcome, votes[0].member_id if helped else None)
    return Verdict(Item.State.THIRD if len(answers) == 2 and votes_decide else Item.State.DISPUTED)


def has_gold(locked: LockedItem, found: Verdict) -> bool:
    """Rows are not compared, as one that was stored before a field was added lacks its key."""
    if not (gold := locked.item.gold) or gold.ruled_by_id or gold.model_id != found.model_id:
        return False
    return Outcome(locked.project.scheme.load(gold.answer), gold.basis) == found.outcome


def needless_leases(locked: LockedItem) -> list[Assignment]:
    """After a ruling, or a revision that brings agreement, no further answer is needed."""
    leases = (each for each in locked.every_round if each.state == State.LEASED)
    return [lease for lease in leases if not _is_needed(locked, lease)]


def _judge(locked: LockedItem) -> None:
    item = locked.item
    if locked.ruling:
        _append_gold(locked, locked.ruling)
        item.state, item.flagged_at = Item.State.SETTLED, None
        return
    if locked.is_ruled or item.state == Item.State.CALIBRATION:
        return
    item.state, outcome, model_id = found = verdict(locked)
    if not outcome:
        item.gold = None
    elif not has_gold(locked, found):
        row = locked.project.scheme.dump(outcome.answer)
        gold = Resolution(item=item, round=item.round, answer=row, basis=outcome.basis)
        gold.model_id = model_id
        _append_gold(locked, gold)


def _append_gold(locked: LockedItem, gold: Resolution) -> None:
    kind = locked.project.scheme
    if kind.fields or kind.mark_fields:
        gold.digest = digest_of(kind, kind.load(gold.answer))
    insert(gold)
    locked.item.gold = gold


def _seat_a_late_answer(locked: LockedItem) -> bool:
    late = [each for each in locked.assignments if each.state == State.LATE]
    if not (late and locked.free_seats):
        return False
    seat, team = locked.free_seats[0], ActiveMembers(locked.project)
    people = team.takers(THIRD if locked.item.state == Item.State.THIRD else LATER)
    for assignment in sorted(filter(locked.admits_late, late), key=lambda a: a.judgment_id or 0):
        if assignment.is_model and assignment.member_id in team.models:
            locked.seat_model(assignment, seat)
            return True
        if assignment.member_id in people:
            assignment.move_to(State.COUNTED, seat)
            return True
    return False


def _is_needed(locked: LockedItem, lease: Assignment) -> bool:
    item = locked.item
    if lease.purpose == Purpose.VOTE:
        return lease.round == item.round and lease.seat in locked.wanted_seats
    if lease.is_model:
        is_of_use = item.state == Item.State.OPEN or locked.is_for_people
        return lease.round == item.round and is_of_use
    if lease.purpose == Purpose.CHECK:
        return item.is_check and item.state == Item.State.SETTLED
    return item.state in (Item.State.CALIBRATION, Item.State.SETTLED)


def _save(locked_items: Sequence[LockedItem]) -> None:
    created = []
    for locked in locked_items:
        _update(locked.item, _ITEM_FIELDS, locked.stored_item)
        # Free seats before filling them: two people may not hold one seat, even briefly.
        # Whoever makes way for a model moves to a later seat.
        for assignment in sorted(locked.every_round, key=lambda each: -(each.seat or inf)):
            if assignment.pk:
                _update(assignment, _ASSIGNMENT_FIELDS, locked.stored[assignment.pk])
            else:
                created.append(assignment)
    if created:
        insert(*created)
    _save_tickets(locked_items)


def _save_tickets(locked_items: Sequence[LockedItem]) -> None:
    stale, tickets = [], []
    for locked in locked_items:
        item, ticket = locked.item, locked.ticket
        if ticket != locked.stored_ticket or locked.new_position:
            if locked.stored_ticket or locked.new_position:
                stale.append(item.pk)
            if ticket:
                position = locked.new_position or item.position
                tickets.append((item.pk, locked.project.pk, *ticket, position))
    delete_rows(Ticket, stale)
    if tickets:
        insert_rows(Ticket, _TICKET_COLUMNS, tickets)


def _values(row: Item | Assignment, fields: Sequence[str]) -> dict[str, Any]:
    return {field: getattr(row, field) for field in fields}


def _update(row: Item | Assignment, fields: Sequence[str], stored: dict[str, Any]) -> None:
    if changed := [name for name, new in _values(row, fields).items() if new != stored[name]]:
        update(row, changed)
