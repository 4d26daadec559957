from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.releases import api
from baobian.fields import form_field
from baobian.forms import Form


class ReleaseForm(Form):
    description = form_field(
        api.NewRelease,
        "description",
        label=_("Description"),
        help_text=_("It is the first text of the data card, and cannot be changed later."),
        widget=forms.Textarea({"rows": 2}),
    )
    dev_percent = form_field(
        api.NewRelease, "dev_percent", label=_("Dev, in percent"), required=True
    )
    test_percent = form_field(
        api.NewRelease, "test_percent", label=_("Test, in percent"), required=True
    )
    seed = form_field(api.NewRelease, "seed", label=_("Seed"), required=True)
    language = form_field(
        api.NewRelease, "language", label=_("Language of the card"), required=True
    )
