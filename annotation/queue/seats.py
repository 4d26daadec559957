"""Who may take which seat. Seats 1 and 2 are the two annotators'; seat 3 breaks a tie."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotation.models import Item, Member, Project
from baobian.db import execute

THIRD = 3

_ACTIVE_MEMBERS = """
    SELECT member.id, member.role
    FROM annotation_member AS member JOIN baobian_user AS person ON person.id = member.user_id
    WHERE member.project_id = %s AND member.is_active AND person.is_active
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
        roles = execute(_ACTIVE_MEMBERS, [project.pk])
        self.size = len(roles)
        self.annotators = {pk for pk, role in roles if role == Member.Role.ANNOTATOR}
        self.arbiters = {pk for pk, role in roles if role == Member.Role.ARBITER}

    def takers(self, seat: int) -> set[int]:
        return (seat == THIRD and self.arbiters) or self.annotators


def lock_member(member: Member) -> bool:
    """Held while items are assigned to the member, and taken before any item's lock.

    Returns False if they have just been removed. Deleting a project removes everyone.
    """
    present = Member.objects.filter(pk=member.pk, is_active=True)
    return present.select_for_update(no_key=True).exists()


def encode_excluded(member_ids: Iterable[int]) -> str:
    """Excluded members, as the `lane` column of a ticket stores them."""
    return ",".join(map(str, sorted(member_ids)))


def decode_excluded(excluded: str) -> set[int]:
    return {int(member) for member in excluded.split(",") if member}


def fully_excluded_sets(project: Project, seat: int) -> list[str]:
    """The sets of excluded members that leave nobody who could take the seat."""
    takers = ActiveMembers(project).takers(seat)
    rows = execute(_EXCLUDED_SETS, [*(project.pk, seat) * 2, len(encode_excluded(takers))])
    return [excluded for (excluded,) in rows if takers <= decode_excluded(excluded)]


def stuck_items(project: Project) -> QuerySet[Item]:
    """Items that nobody in the present team can take."""
    closed = Q(pk__in=[])
    for seat in (1, 2, THIRD):
        closed |= Q(seat=seat, lane__in=fully_excluded_sets(project, seat))
    return project.items.filter(pk__in=project.tickets.filter(closed).values("item"))
