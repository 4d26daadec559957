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
    describe_correction,
    local_time,
    open_to_read,
    pick,
    validated_changes,
    validated_in,
)
from analysis.campaigns.phases import MAX_OFFICIAL, MAX_QUOTA
from analysis.campaigns.results import corrections_for
from analysis.models.campaigns import DEFAULT_TIME_ZONE, Announcement, Campaign, Phase
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.fields import model_field


class NewCampaign(serializers.Serializer):
    name = model_field(Campaign, "name")
    description = model_field(
        Campaign, "description", max_length=services.MAX_TEXT_LENGTH, help_text="In Markdown."
    )
    terms = model_field(
        Campaign,
        "terms",
        max_length=services.MAX_TEXT_LENGTH,
        help_text="The data terms, in Markdown. A team must accept them before it gets data.",
    )
    time_zone = serializers.CharField(
        required=False, help_text=f"For deadlines and daily quotas. By default {DEFAULT_TIME_ZONE}."
    )


class FirstDeadline(serializers.Serializer):
    deadline = Deadline(
        required=False,
        help_text="The end of the first test phase, by default in 30 days. A time without an "
        "offset is in the campaign's time zone. A date alone means the end of that "
        "day.",
    )


class AcceptGaps(serializers.Serializer):
    accept_gaps = serializers.BooleanField(
        default=False,
        help_text="Publish even if test items have no gold, runs were not pooled, or a draft "
        "tests on the same texts.",
    )


class CampaignChange(NewCampaign, AcceptGaps):
    takes_teams = serializers.BooleanField(help_text="Whether new teams may register.")
    state = serializers.ChoiceField(
        Campaign.State.values, help_text="Only the organizer and admins see a draft."
    )


class NewCorrection(AcceptGaps):
    reason = serializers.CharField(
        max_length=publishing.MAX_REASON_LENGTH, help_text="Shown beside the results."
    )


class NewAnnouncement(serializers.Serializer):
    text = serializers.CharField(max_length=services.MAX_TEXT_LENGTH)


def _run_limit(name: str, most: int, help_text: str) -> serializers.Field:
    """The field has no default, or the schema would show one for PATCH too."""
    help_text += f" A new phase has {getattr(Phase, name).field.default}."
    return model_field(
        Phase, name, min_value=1, max_value=most, required=False, help_text=help_text
    )


class NewPhase(serializers.Serializer):
    name = model_field(Phase, "name")
    opens_at = Moment(
        default=timezone.now,
        help_text="By default now. A time without an offset is in the campaign's time zone.",
    )
    closes_at = Deadline(
        help_text="A time without an offset is in the campaign's time zone. A date alone means "
        "the end of that day."
    )
    daily_quota = _run_limit("daily_quota", MAX_QUOTA, "Runs per day for a team in a track.")
    total_quota = _run_limit("total_quota", MAX_QUOTA, "All runs of a team in a track.")
    official_runs = _run_limit(
        "official_runs", MAX_OFFICIAL, "How many runs of a team are pooled and ranked."
    )
    is_development = model_field(
        Phase,
        "is_development",
        help_text="Score each run at once, on the dev split of the training data.",
    )
    has_live_board = model_field(
        Phase, "has_live_board", help_text="Whether a development phase's leaderboard is public."
    )


@open_to_read(
    GET=Call(
        "List campaigns", description="Open to all. Gives each campaign's `id`, `name` and `state`."
    ),
    POST=Call(
        "Create a campaign",
        (NewCampaign, FirstDeadline),
        reply={"id": int},
        description="""For organizers. Makes a draft with one test phase, and replies with the
        campaign.
        """,
    ),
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
    GET=Call(
        "Read a campaign, with its tracks and phases",
        description="""Open to all, unless it is a draft. Gives its settings, with `terms`, and its
        `tracks`, `phases`, `announcements`, `corrections` and the id of your `team`.
        """,
    ),
    PATCH=Call(
        "Change, open or publish a campaign",
        CampaignChange,
        description="""Send only the fields to change. Publishing is refused while a test phase or
        an extension is open, or a run is being checked or scored. Publishing with gaps gives 409,
        unless `accept_gaps` is true. The API does not ask for confirmation.
        """,
    ),
    DELETE=Call(
        "Delete a campaign",
        description="""Also deletes its tracks, phases, baselines and results. Refused if it has
        teams.
        """,
    ),
)
def campaign(request: ApiRequest, campaign_id: int) -> Response:
    if request.method == "GET":
        return Response(_describe(request, access.campaign_for(request.user, campaign_id)))
    found = access.campaign_to_organize(request.user, campaign_id)
    if request.method == "DELETE":
        services.delete_campaign(request.user, campaign_id)
        return Response(status=204)
    values = validated_changes(found, CampaignChange, request.data)
    return Response(
        _describe(request, services.change_campaign(request.user, campaign_id, **values))
    )


