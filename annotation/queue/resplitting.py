"""Update a project's items after a document's sentences were joined or split.

An item's text never changes, since someone may be reading it. The items of sentences that are
gone are deleted, and new ones take their positions, which stay consecutive.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import ProtectedError

from annotation.formats.offsets import opening_of
from annotation.models import Assignment, Item, Project, Ticket
from annotation.queue.counts import item_count
from annotation.queue.filling import identities_of
from annotation.queue.state import LockedItem, advance, issue_first_tickets, lock_items
from baobian.errors import ConflictError, gettext_noop
from corpus.models import Sentence

_ANSWERED = gettext_noop(
    "Sentences of this document, or identical ones elsewhere, have been answered. "
    "Answers cite their ids and offsets, so the split can no longer change."
)
_HANDED_OUT = gettext_noop(
    "That sentence has been handed to an annotator, whose answer may still arrive. "
    "The split can change once they have skipped it."
)
_IN_USE = gettext_noop("A question or another record cites that sentence, so it cannot change.")


class NewSentence(NamedTuple):
    """`formerly` is the id of the old sentence with the same span, or None for a new span."""

    row: Sentence
    text: str
    formerly: int | None


def replace_items(project: Project, old_ids: Sequence[int], new: Sequence[NewSentence]) -> None:
    """The caller is in a transaction, holds the project's lock, and has saved the new rows."""
    occurrences = project.occurrences.filter(sentence__in=old_ids)
    item_ids: dict[int | None, int] = dict(occurrences.values_list("sentence", "item"))
    if not item_ids:
        return
    locked_items = lock_items(project, item_ids.values())
    answered = any(each.judgment_id for locked in locked_items for each in locked.every_round)
    if answered or Item.objects.filter(pk__in=item_ids.values(), resolutions__gt=0).exists():
        raise ConflictError(_ANSWERED)
    occurrences.delete()
    without_item = []
    for sentence in new:
        if item_id := item_ids.get(sentence.formerly) or _shared_item(project, sentence):
            project.occurrences.create(sentence=sentence.row, item_id=item_id)
        else:
            without_item.append(sentence)
    last = item_count(project)
    free = sorted(
        locked.item.position for locked in locked_items if _relink_or_delete(locked, old_ids)
    )
    made: dict[str | int, Item] = {}
    for sentence in without_item:
        identity = sentence.text if project.share_duplicates else sentence.row.pk
        if identity not in made:
            position = free.pop(0) if free else (last := last + 1)
            made[identity] = _add_item(project, sentence, position)
        project.occurrences.create(sentence=sentence.row, item=made[identity])
    for gap in reversed(free):
        _close_gap(project, gap, last)
        last -= 1


def _shared_item(project: Project, sentence: NewSentence) -> int | None:
    if not project.share_duplicates:
        return None
    alike = project.items.filter(text=sentence.text).order_by("position")
    items = dict(alike.values_list("sentence", "pk"))
    own, *others = identities_of(project, [(pk, sentence.text) for pk in (sentence.row.pk, *items)])
    return next((pk for pk, each in zip(items.values(), others, strict=True) if each == own), None)


def _relink_or_delete(locked: LockedItem, old_ids: Sequence[int]) -> bool:
    """Returns whether the item was deleted, because none of its sentences is left."""
    item = locked.item
    if first := item.occurrences.select_related("sentence").order_by("sentence").first():
        if item.sentence_id in old_ids:
            Item.objects.filter(pk=item.pk).update(sentence=first.sentence, key=first.sentence.key)
        return False
    if any(each.state != Assignment.State.SKIPPED for each in locked.every_round):
        raise ConflictError(_HANDED_OUT)
    try:
        item.assignments.all().delete()
        item.suggestions.all().delete()
        Ticket.objects.filter(item=item).delete()
        item.delete()
    except ProtectedError:
        raise ConflictError(_IN_USE) from None
    return True


def _add_item(project: Project, sentence: NewSentence, position: int) -> Item:
    is_reserved = project.is_calibrating and position <= project.calibration
    item = project.items.create(
        position=position,
        sentence=sentence.row,
        key=sentence.row.key,
        text=sentence.text,
        opening=opening_of(sentence.text),
        state=Item.State.CALIBRATION if is_reserved else Item.State.OPEN,
    )
    if not is_reserved:
        issue_first_tickets(project.pk, [(item.pk, position)])
    return item


def _close_gap(project: Project, gap: int, last: int) -> None:
    """Calibration becomes one item shorter, so that no item has to enter or leave it."""
    if gap <= project.calibration < last:
        _move(project, project.calibration, gap)
        gap, project.calibration = project.calibration, project.calibration - 1
        project.save(update_fields=["calibration"])
    _move(project, last, gap)


def _move(project: Project, old: int, new: int) -> None:
    moved = project.items.filter(position=old)
    for locked in lock_items(project, list(moved.values_list("pk", flat=True))):
        moved.update(position=new)
        locked.item.position = new
        locked.reissue_ticket()
        advance([locked])
