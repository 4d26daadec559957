from collections.abc import Iterable
from contextlib import suppress
from typing import Any, cast

from django import forms
from django.core.files import File
from django.forms.renderers import TemplatesSetting
from django.forms.widgets import DateTimeBaseInput
from django.http import HttpRequest, QueryDict
from django.utils.choices import flatten_choices
from django.utils.http import urlencode
from django.utils.text import Truncator, normalize_newlines
from django.utils.translation import gettext as _

from baobian.stamps import stamp

_MAX_QUOTED_LENGTH = 2000


class Renderer(TemplatesSetting):
    form_template_name = "baobian/form.html"
    field_template_name = "baobian/field.html"


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[File]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class Form(forms.Form):
    """Bound to what the request posted, if it is a post."""

    def __init__(self, request: HttpRequest) -> None:
        posted = request.method == "POST"
        super().__init__(request.POST if posted else None, request.FILES if posted else None)

    def set_choices(self, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = list(choices)


class KeepsOthersChanges(forms.BaseForm):
    """For a form that edits something, whose current values are its `initial` on a POST too.

    The page carries a stamp of each value that it showed. A field that the user did not change
    takes the current value. A field that someone else has changed too is refused once.
    """

    def shown(self) -> str:
        stamps = {field.name: _stamp_of(field, _current(field)) for field in self._editable()}
        return forms.HiddenInput().render(self.add_prefix("shown"), urlencode(stamps))

    def hidden_fields(self) -> list[Any]:
        return [*super().hidden_fields(), self.shown()]

    def get_context(self) -> dict[str, Any]:
        return dict(super().get_context(), hidden_fields=self.hidden_fields())

    def full_clean(self) -> None:
        shown = self.data.get(self.add_prefix("shown"))
        conflicts = self._merge(QueryDict(shown)) if shown else []
        super().full_clean()
        for field in conflicts:
            message = _(
                "Someone changed this to “%(value)s” after you opened the page. "
                "Save again to replace it with yours."
            )
            self.add_error(field.name, message % {"value": _display_value(field)})

    def _editable(self) -> list[forms.BoundField]:
        return [
            each
            for each in self
            if not (each.field.disabled or each.field.widget.needs_multipart_form)
        ]

    def _merge(self, shown: QueryDict) -> list[forms.BoundField]:
        data, conflicts = cast(QueryDict, self.data).copy(), []
        for field in self._editable():
            posted, current = _stamp_of(field, field.data), _stamp_of(field, _current(field))
            seen = shown.get(field.name, posted)
            if current in (seen, posted):
                continue
            if posted == seen:
                data.setlist(field.html_name, _as_texts(_current(field)))
            else:
                conflicts.append(field)
        self.data = data
        return conflicts


def _current(field: forms.BoundField) -> Any:
    """The value as a page would show it: a time may be without its seconds."""
    value, widget = field.field.prepare_value(field.initial), field.field.widget
    return widget.format_value(value) if isinstance(widget, DateTimeBaseInput) else value


def _stamp_of(field: forms.BoundField, value: Any) -> str:
    with suppress(forms.ValidationError):
        value = field.field.to_python(value)
    return stamp(sorted(map(normalize_newlines, _as_texts(value))))


def _as_texts(value: Any) -> list[str]:
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each) for each in values if each not in (None, "")]


def _display_value(field: forms.BoundField) -> str:
    choices: Any = flatten_choices(getattr(field.field, "choices", []))
    titles = {str(value): str(title) for value, title in choices}
    words = ", ".join(titles.get(text, text) for text in _as_texts(_current(field)))
    return Truncator(words).chars(_MAX_QUOTED_LENGTH)
