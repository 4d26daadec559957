"""Lease items to members and end leases, at a cost that does not grow with the project."""

import random
from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Assignment, Member, Project, Suggestion, Ticket
from annotation.queue.checks import among_checks
from annotation.queue.seats import (
    THIRD,
    ActiveMembers,
    decode_excluded,
    encode_excluded,
    lock_member,
)
from annotation.queue.state import LockedItem, advance, lock_items
from baobian.models import User

# Leasing several at once spreads the cost and keeps a document's sentences together.
BATCH = 8
_ENDED_AT_ONCE = 200


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def lease(member: Member, wanted: int) -> bool:
    """Try to have the member hold `wanted` items. False means that nothing was open to them."""
    team = ActiveMembers(member.project)
    # Near the end, lease few at once: an item in reserve would keep someone else waiting.
    plenty = member.project.tickets.all()[BATCH * team.size :].exists()
    while True:
        with transaction.atomic():
            # Two tabs of one person take turns here, and the second finds the first one's leases.
            if not lock_member(member):
                return False
            held = member.assignments.filter(state=Assignment.State.LEASED).count()
            count = max(BATCH, wanted - held) if plenty else min(wanted, 2) - held
            if held >= wanted or count <= 0:
                return True
            if not (item_ids := _find_tickets(member, team, count)):
                return False
            locked_items = lock_items(member.project, item_ids)
            # Someone may have been quicker while we waited for the locks. If so, look again.
            if locked_items := [
                locked for locked in locked_items if _is_open_to(member, team, locked)
            ]:
                with among_checks(member, len(locked_items)):
                    _write_leases(member, locked_items)
                return True


def _find_tickets(member: Member, team: ActiveMembers, count: int) -> list[int]:
    """Started items come first, so that gold grows steadily."""
    found: list[int] = []
    for seat in (THIRD, 2, 1):
        if member.pk not in team.takers(seat):
            continue
        # Following a different first annotator each time mixes the pairs.
        start = encode_excluded([random.choice(list(team.annotators))]) if seat == 2 else ""
        found += _seek(member, seat, start, count - len(found))
        if len(found) == count:
            break
    return found


def _seek(member: Member, seat: int, start: str, count: int) -> list[int]:
    """Go through the sets of excluded members from `start`, skipping those with this member."""
    tickets = Ticket.objects.filter(project=member.project_id, seat=seat)
    tickets = tickets.order_by("lane", "position")
    for before in (None, start) if start else (None,):
        section = tickets.filter(lane__lt=before) if before else tickets
        onward = section if before else section.filter(lane__gte=start)
        while rows := list(onward.values_list("item", "lane")[:count]):
            if item_ids := [
                pk for pk, excluded in rows if member.pk not in decode_excluded(excluded)
            ]:
                return item_ids
            if len(rows) < count:
                break
            onward = section.filter(lane__gt=rows[-1][1])
    return []


def _is_open_to(member: Member, team: ActiveMembers, locked: LockedItem) -> bool:
    free = locked.free_seats
    return bool(free) and member.pk in team.takers(free[0]) and member.pk not in locked.excluded


def _write_leases(member: Member, locked_items: list[LockedItem]) -> None:
    now, expiry = timezone.now(), lease_end(member.project)
    suggested = [locked.item.pk for locked in locked_items if _may_suggest(locked)]
    oldest_first = Suggestion.objects.filter(item__in=suggested).order_by("pk")
    rows = oldest_first.values_list("item", "pk", "confidence")
    least = member.project.least_confidence
    newest = {item: pk if confidence >= least else None for item, pk, confidence in rows}
    for locked in locked_items:
        seat = locked.free_seats[0]
        assignment = next(
            (each for each in locked.assignments if each.member_id == member.pk), None
        )
        if not assignment:
            assignment = Assignment(item=locked.item, member=member, round=locked.item.round)
            locked.every_round.append(assignment)
        assignment.move_to(Assignment.State.LEASED, seat)
        assignment.leased_at, assignment.expires_at = now, expiry
        # An earlier lease's suggestion stays on record, since the person may have seen it.
        assignment.suggestion_id = assignment.suggestion_id or newest.get(locked.item.pk)
    advance(locked_items)


def _may_suggest(locked: LockedItem) -> bool:
    if locked.project.suggest_to == Project.SuggestTo.BOTH:
        return THIRD not in locked.free_seats
    # Someone who saw a suggestion may still answer after an expiry, so nobody else gets one.
    shown = any(each.suggestion_id for each in locked.assignments)
    first = len(locked.free_seats) == 2
    return locked.project.suggest_to == Project.SuggestTo.FIRST and first and not shown


def expire_overdue_leases() -> bool:
    return end_leases(Assignment.objects.filter(expires_at__lt=timezone.now()))


def end_leases_of(user: User) -> None:
    end_leases(Assignment.objects.filter(member__user=user))


def end_leases(assignments: QuerySet[Assignment]) -> bool:
    """Returns whether there were any. Answers are never touched. The caller locks no item."""
    leases = assignments.filter(state=Assignment.State.LEASED)
    found_any = False
    while rows := list(leases.values_list("item__project", "item")[:_ENDED_AT_ONCE]):
        found_any = True
        items = defaultdict(set)
        for project_id, item_id in rows:
            items[project_id].add(item_id)
        for project in Project.objects.filter(pk__in=items):
            _end(project, items[project.pk], leases)
    return found_any


@transaction.atomic
def _end(project: Project, item_ids: set[int], leases: QuerySet[Assignment]) -> None:
    locked_items = lock_items(project, item_ids)
    # Asked again under the locks, since one may have been answered or renewed meanwhile.
    ending = set(leases.filter(item__in=item_ids).values_list("pk", flat=True))
    for locked in locked_items:
        # Calibration items and checks are held outside the item's present round.
        for assignment in locked.every_round:
            if assignment.pk in ending:
                assignment.move_to(Assignment.State.EXPIRED)
    advance(locked_items)
