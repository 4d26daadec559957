from typing import Any

from django.http import HttpResponseBase
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from baobian.accounts.access import require_organizer
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, formats, validated
from baobian.downloads import jsonl_download, table_download
from corpus import access
from corpus.formats.decoding import ENCODINGS
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_DOMAIN_LENGTH
from corpus.formats.options import UNITS
from corpus.imports import services
from corpus.imports.reports import DROP_COLUMNS, describe_import, dropped_rows
from corpus.models import Corpus
from corpus.text.splitting import SPLIT_MODES

_IMPORTS_LISTED = 200
_DropFormat = formats("jsonl", "csv", "xlsx")


def _optional(longest: int = 200) -> serializers.CharField:
    return serializers.CharField(max_length=longest, default="", allow_blank=True)


class RowChoices(serializers.Serializer):
    text_column = _optional()
    id_column = _optional()
    domain_column = _optional()
    medium_column = _optional()
    domain = _optional(MAX_DOMAIN_LENGTH)
    medium = _optional(MAX_DOMAIN_LENGTH)
    min_length = serializers.IntegerField(min_value=0, max_value=MAX_DOCUMENT_CHARACTERS, default=0)
    chinese_only = serializers.BooleanField(default=False)


class Push(RowChoices):
    documents = serializers.ListField(allow_empty=False)


class Upload(RowChoices):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), allow_empty=False
    )
    encoding = serializers.ChoiceField(ENCODINGS, default="", allow_blank=True)
    no_header = serializers.BooleanField(default=False)
    sheet = _optional()
    unit = serializers.ChoiceField(UNITS, default="", allow_blank=True)


class Preview(Upload):
    split = serializers.ChoiceField(SPLIT_MODES, default="auto")


class NewCorpus(Preview):
    name = _optional()
    credit = _optional(2000)


class Listing(serializers.Serializer):
    archived = serializers.BooleanField(default=False)


class Earlier(serializers.Serializer):
    before = serializers.IntegerField(min_value=0, max_value=2**62, default=2**62)


@endpoint(
    GET=Call("List corpora", query=Listing), POST=Call("Import a corpus", NewCorpus, reply=STARTED)
)
def corpora(request: ApiRequest) -> Response:
    require_organizer(request.user)
    if request.method == "GET":
        archived = validated(Listing, request.query_params)["archived"]
        listed = (access.archived_corpora_of if archived else access.corpora_of)(request.user)
        return Response([_describe(corpus) for corpus in listed])
    corpus = services.import_corpus(request.user, **validated(NewCorpus, request.data))
    return Response(_describe(corpus), status=201)


@endpoint(GET="Read a corpus's record")
def corpus(request: ApiRequest, corpus_id: int) -> Response:
    return Response(_describe(access.corpus_for(request.user, corpus_id)))


@endpoint(POST=Call("See how a file would be read", Preview))
def preview(request: ApiRequest) -> Response:
    require_organizer(request.user)
    found, error = services.preview(request.user, **validated(Preview, request.data))
    return Response({"detail": error.render(gettext), **found}, 400) if error else Response(found)


@endpoint(
    GET=Call("List imports, newest first", query=Earlier),
    POST=Call("Add documents", Push, form=Upload, reply=STARTED),
)
def imports(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.corpus_for(request.user, corpus_id)
    if request.method == "GET":
        before = validated(Earlier, request.query_params)["before"]
        listed = services.imports_of(corpus).filter(pk__lt=before)[:_IMPORTS_LISTED]
        return Response([describe_import(intake) for intake in listed])
    if "documents" in request.data:
        intake = services.push_documents(request.user, corpus_id, **validated(Push, request.data))
    else:
        intake = services.add_documents(request.user, corpus_id, **validated(Upload, request.data))
    return Response(describe_import(intake), status=201)


@endpoint(GET="Read an import's report")
def report(request: ApiRequest, corpus_id: int, import_id: int) -> Response:
    return Response(describe_import(services.import_for(request.user, corpus_id, import_id)))


@endpoint(GET=Call("Download the rows that an import dropped", query=_DropFormat, reply=FILE))
def dropped(request: ApiRequest, corpus_id: int, import_id: int) -> HttpResponseBase:
    intake = services.import_for(request.user, corpus_id, import_id)
    rows, stem = dropped_rows(intake), f"{intake.corpus.name}-dropped"
    if (format := validated(_DropFormat, request.query_params)["as"]) == "jsonl":
        return jsonl_download((dict(zip(DROP_COLUMNS, row, strict=True)) for row in rows), stem)
    return table_download(DROP_COLUMNS, rows, stem, format)


def _describe(corpus: Corpus) -> dict[str, Any]:
    return {
        "id": corpus.pk,
        "job": corpus.job_id,
        "name": corpus.name,
        "split": corpus.split,
        "credit": corpus.credit,
        "ready": corpus.is_ready,
        "archived": corpus.is_archived,
        "documents": corpus.document_count,
        "sentences": corpus.sentence_count,
    }
