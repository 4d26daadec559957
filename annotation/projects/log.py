"""Read the audit log, newest first."""

from typing import Any

from annotation import access
from annotation.models import Project
from baobian.accounts.access import require_admin
from baobian.models import Action, User
from baobian.paging import Page


def read_log(
    actor: User,
    project_id: int | None,
    limit: int,
    *,
    after: int | None = None,
    before: int | None = None,
) -> Page[dict[str, Any]]:
    """Without a project it is the whole site's. The cursors are ids, in the order of reading."""
    actions = Action.objects.select_related("actor").order_by("-pk")
    if project_id is None:
        require_admin(actor)
    else:
        actions = actions.filter(project_id=access.project_to_organize(actor, project_id).pk)
    if before is not None:
        newer = actions.filter(pk__gt=before).reverse().values_list("pk", flat=True)
        after = newer[limit:].first()
    found = list((actions if after is None else actions.filter(pk__lt=after))[: limit + 1])
    shown = found[:limit]
    projects = Project.objects.filter(pk__in={action.project_id or 0 for action in shown})
    names = dict(projects.values_list("pk", "name"))
    lines = [
        {
            "id": action.pk,
            "at": action.created_at,
            "username": action.actor.username,
            "real_name": action.actor.real_name,
            "project": action.project_id,
            "project_name": names.get(action.project_id or 0),
            "message": str(action),
        }
        for action in shown
    ]
    earlier = shown[0].pk if after and shown else None
    return Page(lines, earlier, shown[-1].pk if len(found) > limit else None)
