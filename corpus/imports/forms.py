from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from baobian.fields import form_field
from baobian.forms import FilesField, FilesInput, Form
from baobian.jobs.services import error_of
from baobian.models import Job
from corpus.formats import SUFFIXES, options
from corpus.formats.columns import NO_COLUMN
from corpus.imports import api, filters
from corpus.imports.pickers import (
    ENCODING_TITLES,
    QUOTING_TITLES,
    SEPARATOR_TITLES,
    after_automatic,
)

SPLIT_NAMES = {
    "auto": _("At sentence ends"),
    "lines": _("One sentence a line"),
    "none": _("Not at all"),
}
DROP_REASONS = {
    filters.EMPTY: _("No text"),
    filters.SHORT: _("Too short"),
    filters.NOT_CHINESE: _("Not Chinese"),
    filters.UNREAD: _("File or sheet not read"),
    filters.REPEATED: _("Already in the corpus"),
    filters.CHANGED: _("Changed since it was imported"),
    options.DUPLICATE: _("Repeats an earlier row"),
    options.TITLE: _("Row above the header"),
    options.HEADER: _("Repeats the header"),
    options.TOTAL: _("Row of totals"),
    options.KEY: _("Key or element not read"),
    options.PAGE_TEXT: _("Other text on the page"),
    options.PAGE_PARTS: _("A page's menus and buttons"),
    options.UNREADABLE: _("Unreadable file"),
}
_UNIT_NAMES = {"line": _("Each line"), "file": _("Each file")}
_ROLES = ("text", "id", "domain", "medium")
_PICKED = (
    *("encoding", "separator", "quoting", "unit", "sheet", "no_header", "skip_bad_files"),
    *(f"{role}_column" for role in _ROLES),
)


def _picker(name: str, label: Any) -> forms.Field:
    """Its choices come from the file, so the reader checks them."""
    return form_field(api.Upload, name, label=label, widget=forms.Select)


class AddForm(Form):
    file = FilesField(
        label=_("Files"),
        help_text=_(
            "Text, CSV, Excel, JSON, saved web pages, COAE or NLPCC XML, or a zip of these."
        ),
        allow_empty_file=True,
        widget=FilesInput({"accept": ",".join(SUFFIXES)}),
    )
    encoding = form_field(api.Upload, "encoding", label=_("Encoding"), choices=ENCODING_TITLES)
    separator = form_field(api.Upload, "separator", label=_("Separator"), titles=SEPARATOR_TITLES)
    quoting = form_field(api.Upload, "quoting", label=_("Quotation marks"), titles=QUOTING_TITLES)
    skip_bad_files = form_field(
        api.Upload, "skip_bad_files", label=_("Leave out files that cannot be read")
    )
    unit = form_field(api.Upload, "unit", label=_("A document is"), titles=_UNIT_NAMES)
    sheet = _picker("sheet", _("Sheet"))
    text_column = _picker("text_column", _("Text column"))
    id_column = _picker("id_column", _("Id column"))
    domain_column = _picker("domain_column", _("Domain column"))
    medium_column = _picker("medium_column", _("Medium column"))
    no_header = form_field(api.Upload, "no_header", label=_("The table has no header row"))
    selector = form_field(api.Upload, "selector", label=_("Reviews (CSS selector)"))
    domain = form_field(api.Upload, "domain", label=_("Domain"))
    medium = form_field(
        api.Upload,
        "medium",
        label=_("Medium"),
        help_text=_(
            "Such as news, Weibo or shop. The domain and medium apply to documents that have none."
        ),
    )
    min_length = form_field(
        api.Upload,
        "min_length",
        label=_("Fewest characters in a document"),
        required=False,
        initial=None,
    )
    chinese_only = form_field(
        api.Upload, "chinese_only", label=_("Leave out documents that are not Chinese")
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.pickers: list[forms.BoundField] = []

    def repeat(self, failed: Job) -> None:
        """Show why this import stopped, and what was typed for it."""
        self.failure, parameters = error_of(failed), failed.parameters
        self.initial = parameters.get("settings", {}) | parameters["choices"]
        self.recalled = [self[name] for name in (*_PICKED, "selector") if self.initial.get(name)]

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}

    def show_detected(self, found: dict[str, Any], *, has_failed: bool = False) -> None:
        """Fill `pickers` with the options that apply to this file, showing what was detected."""
        if found["encodings"] or not found["sheets"]:
            names = ", ".join(ENCODING_TITLES.get(name, name) for name in found["encodings"])
            self._pick("encoding", names, ENCODING_TITLES)
        may_be_table = found["quoting"] or (has_failed and found["encodings"])
        if may_be_table or self.data.get("separator") or self.data.get("quoting"):
            self._pick("separator", SEPARATOR_TITLES.get(found["separator"]), SEPARATOR_TITLES)
            self._pick("quoting", QUOTING_TITLES.get(found["quoting"]), QUOTING_TITLES)
        if found["unit"]:
            self._pick("unit", _UNIT_NAMES[found["unit"]], _UNIT_NAMES)
        if len(found["sheets"]) > 1 or self.data.get("sheet"):
            self._pick("sheet", gettext("all with text"), {name: name for name in found["sheets"]})
        columns = {column["name"]: column["name"] for column in found["columns"]}
        chosen = {column["role"]: column["name"] for column in found["columns"]}
        for role in _ROLES if columns else ["id"] if found["documents"] else []:
            none = {} if role == "text" else {NO_COLUMN: gettext("No column")}
            self._pick(f"{role}_column", chosen.get(role), columns | none)
        if columns:
            self.pickers.append(self["no_header"])
        if found["files"] > 1 or self.data.get("skip_bad_files"):
            self.pickers.append(self["skip_bad_files"])
        self._pick_chosen()

    def _pick_chosen(self) -> None:
        """A choice that is not shown would be lost, and the import differ from its preview."""
        for name in (name for name in _PICKED if self.data.get(name)):
            if self[name] in self.pickers:
                continue
            if isinstance(self.fields[name].widget, forms.Select):
                self._pick(name, None, dict(getattr(self.fields[name], "choices", ())))
            else:
                self.pickers.append(self[name])

    def _pick(self, name: str, automatic: object, choices: dict[str, Any]) -> None:
        if chosen := self.data.get(name):
            automatic, choices = None, choices | {chosen: choices.get(chosen, chosen)}
        choices = {value: title for value, title in choices.items() if value}
        self.fields[name].widget.choices = after_automatic(automatic, choices)
        self.pickers.append(self[name])


class ImportForm(AddForm):
    name = form_field(
        api.NewCorpus, "name", label=_("Name"), help_text=_("The file's name, if left empty.")
    )
    split = form_field(
        api.NewCorpus,
        "split",
        label=_("Split documents"),
        widget=forms.RadioSelect,
        titles=SPLIT_NAMES,
    )
    credit = form_field(
        api.NewCorpus,
        "credit",
        label=_("Credit"),
        help_text=_("Optional: where the text comes from, and on what terms."),
    )


class PreviewForm(ImportForm):
    corpus = form_field(api.AnyPreview, "corpus")
