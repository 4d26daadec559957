"""Read, search, count and change a corpus."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.errors import InputError, gettext_noop
from corpus import access
from corpus.documents import deletion, services
from corpus.documents import search as searching
from corpus.documents.statistics import statistics_of
from corpus.models import Document
from corpus.queries import documents_aside, documents_of

# Read, search and count a corpus.


class Window(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)


class Listing(Window):
    aside = serializers.BooleanField(default=False)
    subset = serializers.IntegerField(min_value=1, max_value=2**63 - 1, required=False)


class Search(Window):
    q = serializers.CharField()
    domain = serializers.CharField(default="", allow_blank=True)
    medium = serializers.CharField(default="", allow_blank=True)


@endpoint(GET=Call("List documents", query=Listing))
def documents(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Listing, request.query_params)
    listed = documents_aside(corpus) if asked["aside"] else documents_of(corpus)
    if "subset" in asked:
        listed = listed.filter(subsets=asked["subset"])
    limit = asked["limit"]
    rows = list(listed.filter(position__gte=asked["start"]).order_by("position")[: limit + 1])
    later = rows[limit].position if len(rows) > limit else None
    return Response({"documents": [describe_document(row) for row in rows[:limit]], "next": later})


@endpoint(GET=Call("Search a corpus", query=Search))
def search(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Search, request.query_params)
    results = searching.search(corpus, asked.pop("q"), documents=asked.pop("limit"), **asked)
    return Response({"hits": list(results.rows()), "next": results.next_start})


@endpoint(GET="Read a corpus's statistics", POST="Count them again")
def statistics(request: ApiRequest, corpus_id: int) -> Response:
    again = request.method == "POST"
    return Response(statistics_of(request.user, corpus_id, again=again).describe())


def describe_document(document: Document) -> dict[str, Any]:
    return {
        "id": document.key,
        "position": document.position,
        "text": document.text,
        "domain": document.domain,
        "medium": document.medium,
        "aside": document.is_excluded,
    }


# Near-duplicates, subsets, the dictionary and the corpus's settings.


class Dictionary(serializers.Serializer):
    words = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)
    file = serializers.FileField(required=False)


class Settings(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False)
    credit = serializers.CharField(max_length=2000, required=False, allow_blank=True)
    archived = serializers.BooleanField(default=None, allow_null=True)


@endpoint(
    GET="Read the corpus's dictionary", POST=Call("Replace the corpus's dictionary", Dictionary)
)
def dictionary(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "GET":
        return Response({"words": corpus.dictionary.splitlines()})
    if not (asked := validated(Dictionary, request.data)):
        raise InputError(gettext_noop("Give “words”, a “file”, or both."))
    words = "\n".join(asked.get("words", ()))
    entries = services.set_dictionary(request.user, corpus_id, words=words, file=asked.get("file"))
    return Response(entries._asdict())


@endpoint(GET="Read a corpus's settings", POST=Call("Rename, credit or archive a corpus", Settings))
def settings(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "POST":
        corpus = services.change_corpus(
            request.user, corpus_id, **validated(Settings, request.data)
        )
    return Response({"name": corpus.name, "credit": corpus.credit, "archived": corpus.is_archived})


@endpoint(POST=Call("Delete a corpus", reply=JOB))
def delete(request: ApiRequest, corpus_id: int) -> Response:
    return Response({"job": deletion.delete_corpus(request.user, corpus_id).pk}, status=202)
