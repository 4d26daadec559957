from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.families import Family
from analysis.method_settings.forms import Choices, MethodForm
from analysis.models.studies import Study
from analysis.samples import DEFAULT_TEXTS
from analysis.studies import api, services
from annotation.projects.filling import WORD_DEPTH
from annotation.projects.forms import ProjectForm
from annotation.titles import KIND_NAMES
from baobian.fields import form_field
from baobian.forms import Form
from baobian.http import UserRequest


class StudyForm(MethodForm):
    """A page has one for each family, and posts only one of them."""

    unit = form_field(api.NewStudy, "unit", label=_("Texts to study"), widget=forms.RadioSelect)
    size = form_field(
        api.NewStudy,
        "size",
        label=_("Maximum number of texts"),
        help_text=_("If there are more, a random sample is drawn using the seed."),
        initial=DEFAULT_TEXTS,
    )

    def __init__(
        self, request: UserRequest, family: Family, lexicons: Choices, subsets: Choices
    ) -> None:
        posted = request.POST if request.POST.get("family") == family.name else None
        super().__init__(posted, family.surveys, lexicons, prefix=family.name)
        self.family, self.initial = family, {"unit": family.unit}
        if subsets or self.data.get(self.add_prefix("subset")):
            self.fields["subset"] = forms.TypedChoiceField(
                label=_("Subset"),
                choices=[("", _("The whole corpus")), *subsets],
                coerce=int,
                required=False,
            )


class InducedLexiconForm(Form):
    name = form_field(api.InducedLexicon, "name", label=_("Name"))
    least_confidence = form_field(
        api.InducedLexicon, "least_confidence", label=_("Minimum confidence"), initial=0
    )
    domain = form_field(
        api.InducedLexicon,
        "domain",
        label=_("Domain"),
        help_text=_(
            "If left empty, all domains are used, without the words whose polarity differs "
            "between them."
        ),
    )

    def __init__(self, request: UserRequest, study: Study) -> None:
        super().__init__(request)
        if "domain" not in study.columns:
            del self.fields["domain"]


class StudyProjectForm(ProjectForm):
    """The new-project form, without the fields that the study decides."""

    words = form_field(
        api.StudyProject,
        "words",
        label=_("Words to check"),
        help_text=_("The most frequent words are chosen."),
        initial=services.DEFAULT_WORDS,
        required=True,
    )
    depth = form_field(
        api.StudyProject,
        "depth",
        label=_("Sentences for each word"),
        initial=WORD_DEPTH,
        required=True,
    )

    def __init__(self, request: UserRequest, study: Study) -> None:
        super().__init__(request)
        name = study.job.subject
        if study.family == "induce":
            own = ["words", "depth"]
            name = gettext("Words of %(corpus)s") % {"corpus": name}
        else:
            own = ["kind"]
            self.set_choices(
                "kind", (k for k in KIND_NAMES.items() if k[0] in services.SENTENCE_KINDS)
            )
        kept = ("name", *own, "annotators", "arbiters", "calibration")
        self.fields = {field: self.fields[field] for field in kept}
        self.initial = {"name": name[:200]}
