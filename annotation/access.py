"""Fetch and authorize in one call. Outsiders get 404, and insiders in the wrong role 403."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.models import Member, Project
from baobian.errors import ConflictError, gettext_noop
from baobian.models import Job, User


def living_projects() -> QuerySet[Project]:
    """Omits projects that are being deleted, or whose preparation failed or was cancelled."""
    return Project.objects.filter(~Q(state=Project.State.PREPARING) | Q(job__state__in=Job.ACTIVE))


def projects_of(actor: User) -> QuerySet[Project]:
    projects = living_projects()
    if actor.is_superuser:
        return projects
    joined = Q(pk__in=actor.memberships.filter(is_active=True).values("project"))
    return projects.filter(joined | Q(owner=actor) if actor.organizes else joined)


def project_for(actor: User, project_id: int) -> Project:
    return get_object_or_404(projects_of(actor), pk=project_id)


def organizes(actor: User, project: Project) -> bool:
    return actor.is_superuser or (actor.is_organizer and project.owner_id == actor.pk)


def project_to_organize(actor: User, project_id: int) -> Project:
    project = project_for(actor, project_id)
    if not organizes(actor, project):
        raise PermissionDenied
    return project


def role_of(actor: User, project: Project) -> str | None:
    return project.members.filter(user=actor, is_active=True).values_list("role", flat=True).first()


def can_rule_now(actor: User, project: Project, role: str | None) -> bool:
    """`role` is the actor's in this project. An archived project takes no rulings."""
    is_ruler = role == Member.Role.ARBITER or organizes(actor, project)
    return is_ruler and role != Member.Role.MODEL and project.state != Project.State.ARCHIVED


def project_to_rule(actor: User, project_id: int) -> Project:
    project = project_for(actor, project_id)
    role = role_of(actor, project)
    if role == Member.Role.MODEL or not (organizes(actor, project) or role == Member.Role.ARBITER):
        raise PermissionDenied
    return project


def member_for(actor: User, project_id: int) -> Member:
    members = Member.objects.select_related("project")
    try:
        return members.get(project_id=project_id, user=actor, is_active=True)
    except Member.DoesNotExist:
        project_for(actor, project_id)
        raise PermissionDenied from None


# A project's lock is taken before its members' locks, and theirs before any item's.


def locked_project(actor: User, project_id: int) -> Project:
    """The organizer's project, read under its lock. The caller is in a transaction."""
    project_to_organize(actor, project_id)
    return hold_project(project_id)


def hold_project(project_id: int) -> Project:
    """Keeps the project from being deleted until the caller's transaction ends; 404 if it was."""
    locked = living_projects().select_for_update(no_key=True, of=["self"])
    return get_object_or_404(locked, pk=project_id)


def require_prepared(project: Project) -> None:
    if project.state == Project.State.PREPARING:
        raise ConflictError(gettext_noop("The project is still being prepared."))


def require_idle(project: Project) -> None:
    """The caller holds the project's lock, so no job that adds items can start meanwhile."""
    require_prepared(project)
    if project.filler and project.filler.is_active:
        raise ConflictError(gettext_noop("Items are being added. Wait until that has finished."))
