"""Teams: registration, approval, members and extensions."""

from typing import Any

from django.urls import reverse
from rest_framework import serializers
from rest_framework.decorators import permission_classes
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.campaigns import access, phases
from analysis.campaigns import teams as services
from analysis.campaigns.api import Deadline, id_field, local_time, pick, validated_in
from analysis.models.campaigns import Team
from baobian.accounts.api import Credentials
from baobian.api.endpoints import ApiRequest, Call, endpoint, optional, validated
from baobian.fields import model_field
from baobian.models import User
from baobian.stamps import stamp


class NewTeam(serializers.Serializer):
    name = model_field(Team, "name", help_text="It is published with the team's scores.")
    affiliation = model_field(Team, "affiliation", default="")
    contact = model_field(
        Team,
        "contact",
        default="",
        help_text="An e-mail address or phone number for the organizer.",
    )


class NewAccount(Credentials):
    real_name = model_field(User, "real_name", default="")


class AcceptedTerms(serializers.Serializer):
    terms = serializers.CharField(
        allow_blank=True,
        trim_whitespace=False,
        required=False,
        help_text="The text that you read. If the terms have changed since, the reply is 409.",
    )


class Approval(serializers.Serializer):
    approved = serializers.BooleanField()


class NewExtension(serializers.Serializer):
    phase = id_field()
    closes_at = Deadline(
        allow_null=True,
        help_text="Null removes the extension. A time without an offset is in the campaign's "
        "time zone. A date alone means the end of that day.",
    )


@endpoint(
    GET=Call(
        "List a campaign's teams",
        description="For the organizer. Gives every team, with its `members` and `contact`.",
    ),
    POST=Call(
        "Register a team",
        (NewTeam, optional(NewAccount)),
        description="""Replies with the team. Without a token, also send `username`, `password` and
        optionally `real_name`, to create your account. You can be in only one team of a campaign.
        """,
    ),
)
@permission_classes([])
def teams(request: Request, campaign_id: int) -> Response:
    if request.method == "POST":
        services.campaign_to_enter(request.user, campaign_id)
        values = validated(NewTeam, request.data)
        team = services.register_team(_user_or_new_account(request), campaign_id, **values)
        return Response(_describe(request, team), status=201)
    if not request.user.is_authenticated:
        raise NotAuthenticated
    listed = access.campaign_to_organize(request.user, campaign_id).teams.order_by("pk")
    return Response(
        [
            _describe(request, each)
            for each in listed.prefetch_related("members__user", "extensions")
        ]
    )


@endpoint(POST=Call("Join a team", optional(NewAccount)))
@permission_classes([])
def join(request: Request, key: str) -> Response:
    """The key is the team's `key`. Replies with the team. Without a token, also send `username`,
    `password` and optionally `real_name`, to create your account.
    """
    services.team_to_join(key)
    return Response(_describe(request, services.join_team(_user_or_new_account(request), key)))


@endpoint(GET="Read a team")
def team(request: ApiRequest, team_id: int) -> Response:
    """For its members and the organizer. Gives its details, `state`, `has_accepted_terms`,
    `members` and `extensions`, and the `key` and `link` for joining.
    """
    return Response(_describe(request, access.team_for(request.user, team_id)))


@endpoint(POST=Call("Approve or decline a team", Approval))
def approval(request: ApiRequest, team_id: int) -> Response:
    """For the organizer. A team gets data once it is approved and has accepted the terms."""
    access.team_to_organize(request.user, team_id)
    decided = services.decide_on_team(request.user, team_id, **validated(Approval, request.data))
    return Response(_describe(request, decided))


@endpoint(POST=Call("Accept the campaign's terms", AcceptedTerms))
def terms(request: ApiRequest, team_id: int) -> Response:
    """Replies with the team. If the terms change, the team must accept them again."""
    read = validated(AcceptedTerms, request.data).get("terms")
    seen = None if read is None else stamp(read)
    return Response(_describe(request, services.accept_terms(request.user, team_id, seen=seen)))


@endpoint(POST=Call("Extend a team's deadline", NewExtension))
def extension(request: ApiRequest, team_id: int) -> Response:
    """For the organizer. Gives one team a later deadline in one phase. Replies with the team."""
    found = access.team_to_organize(request.user, team_id)
    phases.extend(request.user, team_id, **validated_in(found.campaign, NewExtension, request.data))
    return Response(_describe(request, found))


@endpoint(DELETE="Remove a teammate")
def member(request: ApiRequest, team_id: int, username: str) -> Response:
    """Also changes the team's `key`. A team without runs is deleted with its last member."""
    services.remove_teammate(request.user, team_id, username)
    return Response(status=204)


def _user_or_new_account(request: Request) -> User:
    if isinstance(request.user, User):
        return request.user
    return services.new_account(request, **validated(NewAccount, request.data))


def _describe(request: Request, team: Team) -> dict[str, Any]:
    return pick(team, "id", "name", "affiliation", "contact", "state", "has_accepted_terms") | {
        "campaign": team.campaign_id,
        "members": [each.user.username for each in team.members.all() if each.is_active],
        "key": team.key,
        "link": request.build_absolute_uri(reverse("join-team", args=[team.key])),
        "extensions": [
            {"phase": each.phase_id, "closes_at": local_time(team.campaign, each.closes_at)}
            for each in team.extensions.all()
        ],
    }
