"""Calibration items and hidden checks. They take no seat, carry no suggestion and never expire."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import orjson
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.consensus import agree, combine
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Item, Judgment, Member, Project
from annotation.queue.seats import lock_member
from baobian.db import insert
from baobian.models import User

State, Purpose = Assignment.State, Assignment.Purpose
_BATCH = 16


class AnswerGroup(NamedTuple):
    """People who all agree with each other, each with their note and answer.

    `first` is the first one's judgment, but each of its numbers is the group's median.
    """

    first: Judgment
    voices: list[tuple[User, str]]
    answers: list[Answer]

    @property
    def size(self) -> int:
        return len(self.voices)

    @property
    def has_medians(self) -> bool:
        return len({answer.key for answer in set(self.answers)}) > 1

    @property
    def lines(self) -> list[str]:
        return [f"{user.title}: {note}" if note else user.title for user, note in self.voices]


def calibration_items(project: Project) -> QuerySet[Item]:
    return project.items.filter(position__lte=project.calibration).order_by("position")


def belongs_in_calibration(project: Project, item: Item) -> bool:
    return project.is_calibrating and item.position <= project.calibration


def calibration_work() -> QuerySet[Assignment]:
    """Like `LockedItem.calibration`, it omits what was done before an item was reopened."""
    return Assignment.objects.filter(purpose=Purpose.CALIBRATION, round=0)


def yet_to_calibrate(member: Member) -> QuerySet[Item]:
    seen = Assignment.objects.filter(
        Q(round=0) | Q(round=OuterRef("round")), item=OuterRef("pk"), member=member
    )
    return calibration_items(member.project).filter(~Exists(seen))


def lease_calibration(member: Member, wanted: int) -> None:
    """Sets `is_calibrated` once the member has done their part and the project has opened."""
    held = member.assignments.filter(state=State.LEASED)
    if held.count() >= wanted:
        return
    # Items that calibration left unsettled are back in the queue, and have no gold to learn from.
    useful = Q(state__in=[Item.State.CALIBRATION, Item.State.SETTLED])
    items = calibration_items(member.project).filter(useful)
    with transaction.atomic():
        if not lock_member(member):
            return
        # Someone who left and has come back gets the items that they held before.
        given_up = member.assignments.filter(purpose=Purpose.CALIBRATION, state=State.EXPIRED)
        if given_up.filter(item__in=items.values("pk")).update(state=State.LEASED):
            return
        unseen = yet_to_calibrate(member).filter(useful)
        if item_ids := unseen.values_list("pk", flat=True)[:_BATCH]:
            insert(*(_lease(member, item_id, Purpose.CALIBRATION) for item_id in item_ids))
        elif member.project.calibration_ended and not held.exists():
            member.is_calibrated = True
            member.save(update_fields=["is_calibrated"])


def check_items(project: Project) -> QuerySet[Item]:
    return project.items.filter(is_check=True).exclude(gold=None)


def checks_left(project: Project, checks: QuerySet[Item]) -> dict[Member, int]:
    """How many of these each present member can still get: nobody gets an item twice."""
    members = project.members.filter(is_active=True, user__is_active=True).select_related("user")
    members = members.exclude(role=Member.Role.MODEL)
    # A member who has not finished calibration will get its items there, and not as checks.
    later = checks.filter(position__gt=project.calibration)
    count_seen = cache(lambda is_calibrated: _seen_among(checks if is_calibrated else later))
    left = {}
    for member in members.order_by("user__username"):
        total, seen = count_seen(member.is_calibrated)
        left[member] = total - seen.get(member.pk, 0)
    return left


def _seen_among(checks: QuerySet[Item]) -> tuple[int, dict[int, int]]:
    given = Assignment.objects.filter(item__in=checks.values("pk"))
    seen = given.exclude(purpose=Purpose.CHECK, state=State.LEASED).values_list("member")
    return checks.count(), dict(seen.annotate(Count("item", distinct=True)))


@contextmanager
def among_checks(member: Member, batch: int) -> Iterator[None]:
    """Put any checks that are due before or after the batch that is leased inside this.

    The caller holds the member's lock.
    """
    gap = max(1, member.project.check_every - 1)
    item_ids: list[int] = []
    if member.project.check_every and random.random() * gap < batch:
        seen = Assignment.objects.filter(item=OuterRef("pk"), member=member)
        unseen = check_items(member.project).filter(~Exists(seen))
        item_ids = list(unseen.values_list("pk", flat=True)[: max(1, batch // gap)])
    before = random.randint(0, len(item_ids))
    for item_id in item_ids[:before]:
        insert(_lease(member, item_id, Purpose.CHECK))
    yield
    for item_id in item_ids[before:]:
        insert(_lease(member, item_id, Purpose.CHECK))


def calibration_groups(project: Project, items: Iterable[Item]) -> dict[int, list[AnswerGroup]]:
    """For each item, its calibration answers in groups that agree, the largest first."""
    answered = calibration_work().filter(item__in=[item.pk for item in items], state=State.NOTED)
    rows = answered.order_by("pk").values_list(
        "item", "member", "judgment", "judgment__note", Cast("judgment__answer", TextField())
    )
    users = {member.pk: member.user for member in project.members.select_related("user")}
    kind, groups = project.scheme, defaultdict[int, list[AnswerGroup]](list)
    load = cache(lambda stored: kind.load(orjson.loads(stored)))
    # A class has many answers, so each is tried only on the groups with the same marks' spans.
    spans_of = cache(lambda stored: frozenset(mark.spans_key for mark in load(stored).marks))
    similar: dict[Hashable, list[AnswerGroup]] = defaultdict(list)
    joined: dict[Hashable, AnswerGroup] = {}
    for item, member, judgment, note, stored in rows:
        answer, near = load(stored), similar[item, spans_of(stored)]
        fitting = (each for each in near if all(agree(kind, answer, a) for a in set(each.answers)))
        if not (group := joined.get((item, stored)) or next(fitting, None)):
            near.append(group := AnswerGroup(Judgment(pk=judgment, note=note), [], []))
            groups[item].append(group)
        joined[item, stored] = group
        group.voices.append((users[member], note))
        group.answers.append(answer)
    for found in groups.values():
        found.sort(key=lambda group: -group.size)
        for group in found:
            group.first.answer = kind.dump(combine(kind, group.answers))
    return dict(groups)


def _lease(member: Member, item_id: int, purpose: str) -> Assignment:
    return Assignment(
        item_id=item_id,
        member=member,
        purpose=purpose,
        round=0,
        state=State.LEASED,
        leased_at=timezone.now(),
    )
