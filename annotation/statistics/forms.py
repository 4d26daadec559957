from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.projects.api import NewMember
from annotation.statistics.api import Period
from baobian.fields import form_field
from baobian.forms import Form

_DATE = forms.DateInput({"type": "date"})


class MemberForm(Form):
    username = form_field(
        NewMember,
        "username",
        label=_("User name"),
        widget=forms.TextInput({"list": "accounts", "autocomplete": "off"}),
    )
    role = form_field(NewMember, "role", label=_("Role"), required=True)


class PeriodForm(forms.Form):
    since = form_field(Period, "since", label=_("First day"), widget=_DATE)
    until = form_field(Period, "until", label=_("Last day"), widget=_DATE)
