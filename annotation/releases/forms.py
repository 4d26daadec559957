from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from annotation.releases import services
from baobian.forms import Form


class ReleaseForm(Form):
    description = forms.CharField(
        label=_("Description"),
        help_text=_("It opens the data card, and cannot be changed later."),
        required=False,
        max_length=services.LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 2}),
    )
    dev_percent = forms.IntegerField(label=_("Dev, in percent"), min_value=0, max_value=100)
    test_percent = forms.IntegerField(label=_("Test, in percent"), min_value=0, max_value=100)
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=services.LARGEST_SEED)
    language = forms.ChoiceField(label=_("Language of the card"), choices=settings.LANGUAGES)
