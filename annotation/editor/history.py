"""A member's answer history. It does not distinguish votes, late answers and hidden checks."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.models import Assignment, Judgment, Member
from baobian.models import User

State = Assignment.State
_ANSWERED = (State.COUNTED, State.LATE, State.NOTED)
_DONE = (*_ANSWERED, State.SKIPPED)


class HistoryEntry(NamedTuple):
    assignment: Assignment
    # The person's latest answer, even if it was too late to count. None for a skip.
    judgment: Judgment | None


def assignment_for(actor: User, assignment_id: int) -> Assignment:
    own = Assignment.objects.filter(member__user=actor, member__is_active=True)
    return get_object_or_404(own.select_related("item", "member__project"), pk=assignment_id)


def history_of(member: Member, *, before: int, search: str, limit: int) -> list[HistoryEntry]:
    """Newest first, in the order in which the items were given. `before` is an assignment's id."""
    done = member.assignments.all()
    if last := done.filter(pk=before).first():
        done = done.filter(
            Q(leased_at__lt=last.leased_at) | Q(pk__lt=last.pk), leased_at__lte=last.leased_at
        )
    if search:
        done = done.filter(Q(item__text__icontains=search) | Q(item__key=search))
    # For one state the index is already in this order, so no sort is needed.
    newest = done.order_by("-leased_at", "-pk").values_list("leased_at", "pk")
    found = (row for state in _DONE for row in newest.filter(state=state)[:limit])
    ids = [pk for _, pk in sorted(found, reverse=True)[:limit]]
    assignments = Assignment.objects.select_related("item").in_bulk(ids)
    judgments = Judgment.objects.filter(assignment__in=ids).order_by("pk")
    latest = {judgment.assignment_id: judgment for judgment in judgments}
    return [HistoryEntry(assignments[pk], latest.get(pk)) for pk in ids]


def progress_of(member: Member) -> dict[str, Any]:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    older = Judgment.objects.filter(created_at__lt=midnight)
    # Primary keys increase with time, so the person's older answers need not be read.
    last_old = older.order_by("-pk").values_list("pk", flat=True).first() or 0
    answered = member.assignments.filter(state__in=_ANSWERED)
    # Revising an older answer is not today's work.
    today = answered.filter(~Exists(older.filter(assignment=OuterRef("pk"))), judgment__gt=last_old)
    return {
        "answered": answered.count(),
        "today": today.count(),
        "skipped": member.assignments.filter(state=State.SKIPPED).count(),
    }
