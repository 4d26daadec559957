"""A project's lock is taken before its members' locks, and theirs before any item's."""

from django.shortcuts import get_object_or_404

from annotation import access
from annotation.models import Project
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User


def locked_project(actor: User, project_id: int) -> Project:
    """The organizer's project, read under its lock. The caller is in a transaction."""
    access.project_to_organize(actor, project_id)
    return hold_project(project_id)


def hold_project(project_id: int) -> Project:
    """Keeps the project from being deleted until the caller's transaction ends; 404 if it was."""
    locked = access.living_projects().select_for_update(no_key=True, of=["self"])
    return get_object_or_404(locked, pk=project_id)


def require_prepared(project: Project) -> None:
    if project.state == Project.State.PREPARING:
        raise ConflictError(gettext_noop("The project is still being prepared."))


def require_idle(project: Project) -> None:
    """The caller holds the project's lock, so no filler can start meanwhile."""
    require_prepared(project)
    if project.filler and project.filler.is_active:
        raise ConflictError(gettext_noop("Items are being added. Wait until that has ended."))
