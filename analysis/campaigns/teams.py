"""Registering, joining, approving and leaving teams."""

from django.core.exceptions import PermissionDenied
from django.core.signing import BadSignature
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from analysis.campaigns import access
from analysis.campaigns.conflicts_of_interest import refuse_judges
from analysis.campaigns.leaderboards import refresh_campaign
from analysis.models.campaigns import Campaign, Team, Teammate
from baobian.accounts.services import insert_account, prepare_account
from baobian.accounts.throttling import count_sign_up
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from baobian.stamps import require_unchanged

MAX_TEAMS, MAX_MEMBERS = 500, 20
# How many people may sign up together from one address.
MAX_CLASS = 120
_LOG_MESSAGES = {
    Team.State.APPROVED: gettext_noop("Approved the team “%(team)s” in “%(name)s”."),
    Team.State.REJECTED: gettext_noop("Declined the team “%(team)s” in “%(name)s”."),
}


def new_account(request: HttpRequest, username: str, password: str, real_name: str = "") -> User:
    """An account with no rights, which is saved only if it joins a team."""
    count_sign_up(request, "team", expected=MAX_CLASS)
    user = User(username=username, real_name=real_name)
    prepare_account(user, password)
    return user


def campaign_to_enter(visitor: access.Visitor, campaign_id: int) -> Campaign:
    campaign = access.campaign_for(visitor, campaign_id)
    _require_registering(campaign)
    return campaign


@transaction.atomic
def register_team(
    person: User, campaign_id: int, *, name: str, affiliation: str = "", contact: str = ""
) -> Team:
    campaign = access.lock_campaign(access.campaign_for(person, campaign_id).pk)
    _require_registering(campaign)
    if campaign.teams.exclude(state=Team.State.REJECTED).count() >= MAX_TEAMS:
        raise ConflictError(gettext_noop("This campaign is full. Ask its organizer."))
    if campaign.teams.filter(name__iexact=(name := " ".join(name.split()))).exists():
        raise InputError(gettext_noop("There is already a team named “%(name)s”."), name=name)
    team = campaign.teams.create(name=name, affiliation=affiliation, contact=contact)
    _add_member(team, person)
    return team


def team_to_join(key: str) -> Team:
    try:
        pk, version = Team.signer().unsign(key).split("-")
    except BadSignature:
        raise Http404 from None
    # A team with no members left can always be joined, so that someone can read its scores.
    is_empty = ~Exists(Teammate.objects.filter(team=OuterRef("pk"), is_active=True))
    takes_people = Q(campaign__state=Campaign.State.OPEN) | is_empty
    teams = Team.objects.filter(takes_people).select_related("campaign")
    return get_object_or_404(teams.exclude(state=Team.State.REJECTED), pk=pk, link_version=version)


@transaction.atomic
def join_team(person: User, key: str) -> Team:
    access.lock_campaign(team_to_join(key).campaign_id)
    team = team_to_join(key)
    if person.pk and access.team_of(person, team.campaign) == team:
        return team
    if team.members.count() >= MAX_MEMBERS:
        raise ConflictError(
            gettext_noop("A team can have at most %(most)s members."), most=MAX_MEMBERS
        )
    _add_member(team, person)
    return team


def is_last_member(team: Team, username: str) -> bool:
    names = team.members.filter(is_active=True).values_list("user__username", flat=True)
    return list(names) == [username]


@transaction.atomic
def remove_teammate(actor: User, team_id: int, username: str, *, seen: str | None = None) -> None:
    """Also invalidates the team's link, which the removed person still has.

    `seen` is the stamp of `is_last_member`.
    """
    team = access.team_for(actor, team_id)
    access.lock_campaign(team.campaign_id)
    members = team.members.filter(is_active=True)
    member = get_object_or_404(members, user__username=username)
    require_unchanged(seen, is_last_member(team, username))
    Team.objects.filter(pk=team.pk).update(link_version=F("link_version") + 1)
    if team.submissions.exists():
        members.filter(pk=member.pk).update(is_active=False)
    else:
        member.delete()
        if not members.exists():
            team.delete()
    message = gettext_noop("Removed %(person)s from the team “%(team)s”.")
    record(actor, message, person=username, team=team.name)


@transaction.atomic
def decide_on_team(actor: User, team_id: int, *, approved: bool, seen: str | None = None) -> Team:
    """A declined team's runs are left out of the leaderboards and of later pooling."""
    campaign = access.lock_campaign(access.team_to_organize(actor, team_id).campaign_id)
    team = get_object_or_404(campaign.teams, pk=team_id)
    state = Team.State.APPROVED if approved else Team.State.REJECTED
    if team.state == state:
        return team
    require_unchanged(seen, team.state)
    team.state = state
    team.save(update_fields=["state"])
    if approved:
        refuse_judges(campaign, User.objects.filter(teams__team=team))
        _adopt_accounts(team)
    if team.submissions.exists():
        refresh_campaign(campaign)
    record(actor, _LOG_MESSAGES[state], team=team.name, name=campaign.name)
    return team


@transaction.atomic
def accept_terms(actor: User, team_id: int, *, seen: str | None = None) -> Team:
    """`seen` is the stamp of the terms that were read."""
    access.lock_campaign(access.team_for(actor, team_id).campaign_id)
    team = access.team_for(actor, team_id)
    if access.team_of(actor, team.campaign) != team:
        raise PermissionDenied
    if not team.has_accepted_terms:
        require_unchanged(seen, team.campaign.terms)
        team.accepted_terms = team.campaign.terms
        team.save(update_fields=["accepted_terms"])
        message = gettext_noop("Accepted the data terms of “%(name)s” for the team “%(team)s”.")
        record(actor, message, name=team.campaign.name, team=team.name)
    return team


def _require_registering(campaign: Campaign) -> None:
    if not campaign.is_registering:
        raise ConflictError(gettext_noop("This campaign is not open for registration."))


def _add_member(team: Team, person: User) -> None:
    """The caller holds the campaign's lock."""
    if is_new := not person.pk:
        insert_account(person)
    refuse_judges(team.campaign, [person])
    member, is_first = Teammate.objects.get_or_create(
        campaign=team.campaign, user=person, defaults={"team": team, "has_signed_up": is_new}
    )
    if member.team_id != team.pk:
        raise ConflictError(
            gettext_noop("You are already in the team “%(team)s” in this campaign."),
            team=member.team.name,
        )
    if not is_first:
        team.members.filter(pk=member.pk).update(is_active=True)
    if team.is_approved:
        _adopt_accounts(team)


def _adopt_accounts(team: Team) -> None:
    """Let the organizer reset the passwords of accounts that were created for this team.

    This waits for approval, because a class list matches students to the organizer's accounts.
    """
    made = team.members.filter(has_signed_up=True).values("user")
    people = User.objects.filter(pk__in=made, created_by=None)
    people.filter(is_organizer=False, is_superuser=False).update(created_by=team.campaign.owner)
