from typing import Any

from django.contrib.auth import authenticate
from django.http import HttpRequest
from django.urls import reverse
from rest_framework import serializers
from rest_framework.decorators import authentication_classes, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from baobian.accounts import passwords, services
from baobian.accounts.access import person_to_manage, require_organizer
from baobian.accounts.tokens import issue_token, revoke_tokens
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.errors import InputError, gettext_noop
from baobian.models import User


class Credentials(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)


class NewAccount(Credentials):
    real_name = serializers.CharField(max_length=150, allow_blank=True, default="")
    organizer = serializers.BooleanField(default=False)


class AccountChange(serializers.Serializer):
    real_name = serializers.CharField(max_length=150, allow_blank=True, required=False)
    organizer = serializers.BooleanField(allow_null=True, default=None)
    active = serializers.BooleanField(allow_null=True, default=None)


class Search(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True)


class NewPassword(serializers.Serializer):
    password = serializers.CharField(max_length=1000, trim_whitespace=False, default="")


@endpoint(POST=Call("Get a token", Credentials, reply={"token": str}))
@authentication_classes([])
@permission_classes([])
def token(request: Request) -> Response:
    if not (user := authenticate(request, **validated(Credentials, request.data))):
        raise InputError(gettext_noop("The user name or password is wrong."))
    return Response({"token": issue_token(user)})


@endpoint(DELETE="Revoke all your tokens")
def tokens(request: ApiRequest) -> Response:
    revoke_tokens(request.user)
    return Response(status=204)


@endpoint(
    GET=Call("Find people", query=Search),
    POST=Call("Make an account", NewAccount, reply={"id": int}),
)
def users(request: ApiRequest) -> Response:
    require_organizer(request.user)
    if request.method == "GET":
        found = services.find_people(request.user, validated(Search, request.query_params)["q"])
        return Response([_describe(person) for person in found])
    person = services.create_account(request.user, **validated(NewAccount, request.data))
    return Response(_describe(person), status=201)


@endpoint(POST=Call("Change an account", AccountChange))
def user(request: ApiRequest, user_id: int) -> Response:
    person = person_to_manage(request.user, user_id)
    change = validated(AccountChange, request.data)
    if change["organizer"] is not None:
        services.set_organizer(request.user, user_id, organizer=change["organizer"])
    if "real_name" in change:
        services.set_real_name(request.user, user_id, change["real_name"])
    if change["active"] is not None:
        services.set_active(request.user, user_id, active=change["active"])
    person.refresh_from_db()
    return Response(_describe(person))


@endpoint(POST=Call("Set a password, or have one made up", NewPassword, reply={"password": str}))
def password(request: ApiRequest, user_id: int) -> Response:
    given = validated(NewPassword, request.data)["password"]
    return Response({"password": passwords.set_password(request.user, user_id, given)})


@endpoint(POST=Call("Make a link that resets a password", reply={"link": str}))
def reset_link(request: ApiRequest, user_id: int) -> Response:
    return Response({"link": new_reset_link(request, request.user, user_id)})


def new_reset_link(request: HttpRequest, actor: User, user_id: int) -> str:
    key = passwords.issue_reset_key(actor, user_id)
    return request.build_absolute_uri(reverse("reset-password", args=[key]))


def _describe(person: User) -> dict[str, Any]:
    return {
        "id": person.pk,
        "username": person.username,
        "real_name": person.real_name,
        "admin": person.is_superuser,
        "organizer": person.is_organizer,
        "active": person.is_active,
        "has_password": person.has_usable_password(),
    }
