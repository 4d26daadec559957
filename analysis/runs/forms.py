from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from analysis.runs.api import NewRun
from analysis.scoring import tracks_for
from annotation.models import Project
from annotation.titles import KIND_NAMES
from baobian.fields import form_field
from baobian.forms import Form


class RunForm(Form):
    file = form_field(
        NewRun,
        "file",
        label=_("File"),
        help_text=_("Rows as in the gold export, COAE-style lines or a TREC run; zipped or not."),
    )
    name = form_field(
        NewRun, "name", label=_("Name"), help_text=_("The file's name, if left empty.")
    )
    track = forms.ChoiceField(label=_("Score as"), widget=forms.RadioSelect)

    def __init__(self, request: HttpRequest, project: Project) -> None:
        super().__init__(request)
        tracks = tracks_for(project.scheme)
        self.set_choices("track", ((track.name, KIND_NAMES[track.name]) for track in tracks))
        self.initial = {"track": tracks[0].name}
