import re
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.exchange import api
from annotation.exchange.importing import starting_kind
from annotation.exchange.proposals import field_summary
from annotation.formats import FORMATS, LABEL_SUFFIXES, READABLE
from annotation.formats.interface import STARTS
from annotation.formats.label_names import KEEP, NO_MARKS
from annotation.kinds.schemes import scheme_of, with_scheme
from annotation.models import Project
from annotation.models.exchange import Transfer
from annotation.titles import KIND_NAMES, PRESET_NAMES
from baobian.accounts.api import MAX_USERNAME_LENGTH
from baobian.fields import form_field
from baobian.forms import Form
from corpus.formats import SUFFIXES

_USES = {
    "gold": _("Gold"),
    "judgments": _("People's answers"),
    "suggestions": _("Suggestions"),
    "stated": _("Answers and gold, as the file says"),
}
_OFFSETS = {"": _("Ask if needed"), "utf16": _("UTF-16 units"), "codepoints": _("Code points")}
_MEANINGS = {
    "target": _("Target"),
    "phrase": _("Phrase or word"),
    "neutral": _("Neutral"),
    "target-positive": _("Target, positive"),
    "target-negative": _("Target, negative"),
    "target-neutral": _("Target, neutral"),
    "keep": _("A label of this name"),
    "ignore": _("Ignore"),
}


class _NamesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=2000, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        names = (name.strip() for name in re.split("[,，、]", super().clean(value)))
        return [name for name in names if name]


class ImportOptionsForm(Form):
    MORE: tuple[str, ...] = (
        *("format", "annotator", "text_field", "label_column", "context", "ignore"),
        *("offsets", "pair_in_clause", "replace"),
    )

    use = form_field(
        api.Labels,
        "use",
        label=_("Import the labels as"),
        help_text=_(
            "Gold settles its items at once. People's answers are compared as usual, and anyone "
            "unknown here gets an inactive account. Choose the last for a whole-project export."
        ),
        widget=forms.RadioSelect,
        titles=_USES,
    )
    format = forms.ChoiceField(
        label=_("Format"),
        choices=lambda: [
            ("", gettext("Detect automatically")),
            *((name, gettext(FORMATS[name].title)) for name in READABLE),
        ],
        required=False,
    )
    annotator = form_field(
        api.Labels,
        "annotator",
        label=_("Annotator"),
        help_text=_("Whose answers these are, if the file does not say."),
    )
    text_field = form_field(api.Labels, "text_field", label=_("Column or key of the text"))
    label_column = form_field(api.Labels, "label_column", label=_("Column or key of the label"))
    context = _NamesField(
        label=_("Columns to show with each item"),
        help_text=_("Such as the topic of a stance. Separate names with commas."),
    )
    ignore = _NamesField(
        label=_("Keys to ignore"),
        help_text=_(
            "A row that loses part of its answer does not become gold, unless you name that part "
            "here. Separate names with commas."
        ),
    )
    offsets = form_field(api.Labels, "offsets", label=_("doccano's offsets"), choices=_OFFSETS)
    pair_in_clause = form_field(
        api.Labels,
        "pair_in_clause",
        label=_("Pair within the clause"),
        help_text=_("For files that mark targets and phrases, but have no arrows between them."),
    )
    replace = form_field(api.Labels, "replace", label=_("Replace gold that differs"))


class LabelsForm(ImportOptionsForm):
    field_order = ["file", "kind", "use"]

    file = forms.FileField(
        label=_("Labelled file"),
        help_text=_(
            "JSONL, CSV or Excel rows, or a file of Label Studio, doccano, brat (zipped), ASTE, "
            "SemEval-2022, COAE or NLPCC."
        ),
        widget=forms.FileInput({"accept": ",".join(LABEL_SUFFIXES)}),
    )


class ProjectLabelsForm(LabelsForm):
    context = None  # type: ignore[assignment]


class NewProjectForm(LabelsForm):
    MORE = ("name", "texts", *LabelsForm.MORE)
    field_order = ["file", "kind", "use", "name", "texts"]

    replace = None  # type: ignore[assignment]
    kind = form_field(
        api.LabelledTexts,
        "kind",
        label=_("Kind"),
        initial="triple",
        widget=forms.RadioSelect,
        choices={name: KIND_NAMES.get(name) or PRESET_NAMES[name] for name in STARTS},
    )
    name = form_field(
        api.LabelledTexts, "name", label=_("Name"), help_text=_("The file's name, if left empty.")
    )
    texts = forms.FileField(
        label=_("File of texts"),
        help_text=_("Only for an answer file that has ids but no texts."),
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        required=False,
    )


class RetryForm(ImportOptionsForm):
    """An import's choices, and a field for each key, label name and person that it found."""

    def __init__(self, request: HttpRequest, transfer: Transfer, before: dict[str, Any]) -> None:
        super().__init__(request)
        self.initial = self.before = before["choices"]
        start = starting_kind(transfer, before["project_kind"])
        project = transfer.project or Project(kind=start.name, scheme_json=scheme_of(start))
        del self.fields["replace" if before["new_name"] else "context"]
        self.ticks: dict[str, str] = {}
        proposal = transfer.found.get("proposal", {})
        self.columns = [self._column(proposal, each) for each in proposal.get("columns", ())]
        self.asked: dict[str, dict[str, str]] = {"mapping": {}, "people": {}}
        names = sorted(transfer.found.get("names", ()), key=lambda found: found[1] is not None)
        for name, meaning, meanings in names:
            offered = dict.fromkeys((*start.labels, *meanings) if KEEP in meanings else meanings)
            choices = [(each, _MEANINGS.get(each) or project.title_of(each)) for each in offered]
            label = gettext("Texts with no marks") if name == NO_MARKS else name
            field = forms.ChoiceField(label=label, choices=[("", ""), *choices], initial=meaning)
            self._ask("mapping", name, field)
        for name in transfer.found.get("people", ()):
            renamed = self.before["people"].get(name, name)
            self._ask(
                "people",
                name,
                forms.CharField(label=name, max_length=MAX_USERNAME_LENGTH, initial=renamed),
            )

    def _column(
        self, proposal: dict[str, Any], column: dict[str, Any]
    ) -> tuple[str, forms.BoundField | None, str]:
        """Its name, its box if it can be a field, and what it holds."""
        name, key = column["name"], f"field{len(self.ticks)}"
        if not column["field"]:
            return name, None, column["example"]
        self.ticks[key] = name
        self.fields[key] = forms.BooleanField(required=False, initial=name in proposal["fields"])
        [field] = with_scheme(proposal["kind"], {"fields": [column["field"]]}).fields
        return name, self[key], field_summary(field)

    def _ask(self, group: str, name: str, field: forms.Field) -> None:
        key = f"{group}{len(self.asked[group])}"
        self.asked[group][key], self.fields[key] = name, field

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {group: [self[key] for key in keys] for group, keys in self.asked.items()}

    @property
    def choices(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        answers = {group: dict(self.before[group]) for group in self.asked}
        for group, keys in self.asked.items():
            for key, name in keys.items():
                # A meaning that was only worked out may change once the others are known.
                if (value := given.pop(key)) != self.fields[key].initial:
                    answers[group][name] = value
        fields = [name for key, name in self.ticks.items() if given.pop(key)]
        return given | answers | ({"fields": fields} if self.ticks else {})
