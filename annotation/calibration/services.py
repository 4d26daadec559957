"""The calibration meeting, where a team compares its first answers, and the project's opening."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count
from django.shortcuts import get_object_or_404

from annotation.access import locked_project, require_prepared
from annotation.consensus import agree
from annotation.items.bulk_changes import require_not_archived
from annotation.kinds import Kind, Row
from annotation.kinds.answers import SpansKey
from annotation.models import Assignment, Item, Judgment, Member, Project, Resolution
from annotation.queue.checks import (
    AnswerGroup,
    calibration_groups,
    calibration_items,
    calibration_work,
)
from annotation.queue.state import LockedItem, advance, lock_items
from baobian import audit
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User
from baobian.stamps import outdated_error, stamp

State, Purpose = Assignment.State, Assignment.Purpose


@dataclass
class Case:
    kind: Kind
    item: Item
    groups: list[AnswerGroup]

    @property
    def answers(self) -> int:
        return sum(group.size for group in self.groups)

    @property
    def is_unanimous(self) -> bool:
        return len(self.groups) == 1 and self.answers > 1

    @property
    def stamp(self) -> str:
        """A new answer makes a page outdated only if it moves a median that could be adopted."""
        medians = (group.first.answer for group in self.groups if group.has_medians)
        return stamp(self.item.round, self.item.gold_id, *medians)

    @cached_property
    def gold_group(self) -> AnswerGroup | None:
        gold = self.item.gold and self.kind.dump(self.kind.load(self.item.gold.answer))
        return next((group for group in self.groups if group.first.answer == gold), None)

    @cached_property
    def disagreement(self) -> float:
        """The share of pairs of people who do not agree."""
        pairs = comb(self.answers, 2)
        agreeing = sum(comb(group.size, 2) for group in self.groups)
        if any(field.tolerance for field in (*self.kind.fields, *self.kind.mark_fields)):
            # Someone may be near some of another group, though not near all of it.
            agreeing += sum(
                agree(self.kind, one, other)
                for ours, theirs in combinations(self.groups, 2)
                if _spans(ours) == _spans(theirs)
                for one, other in product(ours.answers, theirs.answers)
            )
        return 1 - agreeing / pairs if pairs else 0


def _spans(group: AnswerGroup) -> set[SpansKey]:
    return {mark.spans_key for mark in group.answers[0].marks}


class CalibrationResult(NamedTuple):
    item: Item
    judgment: Judgment
    agrees: bool


def calibration_cases(project: Project) -> list[Case]:
    """The most disputed items first. Rulings do not change the order, so the page stays stable."""
    items = list(calibration_items(project).select_related("gold", "topic"))
    groups = calibration_groups(project, items)
    kind = project.scheme
    cases = (Case(kind, item, groups.get(item.pk, [])) for item in items)
    return sorted(cases, key=lambda case: (-case.disagreement, -case.answers))


def calibration_progress(project: Project) -> list[tuple[Member, int]]:
    """How many of the items each member has answered or skipped."""
    done = calibration_work().filter(
        item__in=calibration_items(project).values("pk"),
        state__in=[State.NOTED, State.SKIPPED],
    )
    counts = Counter(dict(done.values_list("member").annotate(Count("pk"))))
    members = project.members.filter(is_active=True, user__is_active=True).select_related("user")
    members = members.exclude(role=Member.Role.MODEL)
    return [(member, counts[member.pk]) for member in members.order_by("user__username")]


def calibration_results(member: Member) -> list[CalibrationResult]:
    """A member's own answers beside the gold, differences first, once the project has opened."""
    project = member.project
    if project.is_calibrating:
        return []
    own = calibration_work().filter(member=member, state=State.NOTED)
    found, kind = [], project.scheme
    for each in own.select_related("item__gold", "item__topic", "judgment").order_by("pk"):
        if each.judgment and (gold := each.item.gold):
            agrees = agree(kind, kind.load(each.judgment.answer), kind.load(gold.answer))
            found.append(CalibrationResult(each.item, each.judgment, agrees))
    return sorted(found, key=lambda lesson: lesson.agrees)


@transaction.atomic
def adopt(actor: User, project_id: int, judgment_id: int, seen: str | None = None) -> Item:
    """Make this answer the gold, with its group's medians. `seen` is the stamp of its case."""
    project = locked_project(actor, project_id)
    answers = Judgment.objects.filter(
        assignment__item__project=project, assignment__purpose=Purpose.CALIBRATION
    )
    judgment = get_object_or_404(answers, pk=judgment_id)
    [locked] = lock_items(project, [judgment.assignment.item_id])
    item, kind = locked.item, project.scheme
    case = Case(kind, item, calibration_groups(project, [item]).get(item.pk, []))
    chosen = kind.load(judgment.answer)
    group = next((g for g in case.groups if chosen.key in (each.key for each in g.answers)), None)
    if group and group.has_medians:
        chosen = kind.load(group.first.answer)
    if item.gold and kind.load(item.gold.answer) == chosen:
        return item
    require_not_archived(project)
    if seen is not None and seen != case.stamp:
        raise outdated_error()
    if not group:
        raise ConflictError(
            gettext_noop("That answer has been revised or withdrawn, or its item was reopened.")
        )
    _set_gold(locked, actor, kind.dump(chosen), "ruled")
    advance([locked])
    if not project.is_calibrating:
        message = gettext_noop("Adopted a calibration answer as the gold of %(item)s.")
        audit.record(actor, message, project=project.pk, item=item.key)
    return item


@transaction.atomic
def end_calibration(actor: User, project_id: int) -> Project:
    """Unanimous items become gold, and other items without a ruling return to the queue."""
    require_prepared(project := locked_project(actor, project_id))
    if not project.is_calibrating:
        return project
    require_not_archived(project)
    item_ids = calibration_items(project).values_list("pk", flat=True)
    locked_items = lock_items(project, item_ids, leaving_out=[State.NOTED])
    groups = calibration_groups(project, (locked.item for locked in locked_items))
    for locked in locked_items:
        if locked.item.state == Item.State.CALIBRATION:
            locked.item.state = Item.State.OPEN
            case = Case(project.scheme, locked.item, groups.get(locked.item.pk, []))
            if case.is_unanimous:
                _set_gold(locked, actor, case.groups[0].first.answer, "agreed")
    # Items that nobody answered were not discussed, so they become ordinary items.
    reached = (each.item for each in locked_items if each.item.pk in groups or each.is_ruled)
    project.calibration = max((item.position for item in reached), default=0)
    project.calibration_ended = True
    project.save(update_fields=["calibration", "calibration_ended"])
    advance(locked_items)
    audit.record(actor, gettext_noop("Ended calibration."), project=project.pk)
    return project


def _set_gold(locked: LockedItem, actor: User, answer: Row, basis: str) -> None:
    item = locked.item
    locked.ruling = Resolution(
        item=item, round=item.round, answer=answer, basis=basis, ruled_by=actor
    )
