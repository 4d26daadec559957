"""Disputes, and the arbiter's word on them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation import access, hooks
from annotation.access import hold_project
from annotation.items.blindness import Blindfold
from annotation.items.disputes import awaiting_ruling
from annotation.kinds import Row, refuse_oversized
from annotation.models import Assignment, Item, Judgment, Project, Resolution
from annotation.queue.checks import calibration_groups
from annotation.queue.seats import THIRD, lock_member
from annotation.queue.state import LockedItem, advance, lock_items
from baobian import audit
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User


class Dispute(NamedTuple):
    item: Item
    judgments: list[Judgment]
    is_blind: bool = False

    @property
    def stamp(self) -> str:
        """Changes whenever an answer or the gold does."""
        newest = max((judgment.pk for judgment in self.judgments), default=0)
        return f"{self.item.round}-{newest}-{self.item.gold_id or 0}"


def list_disputes(actor: User, project: Project, *, after: int, limit: int) -> list[Dispute]:
    start = project.items.filter(pk=after).values_list("position", flat=True).first()
    found = [
        item
        for items in awaiting_ruling(actor, project)
        for item in items.filter(position__gt=-1 if start is None else start)
        .select_related("gold")
        .order_by("position")[:limit]
    ]
    return disputes_on(sorted(found, key=lambda item: item.position)[:limit])


def dispute_for(actor: User, project: Project, item_id: int) -> Dispute:
    """One item by choice. An arbiter may open only what they may rule on."""
    item = get_object_or_404(project.items.select_related("gold"), pk=item_id)
    _require_say(actor, project, item)
    # The calibration meeting shows its answers to everyone, so only votes are kept back.
    is_blind = (
        item.state in (Item.State.OPEN, Item.State.THIRD)
        and Blindfold(actor, project).covers(item)
        and not any(items.filter(pk=item.pk).exists() for items in awaiting_ruling(actor, project))
    )
    return disputes_on([item])[0]._replace(is_blind=is_blind)


def disputes_on(items: Sequence[Item]) -> list[Dispute]:
    """Each voter's latest word, even where it came too late to count."""
    latest: dict[tuple[int, int], dict[int, Judgment]] = defaultdict(dict)
    judgments = Judgment.objects.filter(
        assignment__item__in=items, assignment__state=Assignment.State.COUNTED
    )
    for judgment in judgments.select_related("assignment").order_by("assignment__seat", "pk"):
        vote = judgment.assignment
        latest[vote.item_id, vote.round][vote.pk] = judgment
    disputes = [Dispute(item, list(latest[item.pk, item.round].values())) for item in items]
    if unvoted := [dispute.item for dispute in disputes if not dispute.judgments]:
        # Of a whole team's calibration answers, the three commonest stand in for the votes.
        camps = calibration_groups(unvoted[0].project, unvoted)
        for item, shown, _ in disputes:
            shown += [camp.first for camp in camps.get(item.pk, [])[:THIRD]]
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
    """`override` is the arbiter's word that the label may contradict the marks.

    The page always states it. A script that does not has written out both, and is taken at that.
    """
    refuse_oversized(row)
    with transaction.atomic():
        sheet = _open_to_rule(actor, item_id)
        kind, answer = sheet.project.scheme, sheet.project.clean_answer(sheet.item.text, row)
        if override is False and kind.contradicts(answer.label, answer.marks):
            raise InputError(
                gettext_noop("The label contradicts the marks. Change one of them, or override.")
            )
        _settle(actor, sheet, kind.dump(answer), stamp, note)


def _open_to_rule(actor: User, item_id: int) -> LockedItem:
    """A deletion, an archiving or the arbiter's removal either comes first, or waits."""
    project_id = get_object_or_404(Item.objects.only("project"), pk=item_id).project_id
    for member in hold_project(project_id).members.filter(user=actor):
        lock_member(member)
    for sheet in lock_items(access.project_to_rule(actor, project_id), [item_id]):
        return sheet
    raise Http404


def _settle(actor: User, sheet: LockedItem, answer: Row, stamp: str, note: str) -> None:
    project, item = sheet.project, sheet.item
    gold = None if item.flagged_at else item.gold
    is_repeat = gold and (gold.ruled_by_id, gold.answer, gold.note) == (actor.pk, answer, note)
    if is_repeat and not _is_questioned(actor, project, item):
        return
    if project.state == Project.State.ARCHIVED:
        raise ConflictError(gettext_noop("The project is archived, so its gold cannot be changed."))
    if stamp != disputes_on([item])[0].stamp:
        raise ConflictError(
            gettext_noop("This item changed while you had it open. Look at it again.")
        )
    _require_say(actor, project, item)
    if gold and access.organizes(actor, project):
        message = gettext_noop("Corrected the gold of %(item)s.")
        audit.record(actor, message, project=project.pk, item=item.key)
    sheet.ruling = Resolution(
        item=item, round=item.round, answer=answer, basis="ruled", ruled_by=actor, note=note
    )
    advance([sheet])


def _require_say(actor: User, project: Project, item: Item) -> None:
    """An arbiter has it on what waits for a ruling or is questioned, and on their own rulings."""
    waits = item.state == Item.State.DISPUTED or item.flagged_at
    own = item.gold and item.gold.ruled_by_id == actor.pk
    if not (
        waits or own or access.organizes(actor, project) or _is_questioned(actor, project, item)
    ):
        raise PermissionDenied


def _is_questioned(actor: User, project: Project, item: Item) -> bool:
    return any(questions(actor, project, item) for questions in hooks.QUESTIONS_GOLD)
