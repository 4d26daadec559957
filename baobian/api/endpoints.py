"""How an API view is declared, validated and described for the OpenAPI schema."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, wraps
from typing import Any, cast

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.decorators import api_view
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.serializers import ChoiceField, Field, Serializer

from baobian.api.parameters import Known, names_in, refuse_unknown
from baobian.models import User

Shape = type[Serializer]

FILE = bytes
JOB = {"job": int}
STARTED = {"id": int, "job": int}

View = Callable[..., HttpResponseBase]


def identity_of(user: User) -> str:
    """A new data folder at the same address reuses ids, so an id is not enough."""
    return f"{user.pk}:{user.date_joined.timestamp():.0f}"


def require_page_owner(request: Request) -> None:
    """A browser's tabs share one login, so a page names the user that it was rendered for."""
    owner, user = request.META.get("HTTP_X_PAGE_OWNER"), request.user
    if owner and isinstance(user, User) and owner != identity_of(user):
        detail = _("Someone else is now logged in in this browser.")
        raise AuthenticationFailed({"detail": detail, "code": "other_user"})


@dataclass(frozen=True)
class Call:
    """`body` is one serializer or several together, and `form` replaces it in a multipart request.

    `reply` is a type, or the types of the fields that scripts rely on. There may be more.
    `description` is Markdown. Without one, the view's docstring describes the call.
    """

    summary: str
    body: Shape | tuple[Shape, ...] = ()
    _: KW_ONLY
    description: str = ""
    form: Shape | None = None
    query: Shape | tuple[Shape, ...] = ()
    reply: Mapping[str, Any] | type | None = None

    def refuse_unknown(self, request: Request) -> None:
        """A misspelt filter or setting would otherwise do nothing, under a reply of 200."""
        refuse_unknown(request.query_params, self._known_in_query)
        if request.method not in SAFE_METHODS:
            refuse_unknown(request.data, self._known_in_body)

    @cached_property
    def _known_in_query(self) -> Known:
        return names_in(each_of(self.query))

    @cached_property
    def _known_in_body(self) -> Known:
        return names_in((*each_of(self.body), *each_of(self.form or ())))


def each_of(shapes: Shape | tuple[Shape, ...]) -> tuple[Shape, ...]:
    return shapes if isinstance(shapes, tuple) else (shapes,)


def optional(shape: Shape) -> Shape:
    """The same fields with none required, for a serializer that a view uses only sometimes."""

    def get_fields(self: Serializer) -> dict[str, Field]:
        fields = shape().get_fields()
        for field in fields.values():
            field.required = False
        return fields

    return type(f"Optional{shape.__name__}", (Serializer,), {"get_fields": get_fields})


def formats(*names: str) -> Shape:
    """A query whose `as` names one of these formats, the first by default."""
    return type("Format", (Serializer,), {"as": ChoiceField(names, default=names[0])})


class ApiRequest(Request):
    """A request that has been authenticated, as every call is unless it opts out."""

    user: User
    data: dict[str, Any]


def endpoint(**calls: Call | str) -> Callable[[View], View]:
    """DRF's `api_view`, given each method's `Call`, or just its summary."""

    described = {
        method: Call(call) if isinstance(call, str) else call for method, call in calls.items()
    }

    def decorate(function: View) -> View:
        @wraps(function)
        def for_its_owner(request: Request, /, **ids: Any) -> HttpResponseBase:
            require_page_owner(request)
            if call := described.get("GET" if request.method == "HEAD" else str(request.method)):
                call.refuse_unknown(request)
            return function(request, **ids)

        view: Any = api_view(list(calls))(for_its_owner)
        view.calls = described
        return cast(View, view)

    return decorate


def validated(shape: type[Serializer], data: object) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
