"""The form for a method, built from its typed parameters."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.services import GREATEST_SEED, Offered
from analysis.methods.parameters import Parameter, parameters_of
from baobian.errors import InputError

Choices = list[tuple[int, str]]


class MethodForm(forms.Form):
    """Has fields for every method's parameters, and reads those of the chosen one."""

    seed = forms.IntegerField(
        label=_("Seed"),
        help_text=_("The same seed gives the same result."),
        min_value=0,
        max_value=GREATEST_SEED,
        initial=0,
        required=False,
    )

    def __init__(
        self, posted: QueryDict | None, offered: Offered, lexicons: Choices, prefix: str = ""
    ) -> None:
        super().__init__(posted, prefix=prefix)
        self._known = {name: parameters_of(each.parameters) for name, each in offered.items()}
        self.fields["method"] = forms.ChoiceField(
            label=_("Method"),
            choices=[(name, gettext(each.title)) for name, each in offered.items()],
            initial=next(iter(offered), None),
            widget=forms.RadioSelect,
        )
        if lexicons or self.data.get(self.add_prefix("lexicons")):
            self.fields["lexicons"] = lexicons_field(lexicons)
        for method, parameters in self._known.items():
            for name, parameter in parameters.items():
                self.fields[f"{method}-{name}"] = _field(parameter)

    def methods(self) -> list[dict[str, Any]]:
        """Each method's radio button, with its parameters' fields."""
        methods = []
        for choice, (method, names) in zip(self["method"], self._known.items(), strict=True):
            fields = [self[f"{method}-{name}"] for name in names]
            is_wrong = any(field.errors for field in fields)
            methods.append({"choice": choice, "fields": fields, "is_wrong": is_wrong})
        return methods

    def clean(self) -> dict[str, Any]:
        """Arguments for the service. What was left empty takes its default."""
        given, parameters = self.cleaned_data, {}
        for name, parameter in self._known.get(method := given.get("method", ""), {}).items():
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
        help_text=_("Of several that know a word, the last wins."),
        choices=choices,
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _field(parameter: Parameter) -> forms.CharField:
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
