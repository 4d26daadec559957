"""What belongs to a project, and whether any work depends on it."""

from django.db import models

from annotation.models import (
    Assignment,
    Guideline,
    Item,
    Member,
    Occurrence,
    Project,
    Suggestion,
    Ticket,
    Topic,
)
from annotation.models.projects import SoughtWord
from annotation.queue.counts import assignments_in, workers_in

# The models deleted with a project, in a safe order, and each one's look-up path to the project.
PARTS: dict[type[models.Model], str] = {
    Assignment: "member__project",
    Suggestion: "item__project",
    Ticket: "project",
    Occurrence: "project",
    Item: "project",
    Topic: "project",
    SoughtWord: "project",
    Guideline: "project",
    Member: "project",
}


def has_work_after_locking(project: Project) -> bool:
    """Wait for leases in progress (they lock a member) and answers (they lock an item)."""
    list(project.members.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    given = Item.objects.filter(pk__in=assignments_in(project).values("item")).order_by("pk")
    list(given.select_for_update(no_key=True).values_list("pk"))
    return is_depended_on(project)


def is_depended_on(project: Project) -> bool:
    """Whether any answer, gold, release or row of another app protects it or a part of it."""
    paths: dict[type[models.Model], tuple[str, object]] = {
        model: (path, project.pk) for model, path in (PARTS | {Project: "pk"}).items()
    }
    paths[Assignment] = "member__in", workers_in(project)
    for model, (path, value) in paths.items():
        for link in model._meta.get_fields(include_hidden=True):
            if (
                isinstance(link, models.ForeignObjectRel)
                and link.on_delete is models.PROTECT
                and link.related_model not in PARTS
            ):
                rows = link.field.model._base_manager
                if rows.filter(**{f"{link.field.name}__{path}": value}).exists():
                    return True
    return False
