from typing import Any

from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.exchange import exporting, importing
from annotation.exchange.rows import EXPORTS
from annotation.formats import FORMATS, OFFSETS, READABLE, TransferReport
from annotation.formats.interface import SENTENCE_KINDS
from annotation.formats.planning import USES
from annotation.models.exchange import Transfer
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, validated
from baobian.downloads import download
from corpus.access import corpus_for


class _AsFormat(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        chosen = serializers.ChoiceField(list(FORMATS), default="jsonl", source="format")
        return super().get_fields() | {"as": chosen}


class ProjectExport(_AsFormat):
    what = serializers.ChoiceField(list(EXPORTS), default="gold")
    offsets = serializers.ChoiceField(OFFSETS, default="")


class CorpusExport(_AsFormat):
    what = serializers.ChoiceField(exporting.CORPUS_EXPORTS, default="documents")
    subset = serializers.IntegerField(min_value=1, max_value=10**18, default=None, allow_null=True)


class _Mapping(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        mapping = super().to_internal_value(data)
        names = serializers.CharField(max_length=200)
        if not isinstance(mapping, dict):
            self.fail("invalid")
        return {
            names.run_validation(old): names.run_validation(new) for old, new in mapping.items()
        }


class Choices(serializers.Serializer):
    use = serializers.ChoiceField(USES, required=False)
    format = serializers.ChoiceField(READABLE, required=False)
    offsets = serializers.ChoiceField(OFFSETS, required=False)
    text_field = serializers.CharField(max_length=200, required=False)
    annotator = serializers.CharField(max_length=150, required=False)
    replace = serializers.BooleanField(required=False)
    mapping = _Mapping(required=False)
    people = _Mapping(required=False)


class Labels(Choices):
    file = serializers.FileField()
    use = serializers.ChoiceField(USES)


class LabelledTexts(Labels):
    kind = serializers.ChoiceField(SENTENCE_KINDS)
    name = serializers.CharField(max_length=200, default="", allow_blank=True)
    texts = serializers.FileField(required=False)


@endpoint(GET=Call("Export gold or answers", query=ProjectExport, reply=FILE))
def export(request: ApiRequest, project_id: int) -> HttpResponseBase:
    access.project_to_organize(request.user, project_id)
    choices = validated(ProjectExport, request.query_params)
    return _download(exporting.export_project(request.user, project_id, **choices))


@endpoint(GET=Call("Export a corpus", query=CorpusExport, reply=FILE))
def export_corpus(request: ApiRequest, corpus_id: int) -> HttpResponseBase:
    corpus_for(request.user, corpus_id)
    choices = validated(CorpusExport, request.query_params)
    return _download(exporting.export_corpus(request.user, corpus_id, **choices))


@endpoint(GET="List the file formats")
def formats(request: ApiRequest) -> Response:
    require_organizer(request.user)
    return Response(
        [
            {
                "name": each.name,
                "title": gettext(each.title),
                "kinds": each.kinds,
                "exports": each.holds,
                "imports": bool(each.read),
                "cannot_hold": each.cannot_hold and gettext(each.cannot_hold),
            }
            for each in FORMATS.values()
        ]
    )


@endpoint(POST=Call("Import labels into a project", Labels, reply=STARTED))
def labels(request: ApiRequest, project_id: int) -> Response:
    access.project_to_organize(request.user, project_id)
    given = validated(Labels, request.data)
    return Response(describe(importing.import_labels(request.user, project_id, **given)), 201)


@endpoint(POST=Call("Start a project from labelled texts", LabelledTexts, reply=STARTED))
def from_labels(request: ApiRequest) -> Response:
    require_organizer(request.user)
    given = validated(LabelledTexts, request.data)
    return Response(describe(importing.start_from_labels(request.user, **given)), 201)


@endpoint(
    GET="Read the report of an import or export",
    POST=Call("Try a failed import with other choices", Choices, reply=STARTED),
)
def transfer(request: ApiRequest, transfer_id: int) -> Response:
    found = exporting.transfer_for(request.user, transfer_id)
    if request.method == "GET":
        return Response(describe(found))
    choices = validated(Choices, request.data)
    return Response(describe(importing.try_again(request.user, transfer_id, **choices)), 201)


def describe(transfer: Transfer) -> dict[str, Any]:
    return {
        "id": transfer.pk,
        "job": transfer.job_id,
        "project": transfer.project_id,
        "corpus": transfer.corpus_id,
        "file": transfer.file_name,
        "report": transfer.report and TransferReport(transfer.report).describe(gettext),
        "names": {name: meaning for name, meaning, _ in transfer.found.get("names", ())},
        "people": transfer.found.get("people", []),
    }


def _download(export: exporting.Export) -> HttpResponseBase:
    response = download(export.chunks, export.transfer.file_name, export.content_type)
    response["Baobian-Report"] = reverse("api-transfer", args=[export.transfer.pk])
    return response
