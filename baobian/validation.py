"""Check a model's field rules in a service."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from baobian.errors import InputError, gettext_noop


def require_valid(model: type[Model], /, **values: Any) -> None:
    for name, value in values.items():
        field: Any = model._meta.get_field(name)
        if field.has_default() and value == field.get_default():
            continue  # Django would refuse a default that is an empty list as blank.
        try:
            field.clean(value, None)
        except ValidationError as error:
            message = gettext_noop("“%(field)s” is invalid: %(cause)s")
            raise InputError(message, field=name, cause=" ".join(error.messages)) from None
