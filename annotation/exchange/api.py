"""Export projects and corpora, and import existing labels."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.response import Response

from annotation import access
from annotation.exchange import exporting, importing, listings
from annotation.exchange.rows import EXPORTS
from annotation.formats import FORMATS, OFFSETS, READABLE, TransferReport
from annotation.formats.interface import STARTS
from annotation.formats.planning import USES
from annotation.formats.report import LEFT_OUT
from annotation.models import Project
from annotation.models.exchange import Transfer
from annotation.models.projects import MAX_ANSWERS
from baobian.accounts.access import require_organizer
from baobian.accounts.api import MAX_USERNAME_LENGTH
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, validated
from baobian.downloads import download, table_download
from baobian.fields import model_field
from corpus.access import corpus_for
from corpus.formats.cells import QUOTINGS, SEPARATOR_NAMES
from corpus.formats.decoding import ENCODINGS


class _AsFormat(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        chosen = serializers.ChoiceField(list(FORMATS), default="jsonl", source="format")
        return super().get_fields() | {"as": chosen}


class ProjectExport(_AsFormat):
    what = serializers.ChoiceField(list(EXPORTS), default="gold")
    offsets = serializers.ChoiceField(
        OFFSETS,
        default="",
        help_text="By default, `doccano` counts UTF-16 units and `uie` code points.",
    )


class CorpusExport(_AsFormat):
    what = serializers.ChoiceField(exporting.CORPUS_EXPORTS, default="documents")
    subset = serializers.IntegerField(
        min_value=1,
        max_value=10**18,
        default=None,
        allow_null=True,
        help_text="Export only the subset with this id.",
    )


class _Mapping(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        mapping = super().to_internal_value(data)
        names = serializers.CharField(max_length=200)
        if not isinstance(mapping, dict):
            self.fail("invalid")
        return {
            names.run_validation(old): names.run_validation(new) for old, new in mapping.items()
        }


class _Names(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        name = serializers.CharField(max_length=200)
        super().__init__(child=name, max_length=100, required=False, **options)


class ImportOptions(serializers.Serializer):
    use = serializers.ChoiceField(USES, required=False)
    format = serializers.ChoiceField(
        READABLE, required=False, help_text="If left out, it is detected."
    )
    offsets = serializers.ChoiceField(
        OFFSETS,
        required=False,
        help_text="The unit of doccano's offsets. Needed if an emoji shifts a span.",
    )
    text_field = serializers.CharField(
        max_length=200, required=False, help_text="The column or key of the text."
    )
    annotator = serializers.CharField(
        max_length=MAX_USERNAME_LENGTH,
        required=False,
        help_text="Whose answers these are, if the file does not say.",
    )
    replace = serializers.BooleanField(
        required=False, help_text="Whether the file's gold replaces gold that differs."
    )
    pair_in_clause = serializers.BooleanField(
        required=False,
        help_text="Whether a phrase that no relation joins to a target takes the one in its "
        "clause.",
    )
    mapping = _Mapping(
        required=False,
        help_text="A JSON object that gives each unknown label name a meaning: a label, `target`, "
        "`phrase`, `neutral`, `target-positive`, `target-negative`, `target-neutral` "
        "or `ignore`; in a new project also `keep`. "
        "For doccano and brat, map `(no marks)` to `none` or `ignore`.",
    )
    people = _Mapping(
        required=False,
        help_text="A JSON object that maps names in the file to user names. Needed for an "
        "annotator who is only a tool's number, such as 7.",
    )
    label_column = serializers.CharField(
        max_length=200, required=False, help_text="The column or key of the label."
    )
    id_column = serializers.CharField(
        max_length=200, required=False, help_text="The column or key of the id, or `-` for none."
    )
    encoding = serializers.ChoiceField(ENCODINGS, required=False)
    separator = serializers.ChoiceField(list(SEPARATOR_NAMES), required=False)
    quoting = serializers.ChoiceField(QUOTINGS, required=False)
    no_header = serializers.BooleanField(
        required=False,
        help_text="The first row is data, and the columns are `column 1`, `column 2` and so on.",
    )
    ignore = _Names(
        help_text="Keys to do without, and codes of the report, such as `marks` or `neutral`, "
        "whose losses do not keep a row from becoming gold."
    )
    preview = serializers.BooleanField(
        required=False,
        help_text="Store nothing, and only give the transfer its `proposal`. To go on, post to "
        "the transfer.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        # A form that leaves them out must not turn a preview into another import than it showed.
        for name in ("preview", "replace", "pair_in_clause"):
            fields[name].default_empty_html = empty
        return fields


class NewProjectOptions(ImportOptions):
    context_columns = _Names(
        source="context", help_text="Columns that are shown with each item, and tell items apart."
    )
    answers = serializers.IntegerField(
        min_value=1,
        max_value=MAX_ANSWERS,
        required=False,
        help_text="How many answers of an item count. If left out, the file decides.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        about = "Keys of a row that are fields of the answer. The others become corpus columns."
        return super().get_fields() | {"fields": _Names(help_text=about)}


class Labels(ImportOptions):
    file = serializers.FileField()
    use = serializers.ChoiceField(USES)


class LabelledTexts(Labels, NewProjectOptions):
    kind = serializers.ChoiceField(
        STARTS,
        default="",
        allow_blank=True,
        help_text="The kind or preset to start from. If empty, the file decides.",
    )
    name = model_field(
        Project, "name", default="", allow_blank=True, help_text="If empty, the file's name."
    )
    texts = serializers.FileField(
        required=False, help_text="The texts, for an answer file that has only ids."
    )


@endpoint(GET=Call("Export gold or answers", query=ProjectExport, reply=FILE))
def export(request: ApiRequest, project_id: int) -> HttpResponseBase:
    """`what` chooses the rows:

    - `gold`: one for each settled sentence, with its `basis`.
    - `judgments`: one for each counted answer, with `annotator`, `seat`, `suggested`, the
      `suggestion` seen, and `note`.
    - `history`: every answer, revised and late ones too. JSONL, CSV or Excel only.
    - `sentences`: ids and texts.
    - `everything`: `sentences`, `judgments` and `gold` in one file. JSONL, CSV or Excel only.

    Each row has the scheme's context columns, and all but those of `sentences` have their
    document's other columns too. A column whose name rows use gets the prefix `corpus_`.

    A retrieval row has its document's id and a `topic`, and a candidate word's row has the span
    `candidate`. In both, an id can occur more than once.

    An export shows the moment at which it began. The header `Baobian-Report` gives the URL of
    its report, which counts what was left out once the download has ended.
    """
    access.project_to_organize(request.user, project_id)
    choices = validated(ProjectExport, request.query_params)
    return _download(exporting.export_project(request.user, project_id, **choices))


@endpoint(GET=Call("Export a corpus", query=CorpusExport, reply=FILE))
def export_corpus(request: ApiRequest, corpus_id: int) -> HttpResponseBase:
    """`documents` gives the texts and their columns, and `sentences` ids and texts. Excluded
    documents are left out, except from a subset. The header `Baobian-Report` gives the URL of
    the export's report.
    """
    corpus_for(request.user, corpus_id)
    choices = validated(CorpusExport, request.query_params)
    return _download(exporting.export_corpus(request.user, corpus_id, **choices))


@endpoint(GET="List the file formats")
def formats(request: ApiRequest) -> Response:
    """For organizers. Each is `{name, title, kinds, exports, imports, cannot_hold}`. `name` is
    the value for `as` or `format`.
    """
    require_organizer(request.user)
    return Response(
        [
            {
                "name": each.name,
                "title": gettext(each.title),
                "kinds": each.kinds,
                "exports": each.holds,
                "imports": bool(each.read),
                "cannot_hold": each.cannot_store(each.loses, gettext),
            }
            for each in FORMATS.values()
        ]
    )


@endpoint(POST=Call("Import labels into a project", Labels, reply=STARTED))
def labels(request: ApiRequest, project_id: int) -> Response:
    """Replies with a transfer, whose `job` does the import. `use` says what the labels become:

    - `gold`: gold with the basis `imported`.
    - `judgments`: people's answers, which are settled as usual. An unknown name becomes an
      inactive account. An existing name must be yours, or an account that you manage.
    - `suggestions`: suggestions.
    - `stated`: answers where a row names an annotator, and gold elsewhere.

    The whole file is checked before anything is stored, and an error names the line. A row
    matches by id if its text agrees, or else by text. Repeating an import adds nothing.
    """
    access.project_to_organize(request.user, project_id)
    given = validated(Labels, request.data)
    return Response(describe(importing.import_labels(request.user, project_id, **given)), 201)


@endpoint(POST=Call("Start a project from labelled texts", LabelledTexts, reply=STARTED))
def from_labels(request: ApiRequest) -> Response:
    """Creates a corpus and a project, with you as its only annotator and no calibration. Each
    row becomes an unsplit document, and the scheme is worked out from the file. The other
    options and the reply are those of `POST projects/{project_id}/labels/`.
    """
    require_organizer(request.user)
    given = validated(LabelledTexts, request.data)
    return Response(describe(importing.start_from_labels(request.user, **given)), 201)


@endpoint(
    GET=Call(
        "Read the report of an import or export",
        description="""Replies `{id, job, project, corpus, file, report, table, names, people,
        proposal}`. For a table or plain JSON rows, `table` has the `encoding`, `separator` and
        `quoting` that were used, and `columns`, each `{name, role, cells}`.
        `names` and `people` are the label names and annotators that an import found, for use in
        `mapping` and `people`. After a preview, `proposal` is `{kind, scheme, allow_neutral,
        fields, columns, rows, labelled, examples, report}`.""",
    ),
    POST=Call(
        "Try a failed import with other options, or go on from a preview",
        NewProjectOptions,
        reply=STARTED,
        description="Either keeps its file for a day. Replies with a new transfer.",
    ),
)
def transfer(request: ApiRequest, transfer_id: int) -> Response:
    found = exporting.transfer_for(request.user, transfer_id)
    if request.method == "GET":
        return Response(describe(found))
    choices = validated(NewProjectOptions, request.data)
    return Response(describe(importing.try_again(request.user, transfer_id, **choices)), 201)


@endpoint(GET=Call("Download all that an import left out", reply=FILE))
def left_out(request: ApiRequest, transfer_id: int) -> HttpResponseBase:
    """CSV, with the columns `code`, `reason`, `file`, `line`, `what` and `count`. A preview's list
    lasts as long as its file is kept.
    """
    found = exporting.transfer_for(request.user, transfer_id)
    rows = listings.listed(found, {code: gettext(title) for code, title in LEFT_OUT.items()})
    return table_download(
        listings.COLUMNS, rows, f"{PurePath(found.file_name).stem}-left-out", "csv"
    )


def describe(transfer: Transfer) -> dict[str, Any]:
    if proposal := transfer.found.get("proposal"):
        proposal = proposal | {"report": TransferReport(proposal.get("report")).describe(gettext)}
    return {
        "id": transfer.pk,
        "job": transfer.job_id,
        "project": transfer.project_id,
        "corpus": transfer.corpus_id,
        "file": transfer.file_name,
        "report": transfer.report and TransferReport(transfer.report).describe(gettext),
        "table": transfer.found.get("table"),
        "names": {name: meaning for name, meaning, _ in transfer.found.get("names", ())},
        "people": transfer.found.get("people", []),
        "proposal": proposal,
    }


def _download(export: exporting.Export) -> HttpResponseBase:
    response = download(export.chunks, export.transfer.file_name, export.content_type)
    response["Baobian-Report"] = reverse("api-transfer", args=[export.transfer.pk])
    return response
