from django import forms
from django.utils.translation import gettext_lazy as _

from baobian.fields import form_field
from baobian.forms import Form
from corpus.subsets import api

STRATUM_NAMES = {"domain": _("Each domain"), "medium": _("Each medium"), "": _("The whole corpus")}


class SubsetForm(Form):
    name = form_field(api.NewSubset, "name", label=_("Name"))
    size = form_field(api.NewSubset, "size", label=_("Documents to draw"), initial=2000)
    by = form_field(
        api.NewSubset,
        "by",
        label=_("Draw that many from"),
        initial="domain",
        widget=forms.RadioSelect,
        titles=STRATUM_NAMES,
    )
    seed = form_field(
        api.NewSubset,
        "seed",
        label=_("Seed"),
        help_text=_("The same seed draws the same documents."),
    )
