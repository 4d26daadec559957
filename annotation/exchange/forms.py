import re
from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.exchange import api
from annotation.exchange.importing import (
    ImportOptions,
    starting_kind,
    tieable_names,
    untied_numbers,
)
from annotation.exchange.proposals import field_summary
from annotation.formats import FORMATS, LABEL_SUFFIXES, READABLE, TransferReport
from annotation.formats.interface import STARTS
from annotation.formats.label_names import KEEP, NO_MARKS
from annotation.formats.report import ACCEPTABLE, LEFT_OUT
from annotation.kinds.schemes import scheme_of, with_scheme
from annotation.models import Project
from annotation.models.exchange import Transfer
from annotation.titles import KIND_NAMES, PRESET_NAMES
from baobian.accounts.api import MAX_USERNAME_LENGTH
from baobian.fields import form_field
from baobian.forms import Form
from baobian.http import UserRequest
from corpus.formats import SUFFIXES
from corpus.formats.columns import NO_COLUMN
from corpus.imports.pickers import (
    ENCODING_TITLES,
    QUOTING_TITLES,
    SEPARATOR_TITLES,
    after_automatic,
)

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
_COLUMN_ROLES = {"text_field": "text", "id_column": "id", "label_column": "label"}
_LAYOUTS: dict[str, Mapping[str, Any]] = {
    "encoding": ENCODING_TITLES,
    "separator": SEPARATOR_TITLES,
    "quoting": QUOTING_TITLES,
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
        *("format", "annotator", "answers", "text_field", "label_column", "context", "ignore"),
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
    answers = form_field(
        api.LabelledTexts,
        "answers",
        label=_("Answers that count for each item"),
        help_text=_(
            "If left empty, the file decides. Further answers are stored but not counted, and an "
            "item with fewer stays open."
        ),
    )
    text_field = form_field(api.Labels, "text_field", label=_("Text column"))
    label_column = form_field(api.Labels, "label_column", label=_("Label column"))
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
    answers = context = None  # type: ignore[assignment]


class NewProjectForm(LabelsForm):
    MORE = ("name", "texts", *LabelsForm.MORE)
    field_order = ["file", "kind", "use", "name", "texts"]

    replace = None  # type: ignore[assignment]
    kind = form_field(
        api.LabelledTexts,
        "kind",
        label=_("Kind"),
        widget=forms.RadioSelect,
        choices={"": _("Detect automatically")}
        | {name: KIND_NAMES.get(name) or PRESET_NAMES[name] for name in STARTS},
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


class PreviewForm(ImportOptionsForm):
    """An import's choices, and a field for each column, loss, label name and person it found."""

    # Another of these gives other rows, names and people, which the user has not seen yet.
    _READING = (
        *("use", "format", "offsets", "pair_in_clause", "annotator"),
        *("text_field", "id_column", "label_column", "encoding", "separator", "quoting"),
        *("no_header", "answers"),
    )

    encoding = form_field(api.Labels, "encoding", label=_("Encoding"))
    separator = form_field(api.Labels, "separator", label=_("Separator"))
    quoting = form_field(api.Labels, "quoting", label=_("Quotation marks"))
    no_header = form_field(api.Labels, "no_header", label=_("The table has no header row"))
    id_column = form_field(api.Labels, "id_column", label=_("Id column"), widget=forms.Select)
    accepted = forms.MultipleChoiceField(
        label=_("Take the rows without these parts"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, request: UserRequest, transfer: Transfer, before: dict[str, Any]) -> None:
        super().__init__(request)
        self.before = ImportOptions(**before["choices"])
        self.initial, found = self.before._asdict(), transfer.found
        start = starting_kind(transfer, before["project_kind"])
        project = transfer.project or Project(kind=start.name, scheme_json=scheme_of(start))
        for name in ("replace",) if before["new_name"] else ("context", "answers"):
            del self.fields[name]
        proposal = found.get("proposal", {})
        report = TransferReport(proposal.get("report"))
        self.pickers = self._pickers(found.get("table"))
        self._offer_losses(report)
        self.offers_pairing = bool(report.counts["unjoined"] or self.before.pair_in_clause)
        apart = {each.name for each in self.pickers}
        apart |= {"pair_in_clause"} if self.offers_pairing else set()
        self.more = [self[name] for name in self.MORE if name in self.fields.keys() - apart]
        self.ticks: dict[str, str] = {}
        self.columns = [self._column(proposal, each) for each in proposal.get("columns", ())]
        self.asked: dict[str, dict[str, str]] = {"mapping": {}, "people": {}}
        names = sorted(found.get("names", ()), key=lambda found: found[1] is not None)
        for name, meaning, meanings in names:
            offered = dict.fromkeys((*start.labels, *meanings) if KEEP in meanings else meanings)
            choices = [(each, _MEANINGS.get(each) or project.title_of(each)) for each in offered]
            label = gettext("Texts with no marks") if name == NO_MARKS else name
            field = forms.ChoiceField(label=label, choices=[("", ""), *choices], initial=meaning)
            self._ask("mapping", name, field)
        if people := found.get("people"):
            self.user_names = tieable_names(request.user, transfer.project)
            self._ask_people(people, untied_numbers(transfer.project, people, self.before))

    def _pickers(self, table: dict[str, Any] | None) -> list[forms.BoundField]:
        offered: dict[str, tuple[object, Mapping[str, Any]]] = {}
        columns = table["columns"] if table else []
        names = {column["name"]: column["name"] for column in columns}
        roles = {column["role"]: column["name"] for column in columns}
        for name, role in _COLUMN_ROLES.items() if columns else ():
            none = {} if role == "text" else {NO_COLUMN: gettext("No column")}
            offered[name] = roles.get(role), names | none
        for name, titles in _LAYOUTS.items():
            # A table that could not be read has not said how it is laid out.
            if name == "encoding" or (table and table.get(name, True)):
                offered[name] = titles.get((table or {}).get(name, "")), titles
        for name, (detected, choices) in offered.items():
            if chosen := self.initial[name]:
                detected, choices = None, {chosen: chosen, **choices}
            self.fields[name].widget = forms.Select(choices=after_automatic(detected, choices))
        for name in {"id_column", *_LAYOUTS} - offered.keys():
            del self.fields[name]
        if table is None and not self.before.no_header:
            del self.fields["no_header"]
        return [self[name] for name in (*offered, "no_header") if name in self.fields]

    def _offer_losses(self, report: TransferReport) -> None:
        accepted = [code for code in self.before.ignore if code in ACCEPTABLE]
        codes = dict.fromkeys((*report.acceptable, *accepted))
        self.set_choices("accepted", ((code, gettext(LEFT_OUT[code])) for code in codes))
        keys = [key for key in self.before.ignore if key not in codes]
        self.initial.update(accepted=accepted, ignore=keys)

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

    def _ask_people(self, names: list[str], untied: Collection[str]) -> None:
        known = {name.lower() for name in self.user_names}
        for name in names:
            user = "" if name in untied else self.before.people.get(name, name)
            is_new = user and user.lower() not in known
            field = forms.CharField(
                label=name,
                max_length=MAX_USERNAME_LENGTH,
                initial=user,
                help_text=gettext("Not one of your people") if is_new else "",
                widget=forms.TextInput({"list": "user-names", "autocomplete": "off"}),
            )
            self._ask("people", name, field)

    def _ask(self, group: str, name: str, field: forms.Field) -> None:
        """One that is left empty is asked again, if the file still has it."""
        key, field.required = f"{group}{len(self.asked[group])}", False
        self.asked[group][key], self.fields[key] = name, field

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {group: [self[key] for key in keys] for group, keys in self.asked.items()}

    @property
    def reads_differently(self) -> bool:
        return not set(self.changed_data).isdisjoint(self._READING)

    @property
    def choices(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        answers = {group: dict(getattr(self.before, group)) for group in self.asked}
        for group, keys in self.asked.items():
            for key, name in keys.items():
                # A meaning that was only worked out may change once the others are known.
                if (value := given.pop(key)) and value != self.fields[key].initial:
                    answers[group][name] = value
        given["ignore"] += given.pop("accepted")
        if "no_header" in self.changed_data:  # The columns get other names.
            given |= dict.fromkeys(_COLUMN_ROLES, "")
        chosen = {given.get(name) for name in _COLUMN_ROLES}
        fields = [name for key, name in self.ticks.items() if given.pop(key) and name not in chosen]
        return given | answers | ({"fields": fields} if self.ticks else {})
