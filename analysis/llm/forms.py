from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.llm.api import Limits, LlmSettings, NewTrial
from baobian.fields import form_field
from baobian.forms import KeepsOthersChanges


class LlmForm(KeepsOthersChanges, forms.Form):
    instructions = form_field(
        LlmSettings,
        "instructions",
        label=_("Further instructions"),
        help_text=_("The model reads them after the guideline. Annotators do not see them."),
        widget=forms.Textarea({"rows": 3}),
    )
    examples = form_field(LlmSettings, "examples", label=_("Examples for each item"), required=True)
    reply_tokens = form_field(
        LlmSettings, "reply_tokens", label=_("Tokens for each reply"), required=True
    )
    calls_at_once = form_field(Limits, "calls_at_once", label=_("Calls at once"), required=True)
    token_budget = form_field(Limits, "token_budget", label=_("Token budget"), required=True)
    renew = form_field(
        LlmSettings,
        "renew",
        label=_("Save a new version even if the prompt is the same"),
        help_text=_(
            "Each item is asked once for each version. Use this to ask again with new gold."
        ),
    )


class LimitsForm(forms.Form):
    calls_at_once = form_field(Limits, "calls_at_once", label=_("Calls at once"))
    token_budget = form_field(Limits, "token_budget", label=_("Token budget"))


class TrialForm(forms.Form):
    version = form_field(NewTrial, "version")
