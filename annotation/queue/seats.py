"""Who may take which ticket. Its `seat` is a stage, whatever the number of the item's seats."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotation.models import Assignment, Item, Member, Project
from baobian.db import execute

# The last free seat, which a model is working on. A person takes it if there is nothing else.
KEPT = 0
# No person has a seat yet, some have, or two answers differ and a third breaks the tie.
FIRST, LATER, THIRD = 1, 2, 3

_ACTIVE_MEMBERS = """
    SELECT member.id, member.role, member.is_active AND person.is_active
    FROM annotation_member AS member JOIN baobian_user AS person ON person.id = member.user_id
    WHERE member.project_id = %s
    AND (member.is_active AND person.is_active OR member.role = 'model')
"""

# The distinct sets of excluded members. Each takes one index seek, however many tickets have it.
_EXCLUDED_SETS = """
    WITH RECURSIVE sets (excluded) AS (
        SELECT min(lane) FROM annotation_ticket WHERE project_id = %s AND seat = %s
        UNION ALL
        SELECT (
            SELECT min(lane) FROM annotation_ticket
            WHERE project_id = %s AND seat = %s AND lane > excluded
        ) FROM sets WHERE excluded IS NOT NULL
    )
    SELECT excluded FROM sets WHERE length(excluded) >= %s
"""


class ActiveMembers:
    """The members who can be given work now."""

    def __init__(self, project: Project) -> None:
        rows = execute(_ACTIVE_MEMBERS, [project.pk])
        self.annotators = {pk for pk, role, _ in rows if role == Member.Role.ANNOTATOR}
        self.arbiters = {pk for pk, role, _ in rows if role == Member.Role.ARBITER}
        self.size = len(self.annotators) + len(self.arbiters)
        # A removed model's answers stay, and keep other models from those items.
        self.every_model = {pk for pk, role, _ in rows if role == Member.Role.MODEL}
        self.models = {pk for pk, _, is_active in rows if is_active and pk in self.every_model}

    def takers(self, stage: int) -> set[int]:
        """The people who may take such a ticket."""
        return (stage == THIRD and self.arbiters) or self.annotators

    def stages_of(self, member_id: int) -> list[int]:
        """Started items come first, so that gold grows steadily."""
        if member_id in self.models:
            return [LATER, FIRST]
        stages = (THIRD, LATER, FIRST, KEPT) if self.every_model else (THIRD, LATER, FIRST)
        return [stage for stage in stages if member_id in self.takers(stage)]

    def barring(self, member_id: int) -> set[int]:
        """An item is closed to the member if one of these has had it."""
        return self.every_model if member_id in self.every_model else {member_id}


def lock_member(member: Member) -> bool:
    """Held while items are assigned to the member, and taken before any item's lock.

    Returns False if they have just been removed, as everyone is when a project is deleted, or
    given another role.
    """
    present = Member.objects.filter(pk=member.pk, is_active=True, role=member.role)
    return present.select_for_update(no_key=True).exists()


def purpose_of(role: str) -> Assignment.Purpose:
    return Assignment.Purpose.MODEL if role == Member.Role.MODEL else Assignment.Purpose.VOTE


def source_of(model: Member) -> dict[str, str]:
    """All that is known of a model's answer, if it says nothing more."""
    return {"method": model.method} if model.method else {"model": model.user.username}


def encode_excluded(member_ids: Iterable[int]) -> str:
    """Excluded members, as the `lane` column of a ticket stores them."""
    return ",".join(map(str, sorted(member_ids)))


def decode_excluded(excluded: str) -> set[int]:
    return {int(member) for member in excluded.split(",") if member}


def fully_excluded_sets(project: Project, seat: int) -> list[str]:
    """The sets of excluded members that leave nobody who could take the seat."""
    team = ActiveMembers(project)
    takers = team.takers(seat)
    rows = execute(_EXCLUDED_SETS, [*(project.pk, seat) * 2, len(encode_excluded(takers))])
    closed = [excluded for (excluded,) in rows if takers <= decode_excluded(excluded)]
    if seat == LATER and team.models:  # A model may yet fill the seat.
        return [excluded for excluded in closed if team.every_model & decode_excluded(excluded)]
    return closed


def stuck_items(project: Project) -> QuerySet[Item]:
    """Items that nobody in the present team can take."""
    closed = Q(pk__in=[])
    for seat in (FIRST, LATER, THIRD):
        closed |= Q(seat=seat, lane__in=fully_excluded_sets(project, seat))
    return project.items.filter(pk__in=project.tickets.filter(closed).values("item"))
