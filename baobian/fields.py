"""State a field's rules once: on the model if it is stored as given, or else on the serializer.

`model_field` carries the rules from a model to the API, and `form_field` from either to a page.
Services use `baobian.validation`, which loads no DRF.
"""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Model
from rest_framework import serializers
from rest_framework.fields import empty

_FORM_FIELDS: dict[type, type[forms.Field]] = {
    serializers.BooleanField: forms.BooleanField,
    serializers.CharField: forms.CharField,
    serializers.ChoiceField: forms.ChoiceField,
    serializers.DateField: forms.DateField,
    serializers.DateTimeField: forms.DateTimeField,
    serializers.DecimalField: forms.FloatField,
    serializers.FileField: forms.FileField,
    serializers.FloatField: forms.FloatField,
    serializers.IntegerField: forms.IntegerField,
}
# DRF's name for each rule, and Django's.
_RULES = {
    "max_length": "max_length",
    "min_length": "min_length",
    "max_value": "max_value",
    "min_value": "min_value",
    "trim_whitespace": "strip",
    "allow_empty_file": "allow_empty_file",
    "choices": "choices",
}


def model_field(model: type[Model], name: str, /, **options: Any) -> serializers.Field:
    """A serializer field with the model field's rules. Giving `required` drops its default."""
    stored: Any = model._meta.get_field(name)
    field_class, rules = serializers.ModelSerializer().build_standard_field(name, stored)
    if stored.has_default() and "required" not in options:
        rules["default"] = stored.get_default()
    return field_class(**rules | options)


def form_field(
    source: type[serializers.Serializer] | type[Model],
    name: str,
    /,
    *,
    titles: Mapping[Any, Any] | None = None,
    **options: Any,
) -> forms.Field:
    """A form field with the rules of a serializer's or a model's field, and its default filled in.

    `titles` names each choice. `options` go to the form field, and override the rules.
    """
    field: Any = model_field(source, name) if issubclass(source, Model) else source().fields[name]
    rules = {ours: getattr(field, drfs) for drfs, ours in _RULES.items() if hasattr(field, drfs)}
    rules["required"] = _needs_value(field)
    if titles:
        rules["choices"] = {value: titles[value] for value in field.choices}
    if field.default is not empty:
        rules["initial"] = field.default
    form_class = next(_FORM_FIELDS[each] for each in type(field).__mro__ if each in _FORM_FIELDS)
    return form_class(**rules | options)


def _needs_value(field: serializers.Field) -> bool:
    """A page shows the default, so an input that has one may not be left empty."""
    if isinstance(field, serializers.BooleanField) or getattr(field, "allow_blank", False):
        return False
    return not field.allow_null and (field.required or field.default not in (empty, None, ""))
