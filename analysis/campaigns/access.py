"""Fetch objects and check permission. Outsiders get 404, and users in the wrong role 403."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from analysis.models.campaigns import Campaign, Phase, Team
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from baobian.errors import ConflictError, gettext_noop
from baobian.models import User

Visitor = User | AnonymousUser


def organizes(visitor: Visitor, campaign: Campaign) -> bool:
    return isinstance(visitor, User) and (
        visitor.is_superuser or (visitor.is_organizer and campaign.owner_id == visitor.pk)
    )


def campaigns_for(visitor: Visitor) -> QuerySet[Campaign]:
    """A draft is visible only to its organizer and to admins."""
    campaigns = Campaign.objects.order_by("-pk")
    public = campaigns.exclude(state=Campaign.State.DRAFT)
    if not (isinstance(visitor, User) and visitor.organizes):
        return public
    return campaigns if visitor.is_superuser else public | campaigns.filter(owner=visitor)


def campaign_for(visitor: Visitor, campaign_id: int) -> Campaign:
    return get_object_or_404(campaigns_for(visitor), pk=campaign_id)


def campaign_to_organize(actor: Visitor, campaign_id: int) -> Campaign:
    campaign = campaign_for(actor, campaign_id)
    if not organizes(actor, campaign):
        raise PermissionDenied
    return campaign


def lock_campaign(campaign_id: int) -> Campaign:
    """The caller is in a transaction, and locks any project before the campaign."""
    return get_object_or_404(Campaign.objects.select_for_update(no_key=True), pk=campaign_id)


def locked_to_organize(actor: User, campaign_id: int) -> Campaign:
    return lock_campaign(campaign_to_organize(actor, campaign_id).pk)


def track_for(visitor: Visitor, track_id: int) -> Track:
    tracks = Track.objects.filter(campaign__in=campaigns_for(visitor))
    return get_object_or_404(tracks.select_related("campaign"), pk=track_id)


def track_to_organize(actor: Visitor, track_id: int) -> Track:
    track = track_for(actor, track_id)
    if not organizes(actor, track.campaign):
        raise PermissionDenied
    return track


def phase_to_organize(actor: User, phase_id: int) -> Phase:
    phase = get_object_or_404(Phase, pk=phase_id)
    phase.campaign = campaign_to_organize(actor, phase.campaign_id)
    return phase


def team_of(visitor: Visitor, campaign: Campaign) -> Team | None:
    if not isinstance(visitor, User):
        return None
    return campaign.teams.filter(members__user=visitor, members__is_active=True).first()


def own_team(actor: User, campaign: Campaign) -> Team:
    if team := team_of(actor, campaign):
        return team
    raise PermissionDenied


def team_for(actor: User, team_id: int) -> Team:
    """Only the team's members and the organizer have access."""
    team = get_object_or_404(Team.objects.select_related("campaign"), pk=team_id)
    if organizes(actor, team.campaign) or team_of(actor, team.campaign) == team:
        return team
    raise Http404


def team_to_organize(actor: User, team_id: int) -> Team:
    team = team_for(actor, team_id)
    if not organizes(actor, team.campaign):
        raise PermissionDenied
    return team


def approved_team(actor: User, campaign: Campaign) -> Team:
    """The actor's team, if it may download the data and submit runs."""
    team = own_team(actor, campaign)
    if not team.is_approved:
        raise ConflictError(gettext_noop("The organizer has not approved your team."))
    if not team.has_accepted_terms:
        raise ConflictError(gettext_noop("Accept the data terms first."))
    return team


def submission_for(actor: User, submission_id: int) -> Submission:
    """Only the run's team and the organizer have access, even after publication."""
    runs = Submission.objects.select_related("track__campaign", "phase", "team", "job")
    run = get_object_or_404(runs, pk=submission_id)
    campaign = run.track.campaign
    if organizes(actor, campaign) or (run.team and team_of(actor, campaign) == run.team):
        return run
    raise Http404


def reads_published(visitor: Visitor, campaign: Campaign) -> bool:
    """The organizer sees the latest scores and gold instead, which a correction would publish."""
    return campaign.is_published and not organizes(visitor, campaign)


def as_seen_by(visitor: Visitor, track: Track) -> Track:
    return track.as_published() if reads_published(visitor, track.campaign) else track


def may_see_own_scores(visitor: Visitor, campaign: Campaign, phase: Phase) -> bool:
    return phase.is_development or may_see_gold(visitor, campaign)


def may_see_leaderboard(visitor: Visitor, campaign: Campaign, phase: Phase) -> bool:
    return (phase.is_development and phase.has_live_board) or may_see_gold(visitor, campaign)


def may_see_gold(visitor: Visitor, campaign: Campaign) -> bool:
    return campaign.is_published or organizes(visitor, campaign)


def unpublished_error() -> PermissionDenied:
    return PermissionDenied(gettext("The organizer has not made these results public."))
