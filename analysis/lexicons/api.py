from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.lexicons import access, services
from analysis.lexicons import words as reading
from analysis.methods.wordlists import HOLDS, LONGEST_WORD, write_table
from analysis.models.lexicons import StoredLexicon
from annotation.access import project_to_organize
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.paging import limit_field, page_field
from baobian.snapshots import snapshot


def _cell(**options: Any) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, allow_null=True, **options)


class Named(serializers.Serializer):
    name = serializers.CharField(max_length=services.LONGEST_NAME, default="", allow_blank=True)


class NewName(serializers.Serializer):
    name = serializers.CharField(max_length=services.LONGEST_NAME)


class Upload(Named):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    holds = serializers.ChoiceField(HOLDS, default="", allow_blank=True)


class Search(serializers.Serializer):
    q = serializers.CharField(max_length=LONGEST_WORD, default="", allow_blank=True)
    sort = serializers.ChoiceField(list(reading.SORTS), default="", allow_blank=True)
    page = page_field()
    limit = limit_field()


class Word(serializers.Serializer):
    word = serializers.CharField()


class Entry(Word):
    """The service reads the cells, as it would a table's."""

    replaces = serializers.CharField(required=False)
    polarity = _cell()
    strength = _cell()
    emotion = _cell()
    emotion_strength = _cell()
    stop = serializers.BooleanField(required=False, allow_null=True)
    senses = _cell()


@endpoint(GET="List lexicons", POST=Call("Upload a lexicon", Upload, reply=STARTED))
def lexicons(request: ApiRequest) -> Response:
    listed = access.listed_lexicons(request.user)
    if request.method == "GET":
        return Response(list(map(reading.describe_lexicon, listed)))
    return started(services.upload_lexicon(request.user, **validated(Upload, request.data)))


@endpoint(GET="Read the built-in lexicon's record")
def builtin(request: ApiRequest) -> Response:
    return Response(reading.describe_lexicon(access.lexicon_or_builtin(request.user, None)))


@endpoint(
    GET="Read a lexicon's record",
    PATCH=Call("Rename a lexicon", NewName),
    DELETE="Delete a lexicon",
)
def lexicon(request: ApiRequest, lexicon_id: int) -> Response:
    found = access.lexicon_for(request.user, lexicon_id)
    if request.method == "DELETE":
        services.delete_lexicon(request.user, lexicon_id)
        return Response(status=204)
    if request.method == "PATCH":
        found = services.rename_lexicon(
            request.user, lexicon_id, **validated(NewName, request.data)
        )
    return Response(reading.describe_lexicon(found))


@endpoint(GET=Call("Search the built-in lexicon", query=Search))
def builtin_words(request: ApiRequest) -> Response:
    return _found(request, access.lexicon_or_builtin(request.user, None))


@endpoint(
    GET=Call("Search a lexicon", query=Search),
    POST=Call("Add or change a word", Entry),
    DELETE=Call("Remove a word", query=Word),
)
def words(request: ApiRequest, lexicon_id: int) -> Response:
    found = access.lexicon_for(request.user, lexicon_id)
    if request.method == "POST":
        cells = validated(Entry, request.data)
        # A form's absent checkbox must not clear what the lexicon says.
        given = {name: cell for name, cell in cells.items() if name in request.data}
        return Response(services.save_word(request.user, lexicon_id, **given))
    if request.method == "DELETE":
        services.remove_word(request.user, lexicon_id, **validated(Word, request.query_params))
        return Response(status=204)
    return _found(request, found)


@endpoint(GET=Call("Download a lexicon as CSV", reply=FILE))
def export(request: ApiRequest, lexicon_id: int | None = None) -> HttpResponseBase:
    with snapshot():
        whole = reading.load_lexicon(access.lexicon_or_builtin(request.user, lexicon_id))
    return download([write_table(whole)], f"{whole.name}.csv", CONTENT_TYPES["csv"])


@endpoint(POST=Call("Copy a lexicon", Named, reply=STARTED))
def copy(request: ApiRequest, lexicon_id: int | None = None) -> Response:
    access.lexicon_or_builtin(request.user, lexicon_id)
    return started(
        services.copy_lexicon(request.user, lexicon_id, **validated(Named, request.data))
    )


@endpoint(POST=Call("Save a project's gold words as a lexicon", Named, reply=STARTED))
def from_gold(request: ApiRequest, project_id: int) -> Response:
    project_to_organize(request.user, project_id)
    return started(services.save_gold(request.user, project_id, **validated(Named, request.data)))


def started(new: StoredLexicon) -> Response:
    return Response({"id": new.pk, "job": new.job_id}, status=201)


def _found(request: ApiRequest, source: StoredLexicon | None) -> Response:
    search = validated(Search, request.query_params)
    page = reading.find_words(source, **search)
    rows = list(page) if page.number == search["page"] else []
    return Response({"count": page.count, "words": rows})
