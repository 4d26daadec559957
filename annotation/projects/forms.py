from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of
from annotation.models import Member, Project
from annotation.models.projects import MAX_ANSWERS, WHO_ANSWERS
from annotation.projects import api, settings
from annotation.projects.answerers import fixed_settings
from annotation.projects.filling import with_files_read
from annotation.projects.scheme_changes import has_stored_answers
from annotation.schemes.examples import EXAMPLES, preset_card
from annotation.schemes.forms import SchemeField, builder_config, columns_by_corpus
from annotation.titles import PRESET_NAMES
from baobian.errors import InputError, gettext_noop
from baobian.fields import form_field
from baobian.forms import Form, KeepsOthersChanges
from baobian.http import UserRequest
from baobian.models import User
from baobian.stamps import stamp
from corpus.access import corpora_of
from corpus.models import Subset

COPY = "copy"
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


class PercentField(forms.FloatField):
    """Shows a share as a percentage."""

    def __init__(self, name: str, **options: Any) -> None:
        share: Any = form_field(Project, name)
        limits = {"min_value": 100 * share.min_value, "max_value": 100 * share.max_value}
        super().__init__(initial=share.initial, required=False, **limits, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:.15g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return percent and float(f"{percent / 100:.15g}")


def _answer_choices() -> list[tuple[int, Any]]:
    more = _("%(count)s people, and the majority decides: %(count)s answers an item")
    return [
        (1, _("One person, and two on the overlap: little over 1 answer an item")),
        (2, _("Two people, and a third if they differ: 2 to 3 answers an item")),
        *((count, more % {"count": count}) for count in range(3, MAX_ANSWERS + 1)),
    ]


class WorkflowForm(Form):
    name = form_field(Project, "name", label=_("Name"))
    answers = forms.TypedChoiceField(
        label=_("Who answers each item"),
        help_text=_("A model can take the place of one person, but never settles an item alone."),
        choices=_answer_choices,
        coerce=int,
        empty_value=None,
        initial=form_field(Project, "answers").initial,
        required=False,
    )
    overlap = PercentField(
        "overlap",
        label=_("Overlap, in percent"),
        help_text=_(
            "These random items get a second answer, which measures agreement. 20 percent costs "
            "at least 1.2 answers an item. Nobody checks the other items."
        ),
    )
    audit_share = PercentField(
        "audit_share",
        label=_("Audit of a model, in percent"),
        help_text=_(
            "If a model takes a seat, these random items still go to people alone. They show what "
            "the model costs in quality."
        ),
    )
    unaided_share = PercentField(
        "unaided_share",
        label=_("Items without a suggestion, in percent"),
        help_text=_("These random items show how well people agree without help."),
    )
    arbitration = form_field(
        Project,
        "arbitration",
        label=_("When answers differ"),
        titles={
            "vote": _("Votes decide. If two answers differ, a third person answers blind"),
            "review": Project.Arbitration.REVIEW.label,
        },
        widget=forms.RadioSelect,
    )
    suggest_to = form_field(
        Project,
        "suggest_to",
        label=_("Show suggestions to"),
        help_text=_("People who see the same suggestion agree more than they otherwise would."),
        titles=dict(Project.SuggestTo.choices) | {"both": _("Everyone but a third person")},
        widget=forms.RadioSelect,
    )
    lease_minutes = form_field(
        Project,
        "lease_minutes",
        label=_("Minutes before an absent person's items go to others"),
    )

    def clean(self) -> dict[str, Any]:
        """A setting that is fixed or left empty stays as it is."""
        optional = (*WHO_ANSWERS, "unaided_share")
        values = self.cleaned_data.items()
        return {name: value for name, value in values if value is not None or name not in optional}


class MembersForm(Form):
    annotators = forms.MultipleChoiceField(
        label=_("Annotators"),
        help_text=_("They never see each other's answers."),
        widget=forms.CheckboxSelectMultiple,
    )
    arbiters = forms.MultipleChoiceField(
        label=_("Arbiters"),
        help_text=_(
            "Optional. Without an arbiter, another annotator gives any third answer, and "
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
        """Leaves out models' accounts, or choosing everyone would take them for people."""
        active = people.filter(is_active=True).exclude(memberships__role=Member.Role.MODEL)
        active = active.order_by("username")
        self.set_choices("annotators", names := [(each.username, each.title) for each in active])
        self.set_choices("arbiters", names)
        return len(names)


class ProjectForm(MembersForm, PairsForm, WorkflowForm):
    corpus = forms.ChoiceField(label=_("Corpus"))
    kind = forms.ChoiceField(label=_("What to label"), initial="triple", widget=forms.RadioSelect)
    copy_from = forms.TypedChoiceField(label=_("The project to copy"), coerce=int, required=False)
    scheme = SchemeField()
    share_duplicates = form_field(
        Project, "share_duplicates", label=_("Label identical sentences once")
    )
    allow_neutral = form_field(Project, "allow_neutral", label=_("Allow neutral marks"))

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        self.sources = sources_of(request.user)
        self.set_choices("corpus", self.sources.items())
        own = access.projects_of(request.user).defer("scheme_json").order_by("-pk")
        self.originals = {each.pk: each for each in own if access.organizes(request.user, each)}
        self.set_choices("copy_from", self.originals.items())
        copy = [(COPY, _("Copy from a project"))] if self.originals else []
        self.set_choices("kind", [*((name, PRESET_NAMES[name]) for name in EXAMPLES), *copy])
        self.is_alone = self.set_people(User.objects.all()) < 2
        subset = f":{request.GET.get('subset')}"
        chosen = (source for source in self.sources if source.endswith(subset))
        self.initial = {"corpus": next(chosen, request.GET.get("corpus"))}

    def cards(self) -> list[tuple[Any, dict[str, Any] | None]]:
        return [
            (choice, None if (name := choice.data["value"]) == COPY else preset_card(name))
            for choice in self["kind"]
        ]

    def builder(self) -> dict[str, Any]:
        return builder_config(
            columns=columns_by_corpus(int(each) for each in self.sources if each.isdecimal()),
            originals={pk: each.kind for pk, each in self.originals.items()},
        )

    def values(self) -> dict[str, Any]:
        """The builder gives the whole scheme, so what it lacks is removed from the preset's."""
        name, original = self.cleaned_data["kind"], self.cleaned_data["copy_from"]
        if name == COPY and not original:
            raise InputError(gettext_noop("Choose the project to copy."))
        start = self.originals[original].scheme if name == COPY else PRESETS[name].kind
        values = self.values_for(start.name)
        values["kind"] = start.name
        values |= {} if name == COPY else {"preset": name, "copy_from": None}
        if values["scheme"] is not None:
            values["scheme"] = dict.fromkeys(scheme_of(start)) | values["scheme"]
        elif not values["allow_neutral"]:
            del values["allow_neutral"]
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
    scheme = SchemeField()
    new_reason = forms.CharField(
        label=_("Add a reason"), max_length=settings.MAX_TITLE_LENGTH, required=False
    )

    def __init__(self, request: UserRequest, project: Project) -> None:
        super().__init__(request)
        self.project = project
        default = Project(kind=project.kind, scheme_json=project.scheme_json)
        if not project.scheme.marks_field:
            del self.fields["allow_neutral"]
        self.initial = {name: getattr(project, name, "") for name in self.fields}
        self.initial["scheme"] = project.scheme_json
        # Only the widget is disabled, so that a change from a stale page is refused, not ignored.
        for name in fixed_settings(project):
            self.fields[name].widget.attrs["disabled"] = True
            self.fields[name].help_text = _("This is fixed, because answers depend on it.")
            if self.is_bound and name not in self.data:
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[name] = self.fields[name].prepare_value(self.initial[name])
        for name in (*project.scheme.labels, *project.reasons):
            self.fields[title_field(name)] = forms.CharField(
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
        labels = self.project.scheme.labels
        return [(self[f"offer_{label}"], self[title_field(label)]) for label in labels]

    def reason_rows(self) -> list[Any]:
        return [self[title_field(reason)] for reason in self.project.reasons]

    @cached_property
    def is_kept(self) -> bool:
        return has_stored_answers(self.project)

    def builder(self) -> dict[str, Any]:
        project = self.project
        return builder_config(
            kind=project.kind,
            stored=project.scheme_json,
            isKept=self.is_kept,
            project=project.pk,
            corpus=project.corpus_id,
        )

    def values(self) -> dict[str, Any]:
        """The rows of labels and reasons are the old scheme's, and the new one may lack some."""
        project, values = self.project, dict(self.cleaned_data)
        scheme = project.scheme_json if values["scheme"] is None else values["scheme"]
        new = Project(kind=project.kind, scheme_json=scheme, added_reasons=project.added_reasons)
        old_labels, kind = project.scheme.labels, new.scheme
        typed = {name: values.pop(title_field(name)) for name in (*old_labels, *project.reasons)}
        titles = {
            name: title
            for name, title in typed.items()
            if title != project.titles.get(name, "") and name in (*kind.labels, *new.reasons)
        }
        hidden = [label for label in old_labels if not values.pop(f"offer_{label}")]
        reason = values.pop("new_reason")
        return values | {
            "labels": [
                each for each in kind.labels if each in kind.fixed_labels or each not in hidden
            ],
            "titles": titles,
            "reasons": [reason] if reason else [],
            "seen_scheme": stamp(project.scheme_json),
        }


def title_field(name: str) -> str:
    """Names are users' text, and a label's place in the list may change while a page is open."""
    return f"title_{stamp(name)}"