@endpoint(
    GET=Call(
        "See what publishing would correct, and what gold is missing",
        description="""Gives the `gaps`, and the ids of the `changed_tracks`. To see the changes,
        add `preview=true` to a leaderboard or the overview.
        """,
    ),
    POST=Call(
        "Publish a correction",
        NewCorrection,
        description="""Replaces the published results. Replies with the `reason`, the ids of the
        changed `tracks`, their `kinds` and `created_at`.
        """,
    ),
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
    """Replies with its `id`, `text` and `created_at`."""
    access.campaign_to_organize(request.user, campaign_id)
    made = services.announce(request.user, campaign_id, **validated(NewAnnouncement, request.data))
    return Response(_describe_announcement(made), status=201)


@endpoint(DELETE="Delete an announcement")
def announcement(request: ApiRequest, campaign_id: int, announcement_id: int) -> Response:
    """Deletes it from the campaign's page. Replies 204."""
    services.delete_announcement(request.user, campaign_id, announcement_id)
    return Response(status=204)


@endpoint(POST=Call("Add a phase", NewPhase))
def phases(request: ApiRequest, campaign_id: int) -> Response:
    """Replies with the phase and its `id`. Refused while the results are published."""
    found = access.campaign_to_organize(request.user, campaign_id)
    values = validated_in(found, NewPhase, request.data)
    return Response(
        _describe_phase(phase_services.add_phase(request.user, campaign_id, **values)), status=201
    )


@endpoint(
    PATCH=Call(
        "Change a phase",
        NewPhase,
        description="""Send only the fields to change. Dates and quotas cannot change while the
        results are published.
        """,
    ),
    DELETE=Call(
        "Delete a phase",
        description="Refused if it has runs or is the only test phase. Its extensions go too.",
    ),
)
def phase(request: ApiRequest, phase_id: int) -> Response:
    found = access.phase_to_organize(request.user, phase_id)
    if request.method == "DELETE":
        phase_services.delete_phase(request.user, phase_id)
        return Response(status=204)
    values = validated_changes(found.campaign, NewPhase, request.data)
    return Response(_describe_phase(phase_services.change_phase(request.user, phase_id, **values)))


@endpoint(POST="End a phase now")
def close_phase(request: ApiRequest, phase_id: int) -> Response:
    """Also ends its extensions. Replies with the phase."""
    return Response(_describe_phase(phase_services.close_phase(request.user, phase_id)))


def _describe(request: ApiRequest, found: Campaign) -> dict[str, Any]:
    team = access.team_of(request.user, found)
    return pick(
        found, "id", "name", "state", "description", "terms", "time_zone", "takes_teams"
    ) | {
        "team": team.pk if team else None,
        "tracks": list(found.tracks.values("id", "kind", "name")),
        "phases": [_describe_phase(each) for each in found.phases.all()],
        "announcements": [
            _describe_announcement(each) for each in found.announcements.order_by("-pk")
        ],
        "corrections": list(map(describe_correction, corrections_for(request.user, found))),
    }


def _describe_phase(found: Phase) -> dict[str, Any]:
    times = {
        name: local_time(found.campaign, at)
        for name, at in pick(found, "opens_at", "closes_at").items()
    }
    return pick(found, "id", *NewPhase().fields) | times


def _describe_announcement(found: Announcement) -> dict[str, Any]:
    return pick(found, "id", "text") | {"created_at": local_time(found.campaign, found.created_at)}
