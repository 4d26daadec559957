"""Rebuild the queue of a project that was partly deleted, from the items that are left."""

from django.db.models import Exists, OuterRef, prefetch_related_objects

from annotation.models import Item, Occurrence, Project
from annotation.queue.state import advance, lock_items
from baobian.db import BATCH, insert_rows


def rebuild_after(project: Project, position: int) -> int:
    """Give the next batch of items consecutive positions, occurrences and tickets.

    Returns the last one's position, or 0 if there were none. The caller holds the project's lock.
    """
    later = project.items.filter(position__gt=position).order_by("position")
    item_ids = list(later.values_list("pk", flat=True)[:BATCH])
    locked_items = sorted(lock_items(project, item_ids), key=lambda locked: locked.item.position)
    for new, locked in enumerate(locked_items, position + 1):
        if locked.item.position != new:
            Item.objects.filter(pk=locked.item.pk).update(position=new)
            locked.item.position = new
        locked.reissue_ticket()
    held = Occurrence.objects.filter(item=OuterRef("pk"))
    unplaced = Item.objects.filter(~Exists(held), pk__in=item_ids)
    insert_rows(
        Occurrence,
        ("project_id", "sentence_id", "item_id"),
        list(unplaced.values_list("project", "sentence", "pk")),
    )
    prefetch_related_objects([locked.item for locked in locked_items], "gold")
    advance(locked_items)
    return position + len(locked_items) if locked_items else 0
