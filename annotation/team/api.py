from typing import Any

from django.urls import reverse
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from annotation.models import Member
from annotation.models.invitations import Invitation
from annotation.team import enrolment
from annotation.team import invitations as services
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.paging import LARGEST_ID


class Joining(serializers.Serializer):
    project = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, allow_null=True, required=False
    )
    role = serializers.ChoiceField(Member.Role.values, required=False)


class Listed(serializers.Serializer):
    file = serializers.FileField(required=False)
    text = serializers.CharField(trim_whitespace=False, required=False)
    seen = serializers.CharField(required=False, help_text="The `stamp` of a preview.")


class ClassList(Joining, Listed):
    preview = serializers.BooleanField(default=False)


class NewInvitation(Joining):
    days = serializers.IntegerField(min_value=1, max_value=services.MOST_DAYS, required=False)
    places = serializers.IntegerField(min_value=1, max_value=services.MOST_PLACES, required=False)


@endpoint(POST=Call("Make accounts from a class list", ClassList))
def class_list(request: ApiRequest) -> Response:
    require_organizer(request.user)
    data = validated(ClassList, request.data)
    listed = enrolment.read_list(data.pop("file", None), data.pop("text", ""))
    if data.pop("preview"):
        plan = enrolment.plan_enrolment(request.user, listed, data.get("project"))
        return Response(_describe_plan(plan, is_done=False))
    plan = enrolment.enrol(request.user, listed, **data)
    return Response(_describe_plan(plan, is_done=True), status=201)


@endpoint(POST=Call("Preview a reset of a list's passwords, or with `seen` do it", Listed))
def reset_list(request: ApiRequest) -> Response:
    require_organizer(request.user)
    data = validated(Listed, request.data)
    listed = enrolment.read_list(data.get("file"), data.get("text", ""))
    if "seen" not in data:
        return Response(_describe_plan(enrolment.plan_reset(request.user, listed), is_done=False))
    plan = enrolment.reset_passwords(request.user, listed, seen=data["seen"])
    return Response(_describe_plan(plan, is_done=True))


@endpoint(GET="List open invitations", POST=Call("Make an invitation link", NewInvitation))
def invitations(request: ApiRequest) -> Response:
    found = services.open_invitations(request.user)
    if request.method == "GET":
        return Response([_describe(request, each) for each in found])
    invitation = services.invite(request.user, **validated(NewInvitation, request.data))
    return Response(_describe(request, invitation), status=201)


@endpoint(DELETE="Revoke an invitation")
def invitation(request: ApiRequest, invitation_id: int) -> Response:
    services.revoke(request.user, invitation_id)
    return Response(status=204)


def _describe_plan(plan: enrolment.Plan, *, is_done: bool) -> dict[str, Any]:
    people = [
        {
            "username": each.user.username,
            "real_name": each.user.real_name,
            **{name: getattr(each, name) for name in ("is_new", "password", "membership")},
        }
        for each in plan.entries
    ]
    left_out = [each._asdict() | {"reason": gettext(each.reason)} for each in plan.left_out]
    return {"done": is_done, "people": people, "left_out": left_out, "stamp": plan.stamp}


def _describe(request: ApiRequest, invitation: Invitation) -> dict[str, Any]:
    return {
        "id": invitation.pk,
        "link": request.build_absolute_uri(reverse("join", args=[invitation.key])),
        "project": invitation.project_id,
        **{name: getattr(invitation, name) for name in ("role", "places", "uses", "expires_at")},
    }
