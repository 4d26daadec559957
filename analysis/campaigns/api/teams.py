from typing import Any

from django.urls import reverse
from rest_framework import serializers
from rest_framework.decorators import permission_classes
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.campaigns import access, phases
from analysis.campaigns import teams as services
from analysis.campaigns.api import Deadline, id_field, local, pick, validated_in
from analysis.models.campaigns import Team
from baobian.api.endpoints import ApiRequest, Call, endpoint, optional, validated
from baobian.models import User
from baobian.stamps import stamp


class NewTeam(serializers.Serializer):
    name = serializers.CharField(max_length=60)
    affiliation = serializers.CharField(max_length=200, default="", allow_blank=True)
    contact = serializers.CharField(max_length=200, default="", allow_blank=True)


class Newcomer(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)
    real_name = serializers.CharField(max_length=150, default="", allow_blank=True)


class Acceptance(serializers.Serializer):
    terms = serializers.CharField(allow_blank=True, trim_whitespace=False, required=False)


class Decision(serializers.Serializer):
    approved = serializers.BooleanField()


class NewExtension(serializers.Serializer):
    phase = id_field()
    closes_at = Deadline(allow_null=True)


@endpoint(
    GET="List a campaign's teams",
    POST=Call("Register a team, and without a token an account", (NewTeam, optional(Newcomer))),
)
@permission_classes([])
def teams(request: Request, campaign_id: int) -> Response:
    if request.method == "POST":
        services.campaign_to_enter(request.user, campaign_id)
        values = validated(NewTeam, request.data)
        team = services.register_team(_person(request), campaign_id, **values)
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


@endpoint(POST=Call("Join a team, and without a token make an account", optional(Newcomer)))
@permission_classes([])
def join(request: Request, key: str) -> Response:
    services.team_to_join(key)
    return Response(_describe(request, services.join_team(_person(request), key)))


@endpoint(GET="Read a team")
def team(request: ApiRequest, team_id: int) -> Response:
    return Response(_describe(request, access.team_for(request.user, team_id)))


@endpoint(POST=Call("Approve or refuse a team", Decision))
def approval(request: ApiRequest, team_id: int) -> Response:
    access.team_to_organize(request.user, team_id)
    decided = services.decide_on_team(request.user, team_id, **validated(Decision, request.data))
    return Response(_describe(request, decided))


@endpoint(POST=Call("Accept the campaign's terms", Acceptance))
def terms(request: ApiRequest, team_id: int) -> Response:
    read = validated(Acceptance, request.data).get("terms")
    seen = None if read is None else stamp(read)
    return Response(_describe(request, services.accept_terms(request.user, team_id, seen=seen)))


@endpoint(POST=Call("Extend a team's deadline", NewExtension))
def extension(request: ApiRequest, team_id: int) -> Response:
    found = access.team_to_organize(request.user, team_id)
    phases.extend(request.user, team_id, **validated_in(found.campaign, NewExtension, request.data))
    return Response(_describe(request, found))


@endpoint(DELETE="Remove a teammate")
def member(request: ApiRequest, team_id: int, username: str) -> Response:
    services.remove_teammate(request.user, team_id, username)
    return Response(status=204)


def _person(request: Request) -> User:
    if isinstance(request.user, User):
        return request.user
    return services.newcomer(request, **validated(Newcomer, request.data))


def _describe(request: Request, team: Team) -> dict[str, Any]:
    return pick(team, "id", "name", "affiliation", "contact", "state", "has_accepted_terms") | {
        "campaign": team.campaign_id,
        "members": [each.user.username for each in team.members.all() if each.is_active],
        "key": team.key,
        "link": request.build_absolute_uri(reverse("join-team", args=[team.key])),
        "extensions": [
            {"phase": each.phase_id, "closes_at": local(team.campaign, each.closes_at)}
            for each in team.extensions.all()
        ],
    }
