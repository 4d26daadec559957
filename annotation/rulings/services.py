"""List disputes, and save an arbiter's rulings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation import access, hooks
from annotation.access import hold_project
from annotation.editor.keys import refuse_unknown_keys
from annotation.items.blindness import HiddenItems
from annotation.items.disputes import awaiting_ruling
from annotation.kinds import Row, refuse_oversized
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Item, Judgment, Project, Resolution
from annotation.queue.checks import calibration_groups
from annotation.queue.seats import lock_member
from annotation.queue.state import LockedItem, advance, lock_items
from baobian import audit
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User

_MOST_COMMON = 3


class Dispute(NamedTuple):
    item: Item
    judgments: list[Judgment]
    is_blind: bool = False

    @property
    def stamp(self) -> str:
        """Changes whenever an answer or the gold does."""
        newest = max((judgment.pk for judgment in self.judgments), default=0)
        return f"{self.item.round}-{newest}-{self.item.gold_id or 0}"


def list_disputes(
    actor: User, project: Project, *, after: int, limit: int, skip: int = 0
) -> list[Dispute]:
    start = project.items.filter(pk=after).values_list("position", flat=True).first()
    places = sorted(
        place
        for items in awaiting_ruling(actor, project)
        for place in items.filter(position__gt=-1 if start is None else start)
        .order_by("position")
        .values_list("position", "pk")[: skip + limit]
    )
    chosen = [pk for _, pk in places[skip : skip + limit]]
    found = Item.objects.filter(pk__in=chosen).select_related("gold")
    return disputes_on(sorted(found, key=lambda item: item.position))


def dispute_for(actor: User, project: Project, item_id: int) -> Dispute:
    """A chosen item. An arbiter may open only the items that they may rule on."""
    item = get_object_or_404(project.items.select_related("gold"), pk=item_id)
    _require_may_rule(actor, project, item)
    # The calibration meeting shows its answers to everyone, so only votes are hidden.
    is_blind = (
        item.state in (Item.State.OPEN, Item.State.THIRD)
        and HiddenItems(actor, project).covers(item)
        and not any(items.filter(pk=item.pk).exists() for items in awaiting_ruling(actor, project))
    )
    return disputes_on([item])[0]._replace(is_blind=is_blind)


def disputes_on(items: Sequence[Item]) -> list[Dispute]:
    """Uses each voter's latest answer, even if it was too late to count."""
    latest: dict[tuple[int, int], dict[int, Judgment]] = defaultdict(dict)
    judgments = Judgment.objects.filter(
        assignment__item__in=items, assignment__state=Assignment.State.COUNTED
    )
    for judgment in judgments.select_related("assignment").order_by("assignment__seat", "pk"):
        vote = judgment.assignment
        latest[vote.item_id, vote.round][vote.pk] = judgment
    disputes = [Dispute(item, list(latest[item.pk, item.round].values())) for item in items]
    for item, shown, _ in disputes:
        if any(judgment.assignment.is_model for judgment in shown):
            # A model has the first seat. The order is the same each time that the item is shown.
            Random(item.pk).shuffle(shown)
    if unvoted := [dispute.item for dispute in disputes if not dispute.judgments]:
        # For a calibration item, the three most common answers are shown instead of votes.
        groups = calibration_groups(unvoted[0].project, unvoted)
        for item, shown, _ in disputes:
            shown += [group.first for group in groups.get(item.pk, [])[:_MOST_COMMON]]
    return disputes


def rule(
    actor: User,
    item_id: int,
    row: Mapping[str, Any],
    *,
    stamp: str,
    note: str = "",
    override: bool | None = None,
) -> None:
    """Save a ruling. `override` confirms that the label may contradict the marks.

    The page always sends it. If a script omits it, its label and marks are accepted as given.
    """
    refuse_oversized(row)
    with transaction.atomic():
        locked = _lock_for_ruling(actor, item_id)
        refuse_unknown_keys(locked.project.scheme, locked.item, row)
        kind, answer = locked.project.scheme, _clean(locked, row)
        if override is False and kind.contradicts(answer.label, answer.marks):
            raise InputError(
                gettext_noop("The label contradicts the marks. Change one of them, or override.")
            )
        _settle(actor, locked, kind.dump(answer), stamp, note)


def _clean(locked: LockedItem, row: Mapping[str, Any]) -> Answer:
    """An answer that used a field or option before it was hidden can still be chosen."""
    project, kind = locked.project, locked.project.scheme
    earlier = [each.judgment for each in locked.every_round if each.judgment]
    stored = [each.answer for each in (*earlier, locked.item.gold) if each]
    uses_hidden = any(kind.hidden_in(kind.load(answer)) is not None for answer in stored)
    given_at = project.created_at if uses_hidden else None
    return project.clean_answer(locked.item.text, row, given_at=given_at)


def _lock_for_ruling(actor: User, item_id: int) -> LockedItem:
    """A concurrent deletion, archiving or removal of the arbiter either comes first or waits."""
    project_id = get_object_or_404(Item.objects.only("project"), pk=item_id).project_id
    for member in hold_project(project_id).members.filter(user=actor):
        lock_member(member)
    for locked in lock_items(access.project_to_rule(actor, project_id), [item_id]):
        return locked
    raise Http404


def _settle(actor: User, locked: LockedItem, answer: Row, stamp: str, note: str) -> None:
    project, item = locked.project, locked.item
    gold = None if item.flagged_at else item.gold
    is_repeat = gold and (gold.ruled_by_id, gold.answer, gold.note) == (actor.pk, answer, note)
    if is_repeat and not _is_suspected_error(actor, project, item):
        return
    if project.state == Project.State.ARCHIVED:
        raise ConflictError(gettext_noop("The project is archived, so its gold cannot be changed."))
    if stamp != disputes_on([item])[0].stamp:
        raise ConflictError(
            gettext_noop("This item changed while you had it open. Look at it again.")
        )
    _require_may_rule(actor, project, item)
    if gold and access.organizes(actor, project):
        message = gettext_noop("Corrected the gold of %(item)s.")
        audit.record(actor, message, project=project.pk, item=item.key)
    locked.ruling = Resolution(
        item=item, round=item.round, answer=answer, basis="ruled", ruled_by=actor, note=note
    )
    advance([locked])


def _require_may_rule(actor: User, project: Project, item: Item) -> None:
    """An arbiter may rule on disputed or flagged items, suspected errors and their own rulings."""
    waits = item.state == Item.State.DISPUTED or item.flagged_at
    own = item.gold and item.gold.ruled_by_id == actor.pk
    if not (
        waits
        or own
        or access.organizes(actor, project)
        or _is_suspected_error(actor, project, item)
    ):
        raise PermissionDenied


def _is_suspected_error(actor: User, project: Project, item: Item) -> bool:
    return any(questions(actor, project, item) for questions in hooks.SUSPECTS_GOLD)
