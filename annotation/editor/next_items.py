"""What a member should label next, or why there is nothing."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.editor.offering import without_hidden
from annotation.items.disputes import count_disputes
from annotation.models import Assignment, Item, Member, Project
from annotation.queue.checks import lease_calibration
from annotation.queue.leases import expire_overdue_leases, lease, lease_end
from annotation.queue.seats import THIRD, ActiveMembers, decode_excluded
from baobian.db import execute, read_json, read_time
from baobian.models import User


class Lease(NamedTuple):
    id: int
    seat: int | None
    purpose: str
    item_id: int
    key: str
    text: str
    sentence_id: int
    topic_id: int | None
    confidence: float | None
    expires_at: datetime | None
    suggestion: dict[str, Any] | None
    candidate: list[int] | None


_LEASES = """
    SELECT held.id, held.seat, held.purpose, item.id, item.key, item.text, item.sentence_id,
        item.topic_id, suggestion.confidence, held.expires_at, suggestion.answer, item.candidate
    FROM annotation_assignment AS held
    JOIN annotation_item AS item ON item.id = held.item_id
    LEFT JOIN annotation_suggestion AS suggestion ON suggestion.id = held.suggestion_id
    WHERE held.member_id = %s AND held.state = 'leased'
    ORDER BY held.leased_at, held.id
"""


def next_items(member: Member, wanted: int = 1) -> list[Lease]:
    """All the items that the member holds, in order. Asking again gives the same items."""
    if not member.is_active or member.project.state != Project.State.OPEN:
        return []
    if member.project.calibration and not member.is_calibrated and member.role != Member.Role.MODEL:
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
    """Reads the member again: they may have just been removed, or the project deleted."""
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
    """The number of disputes on their ruling page."""
    project = member.project
    rules = member.is_active and access.can_rule_now(member.user, project, member.role)
    return count_disputes(member.user, project) if rules else 0


def count_third_answers(actor: User, project: Project) -> int:
    """The number of items that wait for a third answer which the actor may give."""
    member = project.members.filter(user=actor).first()
    if project.state != Project.State.OPEN or not (member and project.third_seat):
        return 0
    if member.pk not in ActiveMembers(project).takers(THIRD):
        return 0
    groups = project.tickets.filter(seat=THIRD).values_list("lane").annotate(count=Count("*"))
    waiting = sum(count for excluded, count in groups if member.pk not in decode_excluded(excluded))
    return waiting + member.assignments.filter(state=Assignment.State.LEASED, seat=THIRD).count()


def shown_suggestion(project: Project, held: Lease) -> dict[str, Any] | None:
    if not held.suggestion or project.suggest_to == Project.SuggestTo.NOBODY:
        return None
    if held.seat == project.third_seat or not project.still_offers(held.suggestion):
        return None
    return without_hidden(project.scheme, held.suggestion) | {"confidence": held.confidence}


def _leases_of(member: Member) -> list[Lease]:
    return [
        Lease._make((*plain, read_time(expiry), read_json(suggestion), read_json(candidate)))
        for *plain, expiry, suggestion, candidate in execute(_LEASES, [member.pk])
    ]


def _renew(member: Member, leases: list[Lease]) -> None:
    """Extend the leases of someone who is still working, once half of their time has passed."""
    end = lease_end(member.project)
    half_spent = end - timedelta(minutes=member.project.lease_minutes / 2)
    if ageing := [held.id for held in leases if (held.expires_at or end) < half_spent]:
        with transaction.atomic():
            # Rows that are locked are being answered or ended, and need no renewal.
            rows = Assignment.objects.filter(pk__in=ageing, state=Assignment.State.LEASED)
            free = rows.select_for_update(no_key=True, skip_locked=True)
            rows.filter(pk__in=list(free.values_list("pk", flat=True))).update(expires_at=end)
