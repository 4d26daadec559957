"""Answers and skips. Each may arrive twice, or late."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.access import hold_project
from annotation.editor.keys import refuse_unknown_keys
from annotation.kinds import Kind, refuse_oversized
from annotation.models import Assignment, Item, Judgment, Member, Project
from annotation.queue.seats import lock_member, source_of
from annotation.queue.state import LockedItem, advance, load_items
from baobian.db import insert, select
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User

State = Assignment.State
_OWN_ASSIGNMENT = """
    FROM annotation_assignment
    JOIN annotation_item ON annotation_item.id = annotation_assignment.item_id
    JOIN annotation_member ON annotation_member.id = annotation_assignment.member_id
    JOIN annotation_project ON annotation_project.id = annotation_member.project_id
    WHERE annotation_assignment.id = %s AND annotation_member.user_id = %s
"""


class Revision(StrEnum):
    """The outcome of a revision. The revision is stored in every case."""

    REPLACED = "replaced"
    FLAGGED = "flagged"  # The item was decided, so the earlier answer counts until a ruling.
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
    source: Mapping[str, Any] | None = None,
) -> Receipt:
    """`guideline_version` is the version that the person saw. The default is the latest.

    `source` is kept with a model's answer. The default names its method or account.
    """
    refuse_oversized(row)
    with transaction.atomic():
        if revise:
            _lock_membership(actor, assignment_id)
        member, locked = _lock_own_item(actor, assignment_id)
        assignment, project = locked.find(assignment_id), member.project
        refuse_unknown_keys(project.scheme, locked.item, row)
        cleaned = project.clean_answer(locked.item.text, row, given_at=assignment.leased_at)
        judgment = Judgment(
            assignment=assignment, answer=project.scheme.dump(cleaned), note=note, seconds=seconds
        )
        if assignment.is_model:
            judgment.source = dict(source or source_of(member))
        latest = project.guideline_version
        judgment.guideline_version = min(guideline_version or latest, latest)
        was_answered = bool(assignment.judgment_id)
        if repeated := was_answered and _repeated(project.scheme, assignment, judgment, revise):
            judgment = repeated
        else:
            if was_answered or assignment.state == State.SKIPPED:
                _require_open_to_change(member)
            _record(locked, assignment, judgment)
        revision = _outcome_of(judgment, assignment, locked) if was_answered and revise else None
    return Receipt(member, revision)


def _record(locked: LockedItem, assignment: Assignment, judgment: Judgment) -> None:
    insert(judgment)
    if assignment in locked.votes and locked.is_decided:
        locked.item.flagged_at = timezone.now()
    else:
        assignment.judgment = judgment
        assignment.move_to(_state_once_answered(locked, assignment), assignment.seat)
    advance([locked])


def _outcome_of(revision: Judgment, assignment: Assignment, locked: LockedItem) -> Revision:
    in_queue = assignment.purpose == Assignment.Purpose.VOTE or assignment.is_model
    present = locked.item.round if in_queue else 0
    if assignment.state == State.WITHDRAWN or assignment.round != present:
        return Revision.UNCOUNTED
    return Revision.REPLACED if assignment.judgment_id == revision.pk else Revision.FLAGGED


def _lock_membership(actor: User, assignment_id: int) -> None:
    """Removing the member or archiving the project then comes wholly before or after this."""
    member = get_object_or_404(Member, user=actor, assignments=assignment_id)
    hold_project(member.project_id)
    lock_member(member)


def _require_open_to_change(member: Member) -> None:
    """A first answer is accepted, as it may have been sent in time. A change is refused."""
    if not (member.is_active and member.user.is_active):
        raise ConflictError(
            gettext_noop("You were removed from this project, so you cannot change your answers.")
        )
    if member.project.state == Project.State.ARCHIVED:
        raise ConflictError(
            gettext_noop("The project is archived, so its answers cannot be changed.")
        )


def _state_once_answered(locked: LockedItem, assignment: Assignment) -> State:
    if assignment.state == State.WITHDRAWN:
        return State.WITHDRAWN
    is_vote = assignment.purpose == Assignment.Purpose.VOTE
    if locked.is_for_people if assignment.is_model else not is_vote:
        return State.NOTED
    return State.COUNTED if assignment.seat else State.LATE


@transaction.atomic
def skip(actor: User, assignment_id: int, reason: str) -> Member:
    member, locked = _lock_own_item(actor, assignment_id)
    assignment = locked.find(assignment_id)
    if assignment.judgment_id:
        raise ConflictError(gettext_noop("You have already answered this item."))
    if assignment.state != State.SKIPPED:
        assignment.move_to(State.SKIPPED)
        assignment.skip_reason = reason
        advance([locked])
    return member


def _lock_own_item(actor: User, assignment_id: int) -> tuple[Member, LockedItem]:
    """Someone who was removed from the project may still answer what they were given."""
    # On SQLite, the transaction already holds the only write lock.
    lock = "FOR NO KEY UPDATE OF annotation_item" if connection.vendor == "postgresql" else ""
    # While we waited for the lock, the assignment may have been deleted or the scheme replaced.
    # The first statement sees neither. Then we read again, and now hold the lock.
    for may_wait in (bool(lock), False):
        rows = select((Item, Member, Project), _OWN_ASSIGNMENT + lock, [assignment_id, actor.pk])
        if not rows:
            break
        [(item, member, project)] = rows
        member.project, [locked] = project, load_items(project, [item], unless_narrowed=may_wait)
        if any(each.pk == assignment_id for each in locked.every_round):
            return member, locked
    raise Http404


def _repeated(kind: Kind, assignment: Assignment, new: Judgment, revise: bool) -> Judgment | None:
    """The stored answer that the new one repeats, or None if the new one is a revision."""
    earlier = list(assignment.judgments.order_by("-pk"))
    for old in earlier[:1] if revise else earlier:
        if (kind.load(old.answer), old.note) == (kind.load(new.answer), new.note):
            return old
    if revise:
        return None
    raise ConflictError(
        gettext_noop("You have already given a different answer to this item. Revise it instead.")
    )
