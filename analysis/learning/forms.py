from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.learning.api import NewLabelling
from analysis.method_settings.forms import Choices, lexicons_field
from baobian.fields import form_field
from baobian.forms import KeepsOthersChanges


class LearningForm(KeepsOthersChanges, forms.Form):
    threshold = forms.FloatField(
        label=_("Minimum confidence"),
        help_text=_(
            "The probability that the whole answer is correct. Suggestions below it are not shown."
        ),
        min_value=0,
        max_value=1,
        localize=False,
    )
    active_ordering = forms.BooleanField(
        label=_("Assign the most informative items first"),
        help_text=_(
            "The gold is then not a random sample. The data card of every later release says so."
        ),
        required=False,
    )

    def __init__(self, lexicons: Choices, **options: Any) -> None:
        super().__init__(**options)
        if lexicons:
            self.fields["lexicons"] = lexicons_field(lexicons)

    def changes(self) -> dict[str, Any]:
        """Checkboxes cannot give the order of the lexicons, so only changed fields are sent."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class LabellingForm(forms.Form):
    corpus = form_field(NewLabelling, "corpus")
    method = form_field(NewLabelling, "method")
