"""Hand items out and take them back, at a cost that does not grow with the project."""

import random
from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Assignment, Member, Project, Suggestion, Ticket
from annotation.queue.checks import among_checks
from annotation.queue.seats import THIRD, Team, lane_of, lock_member, members_in
from annotation.queue.state import LockedItem, advance, lock_items
from baobian.models import User

# Leasing several at once spreads the cost and keeps a document's sentences together.
BATCH = 8

_BATCH = 200


# Hand items out. The cost does not depend on the project's size or on how much is done.


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def lease(member: Member, wanted: int) -> bool:
    """Try to have the member hold `wanted` items. False means that nothing was open to them."""
    team = Team(member.project)
    # Near the end nobody hoards: an item in reserve would keep someone else waiting.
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
            sheets = lock_items(member.project, item_ids)
            # Someone may have been quicker while we waited for the locks. If so, look again.
            if sheets := [sheet for sheet in sheets if _is_open_to(member, team, sheet)]:
                with among_checks(member, len(sheets)):
                    _write_leases(member, sheets)
                return True


def _find_tickets(member: Member, team: Team, count: int) -> list[int]:
    """Started items come first, so that gold grows steadily."""
    found: list[int] = []
    for seat in (THIRD, 2, 1):
        if member.pk not in team.takers(seat):
            continue
        # Following a different first annotator each time mixes the pairs.
        start = lane_of([random.choice(list(team.annotators))]) if seat == 2 else ""
        found += _seek(member, seat, start, count - len(found))
        if len(found) == count:
            break
    return found


def _seek(member: Member, seat: int, start: str, count: int) -> list[int]:
    """Go round the lanes from `start`, jumping each one that is closed to the member."""
    tickets = Ticket.objects.filter(project=member.project_id, seat=seat)
    tickets = tickets.order_by("lane", "position")
    for before in (None, start) if start else (None,):
        arc = tickets.filter(lane__lt=before) if before else tickets
        onward = arc if before else arc.filter(lane__gte=start)
        while rows := list(onward.values_list("item", "lane")[:count]):
            if item_ids := [item for item, lane in rows if member.pk not in members_in(lane)]:
                return item_ids
            if len(rows) < count:
                break
            onward = arc.filter(lane__gt=rows[-1][1])
    return []


def _is_open_to(member: Member, team: Team, sheet: LockedItem) -> bool:
    free = sheet.free_seats
    return bool(free) and member.pk in team.takers(free[0]) and member.pk not in sheet.barred


def _write_leases(member: Member, sheets: list[LockedItem]) -> None:
    now, expiry = timezone.now(), lease_end(member.project)
    suggested = [sheet.item.pk for sheet in sheets if _may_suggest(sheet)]
    oldest_first = Suggestion.objects.filter(item__in=suggested).order_by("pk")
    rows = oldest_first.values_list("item", "pk", "confidence")
    least = member.project.least_confidence
    newest = {item: pk if confidence >= least else None for item, pk, confidence in rows}
    for sheet in sheets:
        seat = sheet.free_seats[0]
        assignment = next((each for each in sheet.assignments if each.member_id == member.pk), None)
        if not assignment:
            assignment = Assignment(item=sheet.item, member=member, round=sheet.item.round)
            sheet.every_round.append(assignment)
        assignment.move_to(Assignment.State.LEASED, seat)
        assignment.leased_at, assignment.expires_at = now, expiry
        # An earlier lease's suggestion stays on record, since the person may have seen it.
        assignment.suggestion_id = assignment.suggestion_id or newest.get(sheet.item.pk)
    advance(sheets)


def _may_suggest(sheet: LockedItem) -> bool:
    if sheet.project.suggest_to == Project.SuggestTo.BOTH:
        return THIRD not in sheet.free_seats
    # Whoever was shown one may yet answer late, so nobody else is, even after an expiry.
    shown = any(each.suggestion_id for each in sheet.assignments)
    first = len(sheet.free_seats) == 2
    return sheet.project.suggest_to == Project.SuggestTo.FIRST and first and not shown


# Take leases back. Only a lease ever expires: an answer is never touched.


def expire_overdue_leases() -> bool:
    return end_leases(Assignment.objects.filter(expires_at__lt=timezone.now()))


def end_leases_of(user: User) -> None:
    end_leases(Assignment.objects.filter(member__user=user))


def end_leases(assignments: QuerySet[Assignment]) -> bool:
    """The caller holds no item lock. Returns whether there were any."""
    leases = assignments.filter(state=Assignment.State.LEASED)
    found_any = False
    while rows := list(leases.values_list("item__project", "item")[:_BATCH]):
        found_any = True
        items = defaultdict(set)
        for project_id, item_id in rows:
            items[project_id].add(item_id)
        for project in Project.objects.filter(pk__in=items):
            _end(project, items[project.pk], leases)
    return found_any


@transaction.atomic
def _end(project: Project, item_ids: set[int], leases: QuerySet[Assignment]) -> None:
    sheets = lock_items(project, item_ids)
    # Asked again under the locks, since one may have been answered or renewed meanwhile.
    ending = set(leases.filter(item__in=item_ids).values_list("pk", flat=True))
    for sheet in sheets:
        # Calibration items and checks are held outside the item's present round.
        for assignment in sheet.every_round:
            if assignment.pk in ending:
                assignment.move_to(Assignment.State.EXPIRED)
    advance(sheets)
