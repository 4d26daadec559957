"""Tokens, user accounts and passwords."""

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
from baobian.fields import model_field
from baobian.models import User

MAX_USERNAME_LENGTH = User._meta.get_field("username").max_length


def _password(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=1000, trim_whitespace=False, **options)


class Credentials(serializers.Serializer):
    username = serializers.CharField(max_length=MAX_USERNAME_LENGTH)
    password = _password()


class NewAccount(Credentials):
    real_name = model_field(User, "real_name")
    organizer = serializers.BooleanField(
        default=False, help_text="Only an admin may create an organizer."
    )


class AccountChange(serializers.Serializer):
    real_name = model_field(User, "real_name", required=False)
    organizer = serializers.BooleanField(
        allow_null=True, default=None, help_text="Only an admin may change this."
    )
    active = serializers.BooleanField(
        allow_null=True, default=None, help_text="False deactivates the account."
    )


class AccountSearch(serializers.Serializer):
    q = serializers.CharField(
        default="", allow_blank=True, help_text="Words to find in user names and real names."
    )


class NewPassword(serializers.Serializer):
    password = _password(default="", help_text="If left out, one is generated.")


@endpoint(POST=Call("Get a token", Credentials, reply={"token": str}))
@authentication_classes([])
@permission_classes([])
def token(request: Request) -> Response:
    """Needs no login. Send the `token` as `Authorization: Token KEY`. It works until you revoke
    it or change your password. A temporary password, which someone else set, is accepted here as
    it is.

    The reply is 429 after too many wrong passwords, even if this one is right. Within ten
    minutes, a name may fail 10 times from one address and 100 times from all, and an address 300
    times. It is also 429 after 100 new tokens in ten minutes.
    """
    if not (user := authenticate(request, **validated(Credentials, request.data))):
        raise InputError(gettext_noop("The user name or password is wrong."))
    return Response({"token": issue_token(user)})


@endpoint(DELETE="Revoke all your tokens")
def tokens(request: ApiRequest) -> Response:
    """This includes the token that you send. Replies 204."""
    revoke_tokens(request.user)
    return Response(status=204)


@endpoint(
    GET=Call(
        "Find people",
        query=AccountSearch,
        description="""For organizers. Lists `{id, username, real_name, admin, organizer, active,
        has_password}`.""",
    ),
    POST=Call(
        "Create an account",
        NewAccount,
        reply={"id": int},
        description="""For organizers. Replies with the account, as in the list. The password is
        temporary: its owner replaces it at their next login in a browser.""",
    ),
)
def users(request: ApiRequest) -> Response:
    require_organizer(request.user)
    if request.method == "GET":
        found = services.find_people(
            request.user, validated(AccountSearch, request.query_params)["q"]
        )
        return Response([_describe(person) for person in found])
    person = services.create_account(request.user, **validated(NewAccount, request.data))
    return Response(_describe(person), status=201)


@endpoint(POST=Call("Change an account", AccountChange))
def user(request: ApiRequest, user_id: int) -> Response:
    """Changes the fields that you send, and replies with the account.

    An admin manages every account but their own. An organizer manages an account only if they
    created or invited it, it is no organizer's or admin's, and it has never been in anyone
    else's project. When an admin promotes an account that an organizer created, its password
    stops working.

    Accounts are deactivated, never deleted. Their answers still count, and the items that they
    hold go back to the queue.
    """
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


@endpoint(POST=Call("Set a password, or generate one", NewPassword, reply={"password": str}))
def password(request: ApiRequest, user_id: int) -> Response:
    """For an account that you manage. The new password is temporary, and ends that person's
    logins and tokens.
    """
    given = validated(NewPassword, request.data)["password"]
    return Response({"password": passwords.set_password(request.user, user_id, given)})


@endpoint(POST=Call("Create a password reset link", reply={"link": str}))
def reset_link(request: ApiRequest, user_id: int) -> Response:
    """For an account that you manage. The `link` works once, for three days or until that person
    next logs in.
    """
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
