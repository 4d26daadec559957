"""The items about to be handed out, and their order. The caller has checked permission."""

from collections.abc import Iterable, Mapping

from django.db.models import Case, OuterRef, QuerySet, Subquery, When

from annotation.models import Item, Project, Ticket
from annotation.queue.seats import Team

# How far ahead of the team suggestions must be ready, while a worker starts and loads the model.
RESERVE, RESERVE_A_PERSON = 100, 20
_MOST_LANES = 60


def reserve_of(project: Project) -> int:
    return RESERVE + RESERVE_A_PERSON * len(Team(project).annotators)


def untouched(project: Project) -> QuerySet[Ticket]:
    return project.tickets.filter(seat=1, lane="")


def coming_items(project: Project, depth: int) -> list[int]:
    """The front of each lane in which a suggestion may be shown."""
    found: list[int] = []
    for seat in (2, 1) if project.suggest_to == Project.SuggestTo.BOTH else (1,):
        tickets = project.tickets.filter(seat=seat).order_by("lane", "position")
        lanes = tickets.values_list("lane", flat=True)
        lane = lanes.first()
        for _ in range(_MOST_LANES):
            if lane is None:
                break
            found += tickets.filter(lane=lane).values_list("item", flat=True)[:depth]
            lane = lanes.filter(lane__gt=lane).first()
    return found


def lock_open_items(item_ids: Iterable[int]) -> list[int]:
    """In the queue's order of locking. Returns those that still wait for their two answers."""
    items = Item.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk")
    return [pk for pk, state in items.values_list("pk", "state") if state == Item.State.OPEN]


def promoted_items(project: Project) -> list[int]:
    return list(untouched(project).filter(position__lt=0).values_list("item", flat=True))


def promote(positions: Mapping[int, int]) -> None:
    """A ticket that moves on takes its item's own position again."""
    moves = Case(*(When(pk=item, then=position) for item, position in positions.items()))
    Ticket.objects.filter(pk__in=lock_open_items(positions), seat=1, lane="").update(position=moves)


def demote(item_ids: Iterable[int]) -> None:
    own = Subquery(Item.objects.filter(pk=OuterRef("pk")).values("position"))
    Ticket.objects.filter(pk__in=lock_open_items(item_ids)).update(position=own)
