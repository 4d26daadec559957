"""Class lists and invitation links."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from annotation.models.invitations import Invitation
from annotation.team import enrolment
from annotation.team import invitations as services
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.fields import model_field
from baobian.paging import MAX_ID


class Joining(serializers.Serializer):
    project = serializers.IntegerField(
        min_value=1,
        max_value=MAX_ID,
        allow_null=True,
        required=False,
        help_text="The id of a project that they join.",
    )
    role = model_field(Invitation, "role", help_text="Their role in that project.")


class PeopleList(serializers.Serializer):
    file = serializers.FileField(
        required=False, help_text="An Excel or CSV file, instead of `text`."
    )
    text = serializers.CharField(
        trim_whitespace=False,
        required=False,
        help_text="A person on each line, such as `2024001 张三`.",
    )
    seen = serializers.CharField(required=False, help_text="The `stamp` of a preview.")


class ClassList(Joining, PeopleList):
    preview = serializers.BooleanField(
        default=False, help_text="Change nothing, and reply with what would be done."
    )


class NewInvitation(Joining):
    days = serializers.IntegerField(
        min_value=1,
        max_value=services.MAX_DAYS,
        default=services.DEFAULT_DAYS,
        help_text="How long the link works.",
    )
    places = serializers.IntegerField(
        min_value=1,
        max_value=services.MAX_PLACES,
        default=services.DEFAULT_PLACES,
        help_text="How many people may use it.",
    )


@endpoint(POST=Call("Create accounts from a class list", ClassList))
def class_list(request: ApiRequest) -> Response:
    """For organizers. Replies `{done, people, left_out, stamp}`:

    - `people`: `{username, real_name, is_new, password, membership}` for each. `membership` is
      `joins`, `member`, `removed`, or null without a project. A generated password is shown only
      once.
    - `left_out`: `{line, text, reason}` for each part of the list that was not used.
    - `stamp`: after a `preview`, send it as `seen` to go ahead. The reply is then 409 if things
      have changed since.

    If any line is wrong, nobody is created. People who have an account keep it and its password.
    A list has up to 1,000 people and 5 MB. Hashing a password takes about 0.2 s of one core, so
    let the longest list take 300 s.
    """
    require_organizer(request.user)
    data = validated(ClassList, request.data)
    listed = enrolment.read_list(data.pop("file", None), data.pop("text", ""))
    if data.pop("preview"):
        plan = enrolment.plan_enrolment(request.user, listed, data.get("project"))
        return Response(_describe_plan(plan, is_done=False))
    plan = enrolment.enrol(request.user, listed, **data)
    return Response(_describe_plan(plan, is_done=True), status=201)


@endpoint(POST=Call("Reset the passwords of a class list", PeopleList))
def reset_list(request: ApiRequest) -> Response:
    """Without `seen`, this is a preview and changes nothing. Send its `stamp` as `seen` to go
    ahead; the reply is 409 if things have changed since. Accounts that are deactivated, have
    another real name or are not yours to manage are left out. Replies as `POST
    users/class-list/` does.
    """
    require_organizer(request.user)
    data = validated(PeopleList, request.data)
    listed = enrolment.read_list(data.get("file"), data.get("text", ""))
    if "seen" not in data:
        return Response(_describe_plan(enrolment.plan_reset(request.user, listed), is_done=False))
    plan = enrolment.reset_passwords(request.user, listed, seen=data["seen"])
    return Response(_describe_plan(plan, is_done=True))


@endpoint(
    GET=Call(
        "List open invitations",
        description="Each is `{id, link, project, role, places, uses, expires_at}`.",
    ),
    POST=Call(
        "Create an invitation link",
        NewInvitation,
        description="""For organizers. Replies with the invitation, as in the list. Whoever opens
        its `link` chooses a user name and password, and joins its project. It also stops working
        when you are deactivated or no longer an organizer.""",
    ),
)
def invitations(request: ApiRequest) -> Response:
    found = services.open_invitations(request.user)
    if request.method == "GET":
        return Response([_describe(request, each) for each in found])
    invitation = services.invite(request.user, **validated(NewInvitation, request.data))
    return Response(_describe(request, invitation), status=201)


@endpoint(DELETE="Revoke an invitation")
def invitation(request: ApiRequest, invitation_id: int) -> Response:
    """Its link stops working. Replies 204."""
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
