"""What a member should label next, or why there is nothing."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.items.disputes import count_disputes
from annotation.models import Assignment, Item, Member, Project
from annotation.queue.checks import lease_calibration
from annotation.queue.leases import expire_overdue_leases, lease, lease_end
from annotation.queue.seats import THIRD, Team, members_in
from baobian.models import User
from baobian.prepared import prepared


class Lease(NamedTuple):
    id: int
    key: str
    text: str
    sentence_id: int
    seat: int | None
    expires_at: datetime | None
    suggestion: dict[str, Any] | None
    confidence: float | None
    item_id: int
    purpose: str
    topic_id: int | None
    candidate: list[int] | None


_COLUMNS = (
    *("pk", "item__key", "item__text", "item__sentence", "seat", "expires_at"),
    *("suggestion__answer", "suggestion__confidence"),
    *("item", "purpose", "item__topic", "item__candidate"),
)


def next_items(member: Member, wanted: int = 1) -> list[Lease]:
    """Everything that the member holds, in working order. Asking again gives the same."""
    if not member.is_active or member.project.state != Project.State.OPEN:
        return []
    if member.project.calibration and not member.is_calibrated:
        lease_calibration(member, wanted)
        if not member.is_calibrated:
            return _leases_of(member)
    leases = _leases_of(member)
    _renew(member, leases)
    if len(leases) >= wanted:
        return leases
    if not lease(member, wanted) and not leases and expire_overdue_leases():
        lease(member, wanted)
    return _leases_of(member)


def why_no_work(member: Member) -> str:
    """Read afresh, since a deletion or a removal may be why nothing could be leased."""
    present = Member.objects.filter(project__in=access.living_projects())
    member = get_object_or_404(present.select_related("project"), pk=member.pk)
    project = member.project
    if not member.is_active:
        return "removed"
    if project.state != Project.State.OPEN:
        return project.state
    if project.is_calibrating:
        return "calibrating"
    if project.items.filter(state=Item.State.THIRD).exists():
        return "third_needed"
    unsettled = project.items.filter(state__in=[Item.State.OPEN, Item.State.DISPUTED])
    return "waiting" if unsettled.exists() else "finished"


def count_disputes_for(member: Member) -> int:
    """What waits for them on the ruling page."""
    project = member.project
    if not member.is_active or project.state == Project.State.ARCHIVED:
        return 0
    rules = member.role == Member.Role.ARBITER or access.organizes(member.user, project)
    return count_disputes(member.user, project) if rules else 0


def count_third_answers(actor: User, project: Project) -> int:
    """The items that wait in the editor for a third answer which the actor may give."""
    member = project.members.filter(user=actor).first()
    if project.state != Project.State.OPEN or not member:
        return 0
    if member.pk not in Team(project).takers(THIRD):
        return 0
    lanes = project.tickets.filter(seat=THIRD).values_list("lane").annotate(count=Count("*"))
    held = member.assignments.filter(state=Assignment.State.LEASED, seat=THIRD)
    return held.count() + sum(count for lane, count in lanes if member.pk not in members_in(lane))


def shown_suggestion(project: Project, held: Lease) -> dict[str, Any] | None:
    if not held.suggestion or held.seat == THIRD or project.suggest_to == Project.SuggestTo.NOBODY:
        return None
    return held.suggestion | {"confidence": held.confidence}


def _leases_of(member: Member) -> list[Lease]:
    return [Lease(*row) for row in _held_by(member.pk)]


@prepared
def _held_by(member: Any) -> QuerySet[Assignment, Any]:
    held = Assignment.objects.filter(member=member, state=Assignment.State.LEASED)
    return held.order_by("leased_at", "pk").values_list(*_COLUMNS)


def _renew(member: Member, leases: list[Lease]) -> None:
    """Someone who is still at work keeps what they hold, for one write in each half lease."""
    end = lease_end(member.project)
    half_spent = end - timedelta(minutes=member.project.lease_minutes / 2)
    if ageing := [held.id for held in leases if (held.expires_at or end) < half_spent]:
        with transaction.atomic():
            # Rows that are locked are being answered or ended, and need no renewal.
            rows = Assignment.objects.filter(pk__in=ageing, state=Assignment.State.LEASED)
            free = rows.select_for_update(no_key=True, skip_locked=True)
            rows.filter(pk__in=list(free.values_list("pk", flat=True))).update(expires_at=end)
