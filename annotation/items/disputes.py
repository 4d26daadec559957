"""The items that wait for a ruling."""

from django.db.models import QuerySet

from annotation import access
from annotation.models import Item, Project
from annotation.queue.seats import THIRD, fully_excluded_sets
from baobian.models import User


def count_disputes(actor: User, project: Project) -> int:
    return sum(items.count() for items in awaiting_ruling(actor, project))


def awaiting_ruling(actor: User, project: Project) -> list[QuerySet[Item]]:
    """Disjoint querysets that each use an index. Joined by OR, they would scan the project."""
    unflagged = project.items.filter(flagged_at__isnull=True)
    sets = [
        project.items.filter(flagged_at__isnull=False),
        unflagged.filter(state=Item.State.DISPUTED),
    ]
    # While a third person can still answer blind, nobody sees the first two answers.
    if access.organizes(actor, project) and (closed := fully_excluded_sets(project, THIRD)):
        tickets = project.tickets.filter(seat=THIRD, lane__in=closed)
        sets.append(unflagged.filter(state=Item.State.THIRD, pk__in=tickets.values("item")))
    return sets
