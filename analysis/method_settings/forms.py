"""The form for a method, built from its typed parameters."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.api import NewMethodSettings
from analysis.method_settings.services import MethodsByName
from analysis.methods.parameters import Parameter, parameters_of
from baobian.errors import InputError
from baobian.fields import form_field

Choices = list[tuple[int, str]]


class MethodForm(forms.Form):
    """Has fields for every method's parameters, and reads those of the chosen one."""

    seed = form_field(
        NewMethodSettings,
        "seed",
        label=_("Seed"),
        help_text=_("The same seed gives the same result."),
        initial=0,
    )

    def __init__(
        self, posted: QueryDict | None, methods: MethodsByName, lexicons: Choices, prefix: str = ""
    ) -> None:
        super().__init__(posted, prefix=prefix)
        self._parameters = {name: parameters_of(each.parameters) for name, each in methods.items()}
        self.fields["method"] = forms.ChoiceField(
            label=_("Method"),
            choices=[(name, gettext(each.title)) for name, each in methods.items()],
            initial=next(iter(methods), None),
            widget=forms.RadioSelect,
        )
        if lexicons or self.data.get(self.add_prefix("lexicons")):
            self.fields["lexicons"] = lexicons_field(lexicons)
        for method, parameters in self._parameters.items():
            for name, parameter in parameters.items():
                self.fields[f"{method}-{name}"] = _parameter_field(parameter)

    def methods(self) -> list[dict[str, Any]]:
        """Each method's radio button, with its parameters' fields."""
        rows = []
        for choice, (method, names) in zip(self["method"], self._parameters.items(), strict=True):
            fields = [self[f"{method}-{name}"] for name in names]
            is_wrong = any(field.errors for field in fields)
            rows.append({"choice": choice, "fields": fields, "is_wrong": is_wrong})
        return rows

    def clean(self) -> dict[str, Any]:
        """Return the arguments for the service. An empty field takes its default."""
        given, parameters = self.cleaned_data, {}
        for name, parameter in self._parameters.get(method := given.get("method", ""), {}).items():
            if value := given.get(f"{method}-{name}"):
                try:
                    parameters[name] = parameter.read(gettext(parameter.title), value)
                except InputError as error:
                    self.add_error(f"{method}-{name}", error.render(gettext))
        filled = {
            k: value for k, value in given.items() if "-" not in k and value not in (None, "")
        }
        return filled | {"parameters": parameters}


def lexicons_field(choices: Choices) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label=_("Lexicons"),
        help_text=_("If several lexicons have the same word, the last one is used."),
        choices=choices,
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _parameter_field(parameter: Parameter) -> forms.CharField:
    default = parameter.default
    widget: forms.Widget
    if isinstance(default, bool):
        widget = forms.Select(choices=[("True", _("Yes")), ("False", _("No"))])
    elif isinstance(default, str):
        choices = parameter.choices.items()
        widget = forms.Select(choices=[(name, gettext(title)) for name, title in choices])
    else:
        step = 1 if isinstance(default, int) else "any"
        widget = forms.NumberInput({"min": parameter.least, "max": parameter.most, "step": step})
    return forms.CharField(
        label=gettext(parameter.title), initial=str(default), required=False, widget=widget
    )
