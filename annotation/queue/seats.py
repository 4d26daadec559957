"""Who may take which seat. Seats 1 and 2 are the two annotators'; seat 3 breaks a tie."""

from collections.abc import Iterable

from annotation.models import Member, Project

THIRD = 3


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
