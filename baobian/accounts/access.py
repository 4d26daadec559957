from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from baobian.models import User

# Each app adds a condition that holds for people who work for someone other than this organizer.
WORKING_FOR_OTHERS: list[Callable[[User], Q]] = []


def require_organizer(actor: User) -> None:
    if not (actor.is_active and actor.organizes):
        raise PermissionDenied


def require_admin(actor: User) -> None:
    if not actor.is_superuser:
        raise PermissionDenied


def people_managed_by(actor: User) -> QuerySet[User]:
    """The accounts whose passwords the actor may reset.

    The actor could then log in as that person, so the account must give them no new access.
    Nobody manages their own account, so there is always an admin.
    """
    others = User.objects.exclude(pk=actor.pk)
    if not (actor.is_active and actor.organizes):
        return others.none()
    if actor.is_superuser:
        return others
    people = others.filter(created_by=actor, is_organizer=False, is_superuser=False)
    for condition in WORKING_FOR_OTHERS:
        people = people.exclude(condition(actor))
    return people


def person_to_manage(actor: User, user_id: int) -> User:
    require_organizer(actor)
    if person := people_managed_by(actor).filter(pk=user_id).first():
        return person
    get_object_or_404(User, pk=user_id)
    raise PermissionDenied
