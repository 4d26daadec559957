from django import forms
from django.utils.translation import gettext_lazy as _

from baobian.forms import Form
from corpus.documents.forms import STRATUM_NAMES
from corpus.subsets.sampling import MOST_DRAWN
from corpus.subsets.services import LARGEST_SEED


class SampleForm(Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    size = forms.IntegerField(
        label=_("Documents to draw"), min_value=1, max_value=MOST_DRAWN, initial=2000
    )
    by = forms.ChoiceField(
        label=_("Draw that many from"),
        choices=STRATUM_NAMES,
        initial="domain",
        required=False,
        widget=forms.RadioSelect,
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        help_text=_("The same seed draws the same documents."),
        min_value=0,
        max_value=LARGEST_SEED,
        initial=1,
    )
