"""Invitation links, with which people create their own accounts."""

from datetime import timedelta

from django.core.signing import BadSignature
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation import access, hooks
from annotation.access import hold_project
from annotation.models import Member
from annotation.models.invitations import Invitation
from annotation.team.enrolment import project_to_join
from baobian import audit
from baobian.accounts.access import require_organizer
from baobian.accounts.services import insert_account, prepare_account
from baobian.errors import InputError, gettext_noop
from baobian.models import User

DEFAULT_DAYS, MAX_DAYS = 7, 90
DEFAULT_PLACES, MAX_PLACES = 30, 1000


@transaction.atomic
def invite(
    actor: User,
    *,
    project: int | None = None,
    role: str = Member.Role.ANNOTATOR,
    days: int = DEFAULT_DAYS,
    places: int = DEFAULT_PLACES,
) -> Invitation:
    require_organizer(actor)
    joined = project_to_join(actor, project)
    invitation = Invitation.objects.create(
        inviter=actor,
        project=joined and hold_project(joined.pk),
        role=role,
        places=places,
        expires_at=timezone.now() + timedelta(days=days),
    )
    message = gettext_noop("Made invitation link %(id)s. Places: %(places)s.")
    audit.record(actor, message, project=project, id=invitation.pk, places=places)
    return invitation


def open_invitations(actor: User) -> QuerySet[Invitation]:
    return _visible_to(actor, _active()).order_by("-pk")


@transaction.atomic
def revoke(actor: User, invitation_id: int) -> None:
    invitation = get_object_or_404(_visible_to(actor, Invitation.objects.all()), pk=invitation_id)
    if Invitation.objects.filter(pk=invitation_id, is_revoked=False).update(is_revoked=True):
        message = gettext_noop("Revoked invitation link %(id)s.")
        audit.record(actor, message, project=invitation.project_id, id=invitation_id)


def invitation_for(key: str) -> Invitation:
    try:
        return get_object_or_404(_active(), pk=Invitation.signer().unsign(key))
    except BadSignature:
        raise Http404 from None


def sign_up(key: str, username: str, password: str, real_name: str = "") -> User:
    invitation = invitation_for(key)
    user = User(username=username, real_name=real_name, created_by=invitation.inviter)
    prepare_account(user, password)
    with transaction.atomic():
        _admit(invitation, insert_account(user))
    return user


@transaction.atomic
def join(actor: User, key: str) -> None:
    """For someone who has an account. A member keeps their role and uses up no place."""
    invitation = invitation_for(key)
    if not invitation.project:
        return
    # The lock serializes requests from two tabs of one person.
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if not (member := invitation.project.members.filter(user=actor).first()):
        _admit(invitation, actor)
    elif not member.is_active:
        raise InputError(gettext_noop("You were removed from this project. Ask its organizer."))


def _admit(invitation: Invitation, user: User) -> None:
    free = Invitation.objects.filter(pk=invitation.pk, is_revoked=False, uses__lt=F("places"))
    if not free.update(uses=F("uses") + 1):
        raise Http404
    if invitation.project:
        hooks.notify(hooks.BEFORE_JOINING, invitation.project, [user])
        hold_project(invitation.project.pk)
        invitation.project.members.create(user=user, role=invitation.role)
    message = gettext_noop("Joined through invitation link %(id)s.")
    audit.record(user, message, project=invitation.project_id, id=invitation.pk)


def _active() -> QuerySet[Invitation]:
    """A link works only while its creator still has the permission to create it."""
    owns = Q(project=None) | Q(project__owner=F("inviter"))
    return Invitation.objects.select_related("project", "inviter").filter(
        Q(inviter__is_superuser=True) | Q(owns, inviter__is_organizer=True),
        Q(project=None) | Q(project__in=access.living_projects()),
        inviter__is_active=True,
        is_revoked=False,
        expires_at__gt=timezone.now(),
        uses__lt=F("places"),
    )


def _visible_to(actor: User, invitations: QuerySet[Invitation]) -> QuerySet[Invitation]:
    require_organizer(actor)
    if actor.is_superuser:
        return invitations
    return invitations.filter(Q(inviter=actor) | Q(project__owner=actor))
