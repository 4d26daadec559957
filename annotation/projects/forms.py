from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.projects import api, settings
from annotation.projects.filling import with_files_read
from annotation.titles import KIND_NAMES
from baobian.fields import form_field
from baobian.forms import Form, KeepsOthersChanges
from baobian.http import UserRequest
from baobian.models import User
from corpus.access import corpora_of
from corpus.models import Subset

KIND_HINTS = {
    "triple": _("Opinion targets, opinion phrases and their polarity"),
    "sentence": _("Whether a sentence is positive, negative, mixed or has no opinion"),
    "word": _("The positive and negative words in a sentence"),
    "retrieval": _("Whether a document is relevant to a topic, and its opinion on it"),
    "emotion": _("Which of seven emotions a sentence shows, if any"),
}
_FILES_OF = {"retrieval": ("topics_file", "pairs_file"), "word": ("words_file",)}


class PairsForm(Form):
    topics_file = forms.FileField(
        label=_("Topics"),
        help_text=_("A TREC topic file, or a table with the columns id, query and domain."),
        required=False,
    )
    pairs_file = forms.FileField(
        label=_("Documents for each topic"),
        help_text=_(
            "Optional: a topic and a document on each line. Without it, the corpus is searched."
        ),
        required=False,
    )
    words_file = forms.FileField(
        label=_("Candidate words"),
        help_text=_("Optional: a word on each line, alone or with a document's id."),
        required=False,
    )
    depth = form_field(
        api.Pairs,
        "depth",
        label=_("Documents to find for each"),
        help_text=_("If left empty, 100 for a topic and 3 for a word."),
    )

    def values_for(self, kind: str) -> dict[str, Any]:
        """Leaves out a file that was chosen for another kind, whose field is now hidden."""
        hidden = {name for other, names in _FILES_OF.items() if other != kind for name in names}
        return with_files_read(
            {name: value for name, value in self.cleaned_data.items() if name not in hidden}
        )


class WorkflowForm(Form):
    name = form_field(Project, "name", label=_("Name"))
    arbitration = form_field(
        Project,
        "arbitration",
        label=_("When two answers differ"),
        widget=forms.RadioSelect,
    )
    suggest_to = form_field(
        Project,
        "suggest_to",
        label=_("Show suggestions to"),
        help_text=_("Two people who see the same suggestion agree more than they otherwise would."),
        widget=forms.RadioSelect,
    )
    lease_minutes = form_field(
        Project,
        "lease_minutes",
        label=_("Minutes before an absent person's items go to others"),
    )


class MembersForm(Form):
    annotators = forms.MultipleChoiceField(
        label=_("Annotators"),
        help_text=_("Each item goes to two of them, who never see each other's answers."),
        widget=forms.CheckboxSelectMultiple,
    )
    arbiters = forms.MultipleChoiceField(
        label=_("Arbiters"),
        help_text=_(
            "Optional. Without an arbiter, another annotator gives the third answer, and "
            "you rule on disputes."
        ),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    calibration = form_field(
        Project,
        "calibration",
        label=_("Calibration items"),
        help_text=_(
            "Everyone labels these first, then waits for you to review them. 0 skips this."
        ),
    )

    def set_people(self, people: QuerySet[User]) -> int:
        active = people.filter(is_active=True).order_by("username")
        self.set_choices("annotators", names := [(each.username, each.title) for each in active])
        self.set_choices("arbiters", names)
        return len(names)


class ProjectForm(MembersForm, PairsForm, WorkflowForm):
    corpus = forms.ChoiceField(label=_("Corpus"))
    kind = form_field(
        Project, "kind", label=_("What to label"), initial="triple", widget=forms.RadioSelect
    )
    share_duplicates = form_field(
        Project, "share_duplicates", label=_("Label identical sentences once")
    )
    allow_neutral = form_field(Project, "allow_neutral", label=_("Allow neutral marks"))

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        self.sources = sources_of(request.user)
        self.set_choices("corpus", self.sources.items())
        self.is_alone = self.set_people(User.objects.all()) < 2
        subset = f":{request.GET.get('subset')}"
        chosen = (source for source in self.sources if source.endswith(subset))
        self.initial = {"corpus": next(chosen, request.GET.get("corpus"))}

    def kinds(self) -> list[tuple[Any, Any]]:
        return list(zip(self["kind"], map(KIND_HINTS.get, KIND_NAMES), strict=True))

    def values(self) -> dict[str, Any]:
        values = self.values_for(self.cleaned_data["kind"])
        corpus, _colon, subset = values["corpus"].partition(":")
        return values | {"corpus": int(corpus), "subset": int(subset) if subset else None}


def sources_of(user: User) -> dict[str, str]:
    """The choices of corpus, each followed by its subsets as CORPUS:SUBSET."""
    corpora = dict(corpora_of(user).filter(is_ready=True).values_list("pk", "name"))
    subsets = list(Subset.objects.filter(corpus__in=corpora).order_by("pk"))
    sources = {}
    for pk, name in corpora.items():
        sources[str(pk)] = name
        sources |= {
            f"{pk}:{each.pk}": f"{name} / {each}" for each in subsets if each.corpus_id == pk
        }
    return sources


class SettingsForm(KeepsOthersChanges, WorkflowForm):
    check_every = form_field(
        Project,
        "check_every",
        label=_("One hidden check item in every"),
        help_text=_("Choose the check items on the Items page. 0 switches checks off."),
    )
    allow_neutral = form_field(Project, "allow_neutral", label=_("Allow neutral marks"))
    new_reason = forms.CharField(
        label=_("Add a reason"), max_length=settings.MAX_TITLE_LENGTH, required=False
    )

    def __init__(self, request: UserRequest, project: Project) -> None:
        super().__init__(request)
        self.project, default = project, Project(kind=project.kind)
        if not project.scheme.marks_field:
            del self.fields["allow_neutral"]
        self.initial = {name: getattr(project, name, "") for name in self.fields}
        # Added reasons are users' text, so fields are numbered. Reasons are only ever appended.
        self.names = [*project.scheme.labels, *project.reasons]
        for number, name in enumerate(self.names):
            self.fields[f"title_{number}"] = forms.CharField(
                label=default.title_of(name),
                initial=project.titles.get(name),
                max_length=settings.MAX_TITLE_LENGTH,
                required=False,
                widget=forms.TextInput({"placeholder": default.title_of(name)}),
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
