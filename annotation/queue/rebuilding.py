"""Rebuild the queue of a project that was partly cleared away, from the items that are left."""

from django.db.models import Exists, OuterRef

from annotation.models import Item, Occurrence, Project, Ticket
from annotation.queue.state import lock_items
from baobian.db import BATCH, insert_rows


def mend_after(project: Project, position: int) -> int:
    """Give the next batch of items their gapless positions, occurrences and tickets.

    Returns the last one's position, or 0 if there were none. The caller holds the project's lock.
    """
    later = project.items.filter(position__gt=position).order_by("position")
    item_ids = list(later.values_list("pk", flat=True)[:BATCH])
    sheets = sorted(lock_items(project, item_ids), key=lambda sheet: sheet.item.position)
    for new, sheet in enumerate(sheets, position + 1):
        if sheet.item.position != new:
            Item.objects.filter(pk=sheet.item.pk).update(position=new)
            sheet.item.position = new
    held = Occurrence.objects.filter(item=OuterRef("pk"))
    unplaced = Item.objects.filter(~Exists(held), pk__in=item_ids)
    insert_rows(
        Occurrence,
        ("project_id", "sentence_id", "item_id"),
        list(unplaced.values_list("project", "sentence", "pk")),
    )
    Ticket.objects.filter(pk__in=item_ids).delete()
    insert_rows(
        Ticket,
        ("item_id", "project_id", "seat", "lane", "position"),
        [(s.item.pk, project.pk, *s.ticket, s.item.position) for s in sheets if s.ticket],
    )
    return position + len(sheets) if sheets else 0
