from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analysis.lexicons.services import LONGEST_NAME
from analysis.method_settings.families import Family
from analysis.method_settings.forms import Choices, MethodForm
from analysis.models.studies import Study
from analysis.samples import MOST_TEXTS, USUAL_TEXTS
from analysis.studies import services
from annotation.projects.filling import DEEPEST, WORD_DEPTH
from annotation.projects.forms import ProjectForm
from annotation.titles import KIND_NAMES
from baobian.forms import Form
from baobian.http import UserRequest


class StudyForm(MethodForm):
    """A page has one for each family, and posts only one of them."""

    unit = forms.ChoiceField(
        label=_("Texts to study"), choices=Study.Unit, required=False, widget=forms.RadioSelect
    )
    size = forms.IntegerField(
        label=_("Most texts to take"),
        help_text=_("If there are more, a sample is drawn by the seed."),
        min_value=1,
        max_value=MOST_TEXTS,
        initial=USUAL_TEXTS,
        required=False,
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
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME, required=False)
    least_confidence = forms.FloatField(
        label=_("Least confidence"), min_value=0, max_value=1, initial=0, required=False
    )
    domain = forms.CharField(
        label=_("Domain"),
        help_text=_("If left empty, all domains together, less the words that change sides."),
        max_length=100,
        required=False,
    )

    def __init__(self, request: UserRequest, study: Study) -> None:
        super().__init__(request)
        if "domain" not in study.columns:
            del self.fields["domain"]


class StudyProjectForm(ProjectForm):
    """The new-project form, less what the study has decided."""

    words = forms.IntegerField(
        label=_("Words to check"),
        help_text=_("The most used ones are taken."),
        min_value=1,
        max_value=services.MOST_WORDS,
        initial=services.USUAL_WORDS,
    )
    depth = forms.IntegerField(
        label=_("Sentences for each word"), min_value=1, max_value=DEEPEST, initial=WORD_DEPTH
    )

    def __init__(self, request: UserRequest, study: Study) -> None:
        super().__init__(request)
        name = study.job.subject
        if study.family == "induce":
            own = ["words", "depth"]
            name = gettext("Words of %(corpus)s") % {"corpus": name}
        else:
            own = ["kind"]
            self.offer("kind", (k for k in KIND_NAMES.items() if k[0] in services.SENTENCE_KINDS))
        kept = ("name", *own, "annotators", "arbiters", "calibration")
        self.fields = {field: self.fields[field] for field in kept}
        self.initial = {"name": name[:200]}
