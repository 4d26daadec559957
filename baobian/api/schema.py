"""The OpenAPI schema, from each view's `Call`. It is slow to import, so do that on demand."""

import inspect
import re
import sys
from collections.abc import Mapping
from typing import Any, cast

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse
from rest_framework.serializers import FileField, Serializer

from baobian.api.endpoints import FILE, Call, Shape, each_of

_JSON, _FORM = "application/json", "multipart/form-data"
_INTRODUCTION = """Every call takes and gives JSON, except that files are sent as multipart forms.
Send `Authorization: Token KEY`, or use the browser's login with its CSRF token. A reply may have
more fields than are described here.

A call that replies with a `job` has finished when `GET jobs/{job_id}/` says `done`.

Every refusal has a `detail` that can be shown as it is, in the language of `Accept-Language`.

- 400: the input is invalid, or has a parameter that the call does not take.
  For a malformed body, `fields` says where.
- 401: there is no valid token or login. Baobian's own pages name their user in the header
  `X-Page-Owner`; under another person's login, such a call gets `"code": "other_user"`.
- 403: your role does not allow it.
- 404: it does not exist, or is not shared with you.
- 409: things have changed since you looked.
- 429: too many attempts, such as wrong passwords or new tokens.
- 503: the database is down or the disk is full. Send the same request again later.
"""


class _Token(TokenScheme):  # type: ignore[no-untyped-call]
    target_class = "baobian.accounts.authentication.TokenAuthentication"
    priority = 0


class _Operation(AutoSchema):
    @property
    def call(self) -> Call:
        return cast(Call, vars(self.view)["calls"][self.method])

    def get_operation_id(self) -> str:
        place = self.path.removeprefix("/api/v1/")
        return "_".join(
            [self.method.lower(), *re.findall("[a-z]+", re.sub(r"{\w+}", "one", place))]
        )

    def get_summary(self) -> str:
        return self.call.summary

    def get_description(self) -> str:  # type: ignore[override]
        return inspect.cleandoc(self.call.description or self.view.__doc__ or "")

    def get_tags(self) -> list[str]:
        return [_tag(type(self.view))]

    def get_serializer_name(self, serializer: Any, direction: Any) -> str:
        return _feature(type(serializer)).title().replace("_", "") + type(serializer).__name__

    def get_override_parameters(self) -> list[Any]:
        return list(each_of(self.call.query))

    def get_request_serializer(self) -> Any:
        if not (shapes := each_of(self.call.body)):
            return None
        body = shapes[0] if len(shapes) == 1 else _joined(shapes, _fields(shapes))
        if self.call.form:
            return {_JSON: body, _FORM: self.call.form}
        fields = _fields(shapes)
        files = {
            name: field
            for name, field in fields.items()
            if isinstance(getattr(field, "child", field), FileField)
        }
        if not files:
            return {_JSON: body}
        if self.method == "POST" and any(field.required for field in files.values()):
            return {_FORM: body}
        rest = {name: field for name, field in _fields(shapes).items() if name not in files}
        return {_JSON: _joined(shapes, rest, "Json"), _FORM: body}

    def get_response_serializers(self) -> Any:
        reply = self.call.reply
        if reply is FILE:
            done: Any = {("2XX", "*/*"): OpenApiResponse(OpenApiTypes.ANY, "A download")}
        else:
            done = {"2XX": OpenApiResponse(_schema_of(reply) if reply else None, "Done")}
        return done | {"4XX": OpenApiResponse(_schema_of({"detail": str}), "Refused")}


class _Generator(SchemaGenerator):
    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        view = super().create_view(callback, method, request)  # type: ignore[no-untyped-call]
        view.calls, view.schema = callback.calls, _Operation()
        return view


def build_schema() -> dict[str, Any]:
    generator: Any = _Generator()  # type: ignore[no-untyped-call]
    schema = dict(generator.get_schema(public=True))
    # A feature's `api` module, or package, describes its tag.
    about = {
        _tag(view): sys.modules[".".join(view.__module__.split(".")[:3])].__doc__ or ""
        for *_route, view in generator.endpoints
    }
    schema["tags"] = [{"name": tag, "description": text} for tag, text in sorted(about.items())]
    schema["info"]["description"] = _INTRODUCTION
    return schema


def _tag(view: type) -> str:
    return _feature(view).replace("_", " ")


def _feature(thing: type) -> str:
    return thing.__module__.split(".")[1]


def _fields(shapes: tuple[Shape, ...]) -> dict[str, Any]:
    return {name: field for shape in shapes for name, field in shape().get_fields().items()}


def _joined(shapes: tuple[Shape, ...], fields: dict[str, Any], suffix: str = "") -> Shape:
    name = "And".join(shape.__name__ for shape in shapes) + suffix
    return type(name, (Serializer,), fields | {"__module__": shapes[0].__module__})


def _schema_of(hint: Any) -> dict[str, Any]:
    if not isinstance(hint, Mapping):
        return dict(resolve_type_hint(hint))  # type: ignore[no-untyped-call]
    properties = {name: _schema_of(inner) for name, inner in hint.items()}
    return {"type": "object", "properties": properties, "required": list(hint)}
