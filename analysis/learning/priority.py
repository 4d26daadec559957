"""Queue priority: which items are assigned next. The caller has checked permission."""

from collections.abc import Iterable, Mapping

from django.db.models import QuerySet

from annotation.models import Item, Project, Ticket
from annotation.queue.seats import ActiveMembers
from annotation.queue.state import advance, lock_items

# So many items need suggestions in advance, to last while a worker starts and loads the model.
RESERVE, RESERVE_PER_PERSON = 100, 20
_MAX_GROUPS = 60


def reserve_of(project: Project) -> int:
    return RESERVE + RESERVE_PER_PERSON * len(ActiveMembers(project).annotators)


def unassigned_tickets(project: Project) -> QuerySet[Ticket]:
    return project.tickets.filter(seat=1, lane="")


def coming_items(project: Project, depth: int) -> list[int]:
    """The next items that may show a suggestion, for each set of excluded members."""
    found: list[int] = []
    for seat in (2, 1) if project.suggest_to == Project.SuggestTo.BOTH else (1,):
        tickets = project.tickets.filter(seat=seat).order_by("lane", "position")
        groups = tickets.values_list("lane", flat=True)
        excluded = groups.first()
        for _ in range(_MAX_GROUPS):
            if excluded is None:
                break
            found += tickets.filter(lane=excluded).values_list("item", flat=True)[:depth]
            excluded = groups.filter(lane__gt=excluded).first()
    return found


def lock_open_items(item_ids: Iterable[int]) -> list[int]:
    """Locks in the same order as the queue. Returns those that still wait for their two answers."""
    items = Item.objects.select_for_update(no_key=True).filter(pk__in=item_ids).order_by("pk")
    return [pk for pk, state in items.values_list("pk", "state") if state == Item.State.OPEN]


def promoted_items(project: Project) -> list[int]:
    return list(unassigned_tickets(project).filter(position__lt=0).values_list("item", flat=True))


def set_priority(project: Project, positions: Mapping[int, int | None]) -> None:
    """Move unassigned items to these positions in the queue. None is the item's own position.

    An item also returns to its own position once it has been assigned.
    """
    unassigned = [locked for locked in lock_items(project, positions) if locked.ticket == (1, "")]
    for locked in unassigned:
        locked.reissue_ticket(positions[locked.item.pk])
    advance(unassigned)


def demote(project: Project, item_ids: Iterable[int]) -> None:
    set_priority(project, dict.fromkeys(item_ids))
