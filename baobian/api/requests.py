from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpResponseBase
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from baobian.api.authentication import require_page_owner
from baobian.api.calls import Call
from baobian.models import User

View = Callable[..., HttpResponseBase]


class ApiRequest(Request):
    """A request that has been authenticated, as every call is unless it opts out."""

    user: User
    data: dict[str, Any]


def endpoint(**calls: Call | str) -> Callable[[View], View]:
    """DRF's `api_view`, given each method's `Call`, or just its summary."""

    def decorate(function: View) -> View:
        @wraps(function)
        def for_its_owner(request: Request, /, **ids: Any) -> HttpResponseBase:
            require_page_owner(request)
            return function(request, **ids)

        view: Any = api_view(list(calls))(for_its_owner)
        view.calls = {
            method: Call(call) if isinstance(call, str) else call for method, call in calls.items()
        }
        return cast(View, view)

    return decorate


def validated(shape: type[Serializer], data: object) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
