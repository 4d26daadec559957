"""Lease items to members and end leases, at a cost that does not grow with the project."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Assignment, Member, Project, Suggestion, Ticket
from annotation.queue.audits import missed_audit_items
from annotation.queue.checks import among_checks
from annotation.queue.seats import (
    FIRST,
    LATER,
    ActiveMembers,
    decode_excluded,
    encode_excluded,
    lock_member,
    purpose_of,
)
from annotation.queue.shares import is_unaided
from annotation.queue.state import LockedItem, advance, lock_items
from baobian.db import execute
from baobian.models import User

# Leasing several at once spreads the cost and keeps a document's sentences together.
BATCH = 8
_ENDED_AT_ONCE = 200
# Up to this many people's batches wait for a partner, so that there is a choice of partners.
_MIXED = 15
_WAITING = """
    SELECT (SELECT count(*) FROM (
        SELECT 1 FROM annotation_ticket WHERE project_id = %s LIMIT %s
    ) AS tickets), (SELECT count(*) FROM (
        SELECT 1 FROM annotation_ticket WHERE project_id = %s AND seat = 2 LIMIT %s
    ) AS started)
"""


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def lease(member: Member, wanted: int) -> bool:
    """Try to have the member hold `wanted` items. False means that nothing was open to them."""
    project, team = member.project, ActiveMembers(member.project)
    is_model, reserve = member.role == Member.Role.MODEL, BATCH * team.size
    [(left, started)] = execute(_WAITING, [project.pk, reserve + 1, project.pk, BATCH * _MIXED])
    # Near the end, lease few at once: an item in reserve would keep someone else waiting.
    plenty = left > reserve
    stages = team.stages_of(member.pk)
    if LATER in stages and _starts_anew(project, team, left, started / (BATCH if plenty else 1)):
        stages.append(stages.pop(stages.index(LATER)))
    while True:
        with transaction.atomic():
            # Two tabs of one person take turns here, and the second finds the first one's leases.
            if not lock_member(member):
                return False
            held = member.assignments.filter(state=Assignment.State.LEASED).count()
            few = wanted if is_model else min(wanted, 2)
            count = max(BATCH, wanted - held) if plenty else few - held
            if held >= wanted or count <= 0:
                return True
            if not (item_ids := _find_tickets(member, team, stages, count)):
                break
            locked_items = lock_items(project, item_ids)
            # Someone may have been quicker while we waited for the locks. If so, look again.
            barring = team.barring(member.pk)
            if locked_items := [each for each in locked_items if _is_open(each, stages, barring)]:
                with nullcontext() if is_model else among_checks(member, len(locked_items)):
                    _write_leases(member, team, locked_items)
                return True
    return is_model and _lease_missed_audit(member, team, count)


def _lease_missed_audit(model: Member, team: ActiveMembers, count: int) -> bool:
    """A model that people have overtaken still answers the audit, which would else stay empty."""
    if not (item_ids := missed_audit_items(model, count)):
        return False
    with transaction.atomic():
        if not lock_member(model):
            return False
        locked_items = lock_items(model.project, item_ids)
        if free := [each for each in locked_items if each.excluded.isdisjoint(team.every_model)]:
            _write_leases(model, team, free)
        return bool(free)


def _starts_anew(project: Project, team: ActiveMembers, left: int, batches: float) -> bool:
    """Whether to leave the few batches that wait for a partner, and start other items.

    People who work in turn would otherwise always follow the same person. That cannot happen
    with few people, or where only scattered items get two of them.
    """
    people = len(team.annotators)
    if team.models or not 1 < project.answers < people - 1 or left <= 2 * people:
        return False
    return batches < random.randrange(min(people - 1, _MIXED))


def _find_tickets(member: Member, team: ActiveMembers, stages: list[int], count: int) -> list[int]:
    found: list[int] = []
    for stage in stages:
        tickets = Ticket.objects.filter(project=member.project_id, seat=stage)
        for section in _sections(tickets.order_by("lane", "position"), stage, member, team):
            if item_ids := _seek(section, team.barring(member.pk), count - len(found)):
                found += item_ids
                break
        if len(found) == count:
            break
    return found


def _sections(
    tickets: QuerySet[Ticket], stage: int, member: Member, team: ActiveMembers
) -> Iterator[tuple[QuerySet[Ticket], str]]:
    """The stage's tickets in parts, each with the set of excluded members at which it starts."""
    follows_models = stage == FIRST and member.pk not in team.every_model
    leaders = team.annotators if stage == LATER else team.every_model if follows_models else ()
    if not leaders:
        yield tickets, ""
        return
    # Following a different member each time mixes the pairs.
    start = encode_excluded([random.choice(list(leaders))])
    yield tickets, start
    if follows_models:  # What a model has had comes before what nobody has.
        yield tickets.filter(lane__lt=start), "0"
    yield tickets.filter(lane__lt=start), ""


def _seek(section: tuple[QuerySet[Ticket], str], barring: set[int], count: int) -> list[int]:
    """Go through the sets of excluded members, skipping those with any of `barring`."""
    tickets, start = section
    onward = tickets.filter(lane__gte=start) if start else tickets
    while rows := list(onward.values_list("item", "lane")[:count]):
        if item_ids := [pk for pk, lane in rows if barring.isdisjoint(decode_excluded(lane))]:
            return item_ids
        if len(rows) < count:
            break
        onward = tickets.filter(lane__gt=rows[-1][1])
    return []


def _is_open(locked: LockedItem, stages: list[int], barring: set[int]) -> bool:
    ticket = locked.ticket
    return ticket is not None and ticket[0] in stages and barring.isdisjoint(locked.excluded)


def _write_leases(member: Member, team: ActiveMembers, locked_items: list[LockedItem]) -> None:
    now, expiry = timezone.now(), lease_end(member.project)
    # A model may come to sit beside this person, and the audit must be as blind as the rest.
    suggested = [] if team.models else [each.item.pk for each in locked_items if _may_suggest(each)]
    oldest_first = Suggestion.objects.filter(item__in=suggested).order_by("pk")
    rows = oldest_first.values_list("item", "pk", "confidence", "answer")
    project = member.project
    newest = {
        item: pk if confidence >= project.least_confidence and project.still_offers(row) else None
        for item, pk, confidence, row in rows
    }
    for locked in locked_items:
        assignment = next(
            (each for each in locked.assignments if each.member_id == member.pk), None
        )
        if not assignment:
            assignment = Assignment(item=locked.item, member=member, round=locked.item.round)
            assignment.purpose = purpose_of(member.role)
            locked.every_round.append(assignment)
        seat = None if assignment.is_model else locked.free_seats[0]
        assignment.move_to(Assignment.State.LEASED, seat)
        assignment.leased_at, assignment.expires_at = now, expiry
        # An earlier lease's suggestion stays on record, since the person may have seen it.
        assignment.suggestion_id = assignment.suggestion_id or newest.get(locked.item.pk)
    advance(locked_items)


def _may_suggest(locked: LockedItem) -> bool:
    project, earlier = locked.project, locked.assignments
    if is_unaided(project, locked.item.share_key) or any(each.is_model for each in earlier):
        return False
    if project.suggest_to == Project.SuggestTo.BOTH:
        return project.third_seat not in locked.free_seats
    # Someone who saw a suggestion may still answer after an expiry, so nobody else gets one.
    is_first = not any(each.seat or each.suggestion_id for each in earlier)
    return project.suggest_to == Project.SuggestTo.FIRST and is_first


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
