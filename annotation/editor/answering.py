"""Answers and skips. Each may arrive twice, or late."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.access import hold_project
from annotation.kinds import refuse_oversized
from annotation.models import Assignment, Judgment, Member, Project
from annotation.queue.seats import lock_member
from annotation.queue.state import LockedItem, advance, load_item
from baobian.db import insert
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User
from baobian.prepared import prepared

State = Assignment.State


class Revision(StrEnum):
    """What became of a revision. Each kind is stored."""

    REPLACED = "replaced"
    FLAGGED = "flagged"  # The item was decided: the earlier answer votes, and an arbiter looks.
    UNCOUNTED = "uncounted"  # The answer was withdrawn, or the item reopened.


class Receipt(NamedTuple):
    member: Member
    revision: Revision | None = None


def submit_answer(
    actor: User,
    assignment_id: int,
    row: Mapping[str, Any],
    *,
    note: str = "",
    seconds: float | None = None,
    revise: bool = False,
    guideline_version: int | None = None,
) -> Receipt:
    """`guideline_version` is the one that the person had in front of them, if not the latest."""
    refuse_oversized(row)
    with transaction.atomic():
        if revise:
            _hold_membership(actor, assignment_id)
        member, sheet = _open_own(actor, assignment_id)
        assignment, project = sheet.find(assignment_id), member.project
        cleaned = project.clean_answer(sheet.item.text, row, given_at=assignment.leased_at)
        judgment = Judgment(
            assignment=assignment, answer=project.scheme.dump(cleaned), note=note, seconds=seconds
        )
        latest = project.guideline_version
        judgment.guideline_version = min(guideline_version or latest, latest)
        was_answered = bool(assignment.judgment_id)
        if repeated := was_answered and _repeated(assignment, judgment, revise):
            judgment = repeated
        else:
            if was_answered or assignment.state == State.SKIPPED:
                _require_open_to_change(member)
            _record(sheet, assignment, judgment)
        revision = _fate_of(judgment, assignment, sheet) if was_answered and revise else None
    return Receipt(member, revision)


def _record(sheet: LockedItem, assignment: Assignment, judgment: Judgment) -> None:
    insert(judgment)
    if assignment in sheet.votes and sheet.is_decided:
        sheet.item.flagged_at = timezone.now()
    else:
        assignment.judgment = judgment
        assignment.move_to(_state_once_answered(assignment), assignment.seat)
    advance([sheet])


def _fate_of(revision: Judgment, assignment: Assignment, sheet: LockedItem) -> Revision:
    present = sheet.item.round if assignment.purpose == Assignment.Purpose.VOTE else 0
    if assignment.state == State.WITHDRAWN or assignment.round != present:
        return Revision.UNCOUNTED
    return Revision.REPLACED if assignment.judgment_id == revision.pk else Revision.FLAGGED


def _hold_membership(actor: User, assignment_id: int) -> None:
    """A removal or an archiving now either comes first and is seen, or waits for the revision."""
    member = get_object_or_404(Member, user=actor, assignments=assignment_id)
    hold_project(member.project_id)
    lock_member(member)


def _require_open_to_change(member: Member) -> None:
    """A first answer may have been on its way. A change of mind would undo finished work."""
    if not (member.is_active and member.user.is_active):
        raise ConflictError(
            gettext_noop("You were removed from this project, so you cannot change your answers.")
        )
    if member.project.state == Project.State.ARCHIVED:
        raise ConflictError(
            gettext_noop("The project is archived, so its answers cannot be changed.")
        )


def _state_once_answered(assignment: Assignment) -> State:
    if assignment.state == State.WITHDRAWN:
        return State.WITHDRAWN
    if assignment.purpose != Assignment.Purpose.VOTE:
        return State.NOTED
    return State.COUNTED if assignment.seat else State.LATE


@transaction.atomic
def skip(actor: User, assignment_id: int, reason: str) -> Member:
    member, sheet = _open_own(actor, assignment_id)
    assignment = sheet.find(assignment_id)
    if assignment.judgment_id:
        raise ConflictError(gettext_noop("You have already answered this item."))
    if assignment.state != State.SKIPPED:
        assignment.move_to(State.SKIPPED)
        assignment.skip_reason = reason
        advance([sheet])
    return member


def _open_own(actor: User, assignment_id: int) -> tuple[Member, LockedItem]:
    """Someone removed from the project may still hand in what they were given."""
    for assignment in _lock_item_of(assignment_id, actor.pk):
        sheet = load_item(assignment.member.project, assignment.item)
        # It may have been deleted while we waited for the lock.
        if any(each.pk == assignment_id for each in sheet.every_round):
            return assignment.member, sheet
    raise Http404


@prepared
def _lock_item_of(assignment: Any, user: Any) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(pk=assignment, member__user=user).only("item", "member")
    return own.select_related("item", "member__project").select_for_update(no_key=True, of=["item"])


def _repeated(assignment: Assignment, new: Judgment, revise: bool) -> Judgment | None:
    """The stored answer that this one repeats, and so changes nothing. None for a revision."""
    earlier = list(assignment.judgments.order_by("-pk"))
    for old in earlier[:1] if revise else earlier:
        if (old.answer, old.note) == (new.answer, new.note):
            return old
    if revise:
        return None
    raise ConflictError(
        gettext_noop("You have already given a different answer to this item. Revise it instead.")
    )
