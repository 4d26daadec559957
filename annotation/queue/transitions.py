"""What an organizer can undo on a locked item. The caller then calls `advance`."""

from django.utils import timezone

from annotation.models import Assignment, Item
from annotation.queue.checks import belongs_in_calibration
from annotation.queue.state import LockedItem

State = Assignment.State


def reopen(locked: LockedItem) -> None:
    """Start a new round. Earlier answers and gold stay in the item's history."""
    item, calibrating = locked.item, belongs_in_calibration(locked.project, locked.item)
    calibration = locked.calibration if calibrating else []
    if not (item.gold_id or any(each.judgment_id for each in (*locked.assignments, *calibration))):
        return
    if done := [each for each in calibration if each.state not in (State.LEASED, State.EXPIRED)]:
        # Round 0 is cleared for the new answers. Imported votes keep a round of their own.
        item.round += bool(locked.assignments)
        for assignment in done:
            assignment.round = item.round
    item.state = Item.State.CALIBRATION if calibrating else Item.State.OPEN
    item.round += 1
    item.gold, item.flagged_at, item.is_check = None, None, False


def requeue(locked: LockedItem) -> None:
    """Let those who skipped it be asked again."""
    for assignment in locked.assignments:
        if assignment.state == State.SKIPPED:
            assignment.move_to(State.EXPIRED)


def withdraw(locked: LockedItem, member_id: int) -> None:
    """A ruling stays, since it was the arbiter's own decision. Other gold is voted on again."""
    for assignment in locked.every_round:
        if assignment.member_id == member_id and assignment.judgment_id:
            assignment.move_to(State.WITHDRAWN)
    # If three votes remain, they decide as before. With fewer, the gold can change again.
    if locked.is_decided:
        return
    for vote in locked.votes:
        if locked.item.flagged_at:
            # A revision that came too late for the old gold is in time for the new.
            vote.judgment = vote.judgments.latest("pk")
        if vote.seat == locked.project.third_seat:
            vote.move_to(State.LATE)
            vote.unseated_at = timezone.now()
    locked.item.flagged_at = None
