"""Search items, and select the ones that a bulk change applies to."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.guidelines.examples import examples_among
from annotation.items.blindness import HiddenItems
from annotation.items.filters import Filters
from annotation.items.history import Row, history
from annotation.items.search import ItemSearch
from annotation.models import Assignment, Item, Project
from annotation.queue.checks import calibration_work
from annotation.queue.counts import open_skips
from baobian.errors import InputError, gettext_noop
from baobian.models import User

CHANGES = ("reopen", "requeue", "check", "uncheck")
_IN_ROUND = Assignment.objects.filter(item=OuterRef("pk"), round=OuterRef("round"))


class Selection(NamedTuple):
    items: QuerySet[Item]
    # How many items cannot become checks because the guideline shows their gold.
    examples: int

    @property
    def ids(self) -> list[int]:
        return list(self.items.values_list("pk", flat=True))


def search_items(actor: User, project_id: int, filters: Mapping[str, Any]) -> ItemSearch:
    project = access.project_to_organize(actor, project_id)
    return ItemSearch(actor, project, Filters.read(project, filters))


def item_history(actor: User, item_id: int) -> tuple[Project, Row]:
    items = Item.objects.select_related("gold", "topic", "sentence__document")
    item = get_object_or_404(items.defer("sentence__document__text"), pk=item_id)
    project = access.project_to_organize(actor, item.project_id)
    return project, history(item, HiddenItems(actor, project))


def items_to_change(
    actor: User,
    project_id: int,
    change: str,
    *,
    filters: Mapping[str, Any] | None = None,
    items: Collection[int] | None = None,
) -> Selection:
    search = search_items(actor, project_id, filters or {})
    if filters is None and items is None:
        raise InputError(gettext_noop("Choose the items with “items” or “filters”."))
    found = search.everything()
    if items is not None:
        found = found.filter(pk__in=items)
        known = Item.objects.filter(pk__in=items).values_list("pk", "project")
        if unknown := set(items) - {pk for pk, owner in known if owner == project_id}:
            raise InputError(gettext_noop("The project has no item %(id)s."), id=min(unknown))
    found = found.filter(_affected(search.project, change))
    examples = examples_among(found, search.project) if change == "check" else []
    return Selection(found.exclude(pk__in=examples), len(examples))


def _affected(project: Project, change: str) -> Q:
    """The items that the change affects, so that the confirmation page shows the true count."""
    tried = calibration_work().filter(item=OuterRef("pk")).exclude(judgment=None)
    return {
        "reopen": Q(gold__isnull=False)
        | Q(Exists(_IN_ROUND.exclude(judgment=None)))
        | Q(Q(state=Item.State.CALIBRATION), Exists(tried)),
        "requeue": Q(pk__in=open_skips(project).values("item")),
        "check": Q(gold__isnull=False, is_check=False),
        "uncheck": Q(is_check=True),
    }[change]
