"""Refuse the query and body parameters that a call does not declare."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, cast

from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Field, ListField, ListSerializer, Serializer

# The names that an object may have, each with those of its value. None allows any.
Known = Mapping[str, "Known"] | None

_MAX_NAME_LENGTH = 100


class OpenSerializer(Serializer):
    """Its keys depend on the data, such as a project's scheme, so a service checks them."""


def names_in(shapes: Iterable[type[Serializer]]) -> Known:
    found = [_names_of(shape()) for shape in shapes]
    if None in found:
        return None
    return {name: inner for names in found for name, inner in (names or {}).items()}


def refuse_unknown(given: Any, known: Known, path: str = "") -> None:
    if known is None:
        return
    if isinstance(given, list):
        for each in given:
            refuse_unknown(each, known, path)
    elif isinstance(given, Mapping):
        for key, value in given.items():
            # A form writes a nested name as `settings.seed` or `words[0]word`.
            name, *rest = re.split(r"\[\d+\]\.?|\.", key, maxsplit=1) if key not in known else [key]
            if name in known and (not rest or hasattr(given, "getlist")):
                inner = {rest[0]: value} if any(rest) else value
                refuse_unknown(inner, known[name], f"{path}{name}.")
            elif path or key != "csrfmiddlewaretoken":
                raise ValidationError({path + key[:_MAX_NAME_LENGTH]: [_refusal(known)]})


def _names_of(field: Field) -> Known:
    if isinstance(field, OpenSerializer):
        return None
    if isinstance(field, Serializer):
        return {name: _names_of(inner) for name, inner in field.fields.items()}
    is_list = isinstance(field, ListField | ListSerializer)
    return _names_of(cast(Any, field).child) if is_list else None


def _refusal(known: Mapping[str, Known]) -> str:
    if not known:
        return _("This call takes no such parameter.")
    return _("This call takes no such parameter. It takes: %(names)s.") % {
        "names": ", ".join(known)
    }
