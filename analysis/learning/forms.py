from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.forms import Choices, lexicons_field
from baobian.forms import KeepsOthersChanges


class LearningForm(KeepsOthersChanges, forms.Form):
    threshold = forms.FloatField(
        label=_("Least confidence"),
        help_text=_("The chance that a whole answer is right. Less sure ones are not shown."),
        min_value=0,
        max_value=1,
        localize=False,
    )
    active_ordering = forms.BooleanField(
        label=_("Hand out the most informative items first"),
        help_text=_(
            "The gold is then no random sample, and the data card of every later release says so."
        ),
        required=False,
    )

    def __init__(self, lexicons: Choices, **options: Any) -> None:
        super().__init__(**options)
        if lexicons:
            self.fields["lexicons"] = lexicons_field(lexicons)

    def changes(self) -> dict[str, Any]:
        """Ticks cannot give the lexicons' order, so those that were left alone are not sent."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class LabellingForm(forms.Form):
    corpus = forms.IntegerField(min_value=1, max_value=2**63 - 1)
