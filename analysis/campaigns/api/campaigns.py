"""Campaigns, their announcements and their phases."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, publishing, services
from analysis.campaigns import phases as phase_services
from analysis.campaigns.api import (
    Deadline,
    Moment,
    changes,
    describe_correction,
    local,
    open_to_read,
    pick,
    validated_in,
)
from analysis.campaigns.phases import LARGEST_QUOTA, MOST_OFFICIAL
from analysis.campaigns.results import corrections_for
from analysis.models.campaigns import Announcement, Campaign, Phase
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class NewCampaign(serializers.Serializer):
    name = serializers.CharField(max_length=200)
    description = serializers.CharField(
        max_length=services.LONGEST_TEXT, allow_blank=True, required=False
    )
    terms = serializers.CharField(
        max_length=services.LONGEST_TEXT, allow_blank=True, required=False
    )
    time_zone = serializers.CharField(required=False)


class FirstDeadline(serializers.Serializer):
    deadline = Deadline(required=False)


class CampaignChange(NewCampaign):
    takes_teams = serializers.BooleanField()
    state = serializers.ChoiceField(Campaign.State.values)
    accept_gaps = serializers.BooleanField()


class NewCorrection(serializers.Serializer):
    reason = serializers.CharField(max_length=publishing.LONGEST_REASON)
    accept_gaps = serializers.BooleanField(default=False)


class NewAnnouncement(serializers.Serializer):
    text = serializers.CharField(max_length=services.LONGEST_TEXT)


class NewPhase(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    opens_at = Moment(default=timezone.now)
    closes_at = Deadline()
    daily_quota = serializers.IntegerField(min_value=1, max_value=LARGEST_QUOTA, required=False)
    total_quota = serializers.IntegerField(min_value=1, max_value=LARGEST_QUOTA, required=False)
    official_runs = serializers.IntegerField(min_value=1, max_value=MOST_OFFICIAL, required=False)
    is_development = serializers.BooleanField(default=False)
    has_live_board = serializers.BooleanField(default=True)


@open_to_read(
    GET="List campaigns",
    POST=Call("Make a campaign", (NewCampaign, FirstDeadline), reply={"id": int}),
)
def campaigns(request: ApiRequest) -> Response:
    if request.method == "GET":
        return Response(list(access.campaigns_for(request.user).values("id", "name", "state")))
    require_organizer(request.user)
    values = validated(NewCampaign, request.data)
    services.check_zone(draft := Campaign(**values))
    values |= validated_in(draft, FirstDeadline, request.data)
    return Response(
        _describe(request, services.create_campaign(request.user, **values)), status=201
    )


@open_to_read(
    GET="Read a campaign, with its tracks and phases",
    PATCH=Call("Change, open or publish a campaign", CampaignChange),
    DELETE="Delete a campaign",
)
def campaign(request: ApiRequest, campaign_id: int) -> Response:
    if request.method == "GET":
        return Response(_describe(request, access.campaign_for(request.user, campaign_id)))
    found = access.campaign_to_organize(request.user, campaign_id)
    if request.method == "DELETE":
        services.delete_campaign(request.user, campaign_id)
        return Response(status=204)
    values = changes(found, CampaignChange, request.data)
    return Response(
        _describe(request, services.change_campaign(request.user, campaign_id, **values))
    )


@endpoint(
    GET="See what publishing would correct, and what gold is lacking",
    POST=Call("Publish a correction", NewCorrection),
)
def corrections(request: ApiRequest, campaign_id: int) -> Response:
    found = access.campaign_to_organize(request.user, campaign_id)
    if request.method == "GET":
        changed = [track.pk for track in publishing.changed_tracks(found)]
        return Response({"changed_tracks": changed, "gaps": publishing.gaps_in(found)})
    made = publishing.correct(request.user, campaign_id, **validated(NewCorrection, request.data))
    return Response(describe_correction(made), status=201)


@endpoint(POST=Call("Make an announcement", NewAnnouncement))
def announcements(request: ApiRequest, campaign_id: int) -> Response:
    access.campaign_to_organize(request.user, campaign_id)
    made = services.announce(request.user, campaign_id, **validated(NewAnnouncement, request.data))
    return Response(_announcement(made), status=201)


@endpoint(DELETE="Retract an announcement")
def announcement(request: ApiRequest, campaign_id: int, announcement_id: int) -> Response:
    services.retract(request.user, campaign_id, announcement_id)
    return Response(status=204)


@endpoint(POST=Call("Add a phase", NewPhase))
def phases(request: ApiRequest, campaign_id: int) -> Response:
    found = access.campaign_to_organize(request.user, campaign_id)
    values = validated_in(found, NewPhase, request.data)
    return Response(
        _phase(phase_services.add_phase(request.user, campaign_id, **values)), status=201
    )


@endpoint(PATCH=Call("Change a phase", NewPhase), DELETE="Delete a phase")
def phase(request: ApiRequest, phase_id: int) -> Response:
    found = access.phase_to_organize(request.user, phase_id)
    if request.method == "DELETE":
        phase_services.delete_phase(request.user, phase_id)
        return Response(status=204)
    values = changes(found.campaign, NewPhase, request.data)
    return Response(_phase(phase_services.change_phase(request.user, phase_id, **values)))


@endpoint(POST="End a phase now")
def close_phase(request: ApiRequest, phase_id: int) -> Response:
    return Response(_phase(phase_services.close_phase(request.user, phase_id)))


def _describe(request: ApiRequest, found: Campaign) -> dict[str, Any]:
    team = access.team_of(request.user, found)
    return pick(
        found, "id", "name", "state", "description", "terms", "time_zone", "takes_teams"
    ) | {
        "team": team.pk if team else None,
        "tracks": list(found.tracks.values("id", "kind")),
        "phases": [_phase(each) for each in found.phases.all()],
        "announcements": [_announcement(each) for each in found.announcements.order_by("-pk")],
        "corrections": list(map(describe_correction, corrections_for(request.user, found))),
    }


def _phase(found: Phase) -> dict[str, Any]:
    times = {
        name: local(found.campaign, at) for name, at in pick(found, "opens_at", "closes_at").items()
    }
    return pick(found, "id", *NewPhase().fields) | times


def _announcement(found: Announcement) -> dict[str, Any]:
    return pick(found, "id", "text") | {"created_at": local(found.campaign, found.created_at)}
