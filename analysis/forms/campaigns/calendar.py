"""Forms for a campaign and its dates. The caller has activated the campaign's time zone."""

from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from analysis.models.campaigns import Campaign, Phase
from analysis.services.campaigns import lifecycle, phases, publishing
from baobian.forms import Form, KeepsOthersChanges


def moment_field(label: Any, **options: Any) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(label=label, widget=widget, **options)


def _markdown_field(label: Any, help_text: Any, rows: int) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        max_length=lifecycle.LONGEST_TEXT,
        widget=forms.Textarea({"rows": rows}),
        required=False,
    )


class EditForm(KeepsOthersChanges, Form):
    def changes(self) -> dict[str, Any]:
        """The service is given only these, so it leaves the rest as it finds it under its lock."""
        return {name: self.cleaned_data[name] for name in self.changed_data}


class DescriptionForm(Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    description = _markdown_field(_("Description"), _("For the public page, in Markdown."), 4)


class SettingsForm(EditForm, DescriptionForm):
    terms = _markdown_field(
        _("Data terms"), _("A team accepts them before it gets data, and again if they change."), 4
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"), help_text=_("Deadlines are shown in it, and its midnight ends a day.")
    )
    takes_teams = forms.BooleanField(label=_("New teams may register"), required=False)

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        super().__init__(request)
        self.offer("time_zone", ((name, name) for name in lifecycle.time_zones()))
        self.initial = model_to_dict(campaign, list(self.fields))


class AnnouncementForm(Form):
    text = forms.CharField(
        label=_("New announcement"),
        max_length=lifecycle.LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3}),
    )


class CorrectionForm(Form):
    reason = forms.CharField(
        label=_("What was wrong"),
        help_text=_("Everyone can read this beside the results."),
        max_length=publishing.LONGEST_REASON,
        widget=forms.Textarea({"rows": 3}),
    )


class PhaseForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    opens_at = moment_field(_("Opens"))
    closes_at = moment_field(_("Deadline"))
    daily_quota = forms.IntegerField(
        label=_("Runs a day"), min_value=1, max_value=phases.LARGEST_QUOTA
    )
    total_quota = forms.IntegerField(
        label=_("Runs in all"),
        help_text=_("For each team in each track. Refused runs do not count."),
        min_value=1,
        max_value=phases.LARGEST_QUOTA,
    )
    official_runs = forms.IntegerField(
        label=_("Official runs"),
        help_text=_("How many of a team's runs are pooled and ranked."),
        min_value=1,
        max_value=phases.MOST_OFFICIAL,
    )
    is_development = forms.BooleanField(
        label=_("Development phase"),
        help_text=_("Runs are scored at once, on the dev split of each track's training data."),
        required=False,
    )
    has_live_board = forms.BooleanField(
        label=_("Show a development phase's leaderboard to everyone"), required=False
    )

    def __init__(self, request: HttpRequest, phase: Phase) -> None:
        super().__init__(request)
        self.initial = model_to_dict(phase, list(self.fields))


class ExtensionForm(Form):
    team = forms.TypedChoiceField(label=_("Team"), coerce=int)
    phase = forms.TypedChoiceField(label=_("Phase"), coerce=int)
    closes_at = moment_field(
        _("Deadline"), help_text=_("Leave it empty to take an extension back."), required=False
    )

    def __init__(self, request: HttpRequest, campaign: Campaign) -> None:
        super().__init__(request)
        self.offer("team", campaign.teams.order_by("name").values_list("pk", "name"))
        self.offer("phase", campaign.phases.reverse().values_list("pk", "name"))
        self.initial["phase"] = phases.last_test_phase(campaign).pk
