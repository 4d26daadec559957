from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.forms.projects import WorkflowForm
from annotation.models import Project
from annotation.services import settings
from baobian.forms import KeepsOthersChanges
from baobian.http import UserRequest


class SettingsForm(KeepsOthersChanges, WorkflowForm):
    check_every = forms.IntegerField(
        label=_("One hidden check item in every"),
        help_text=_("Choose the check items on the Items page. 0 switches checks off."),
        min_value=0,
        max_value=settings.RAREST_CHECK,
    )
    allow_neutral = forms.BooleanField(label=_("Allow neutral marks"), required=False)
    new_reason = forms.CharField(
        label=_("Add a reason"), max_length=settings.LONGEST_TITLE, required=False
    )

    def __init__(self, request: UserRequest, project: Project) -> None:
        super().__init__(request)
        self.project, usual = project, Project(kind=project.kind)
        if not project.scheme.marks_field:
            del self.fields["allow_neutral"]
        self.initial = {name: getattr(project, name, "") for name in self.fields}
        # Added reasons are users' text, so fields go by number. Reasons are only ever appended.
        self.names = [*project.scheme.labels, *project.reasons]
        for number, name in enumerate(self.names):
            self.fields[f"title_{number}"] = forms.CharField(
                label=usual.title_of(name),
                initial=project.titles.get(name),
                max_length=settings.LONGEST_TITLE,
                required=False,
                widget=forms.TextInput({"placeholder": usual.title_of(name)}),
            )
        for label in project.scheme.labels:
            self.fields[f"offer_{label}"] = forms.BooleanField(
                initial=label in project.labels,
                disabled=label in project.scheme.fixed_labels,
                required=False,
            )

    def label_rows(self) -> list[tuple[Any, Any]]:
        labels = enumerate(self.project.scheme.labels)
        return [(self[f"offer_{label}"], self[f"title_{number}"]) for number, label in labels]

    def reason_rows(self) -> list[Any]:
        numbers = range(len(self.project.scheme.labels), len(self.names))
        return [self[f"title_{number}"] for number in numbers]

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        titles = {name: values.pop(f"title_{number}") for number, name in enumerate(self.names)}
        labels = [label for label in self.project.scheme.labels if values.pop(f"offer_{label}")]
        reasons = [reason] if (reason := values.pop("new_reason")) else []
        return values | {"labels": labels, "titles": titles, "reasons": reasons}
