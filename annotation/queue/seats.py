"""Who may take which seat. Seats 1 and 2 are the two annotators'; seat 3 breaks a tie."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotation.models import Item, Member, Project
from baobian.db import execute

THIRD = 3

# One index seek for each lane, however many tickets it holds.
_LANES = """
    WITH RECURSIVE lanes (name) AS (
        SELECT min(lane) FROM annotation_ticket WHERE project_id = %s AND seat = %s
        UNION ALL
        SELECT (
            SELECT min(lane) FROM annotation_ticket
            WHERE project_id = %s AND seat = %s AND lane > name
        ) FROM lanes WHERE name IS NOT NULL
    )
    SELECT name FROM lanes WHERE length(name) >= %s
"""


class Team:
    """The members who can be given work now."""

    def __init__(self, project: Project) -> None:
        present = Member.objects.filter(project=project, is_active=True, user__is_active=True)
        roles = list(present.values_list("pk", "role"))
        self.size = len(roles)
        self.annotators = {pk for pk, role in roles if role == Member.Role.ANNOTATOR}
        self.arbiters = {pk for pk, role in roles if role == Member.Role.ARBITER}

    def takers(self, seat: int) -> set[int]:
        return (seat == THIRD and self.arbiters) or self.annotators


def lock_member(member: Member) -> bool:
    """Held while items are handed to them, and taken before any item's lock.

    False if they have just been removed, as everyone is from a project that is deleted.
    """
    present = Member.objects.filter(pk=member.pk, is_active=True)
    return present.select_for_update(no_key=True).exists()


def lane_of(member_ids: Iterable[int]) -> str:
    return ",".join(map(str, sorted(member_ids)))


def members_in(lane: str) -> set[int]:
    return {int(member) for member in lane.split(",") if member}


# Items that wait for someone whom the team does not have.


def closed_lanes(project: Project, seat: int) -> list[str]:
    """The lanes in which everyone who could take the seat has had their turn."""
    takers = Team(project).takers(seat)
    rows = execute(_LANES, [project.pk, seat, project.pk, seat, len(lane_of(takers))])
    return [lane for (lane,) in rows if takers <= members_in(lane)]


def stuck_items(project: Project) -> QuerySet[Item]:
    closed = Q(pk__in=[])
    for seat in (1, 2, THIRD):
        closed |= Q(seat=seat, lane__in=closed_lanes(project, seat))
    return project.items.filter(pk__in=project.tickets.filter(closed).values("item"))
