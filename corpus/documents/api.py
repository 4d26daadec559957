"""Read, search, count and change a corpus."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.api.paging import PositionPaging
from baobian.errors import InputError, gettext_noop
from baobian.fields import model_field
from corpus import access
from corpus.documents import deletion, services
from corpus.documents import search as searching
from corpus.documents.statistics import statistics_of
from corpus.imports.api import MAX_CREDIT_LENGTH
from corpus.models import Corpus, Document
from corpus.queries import documents_of, excluded_documents


class DocumentQuery(PositionPaging):
    aside = serializers.BooleanField(default=False, help_text="List only the excluded documents.")
    subset = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        required=False,
        help_text="List only the documents of the subset with this id.",
    )


class Search(PositionPaging):
    q = serializers.CharField(max_length=searching.MAX_QUERY_LENGTH)
    domain = serializers.CharField(default="", allow_blank=True)
    medium = serializers.CharField(default="", allow_blank=True)


class Dictionary(serializers.Serializer):
    words = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Words that jieba should keep whole, up to 100,000.",
    )
    file = serializers.FileField(
        required=False,
        help_text="Up to 2 MB, with a word on each line. In a line of the form `word frequency "
        "tag`, only the word is kept.",
    )


class Settings(serializers.Serializer):
    name = model_field(Corpus, "name", required=False)
    credit = serializers.CharField(
        max_length=MAX_CREDIT_LENGTH,
        required=False,
        allow_blank=True,
        help_text="Where the text comes from, and on what terms.",
    )
    archived = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="An archived corpus takes no new projects or documents. Its projects go on, and "
        "false restores it.",
    )


@endpoint(GET=Call("List documents", query=DocumentQuery))
def documents(request: ApiRequest, corpus_id: int) -> Response:
    """Replies `{documents: [{id, position, text, domain, medium, aside}], next}`. `position`
    counts from 0, in the order of import. `aside` says that the document is excluded. `next` is
    null on the last page.
    """
    corpus = access.ready_corpus_for(request.user, corpus_id)
    asked = validated(DocumentQuery, request.query_params)
    listed = excluded_documents(corpus) if asked["aside"] else documents_of(corpus)
    if "subset" in asked:
        listed = listed.filter(subsets=asked["subset"])
    limit = asked["limit"]
    rows = list(listed.filter(position__gte=asked["start"]).order_by("position")[: limit + 1])
    later = rows[limit].position if len(rows) > limit else None
    return Response({"documents": [describe_document(row) for row in rows[:limit]], "next": later})


@endpoint(GET=Call("Search a corpus", query=Search))
def search(request: ApiRequest, corpus_id: int) -> Response:
    """Finds any substring, also one character or one that crosses sentences. Script, width and
    case are ignored, and no character is a wildcard. There is no index, so a rare query reads
    the whole corpus.

    Replies `{hits, next}`, and `limit` counts documents. Each hit is `{document, position,
    sentence, number, start, end, before, match, after}`. Offsets are code points in the
    document, end excluded.
    """
    corpus = access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Search, request.query_params)
    results = searching.search(corpus, asked.pop("q"), documents=asked.pop("limit"), **asked)
    return Response({"hits": list(results.rows()), "next": results.next_start})


@endpoint(GET="Read a corpus's statistics", POST="Count a corpus's statistics again")
def statistics(request: ApiRequest, corpus_id: int) -> Response:
    """Counts domains, media and lengths, and replies `{figures, current, counted_at, job}`.

    Above 5,000 sentences, a job counts and the result is stored. `figures` is null until the
    first count ends. `GET` starts a new count if the corpus has changed, and `POST` starts one
    at once.
    """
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


@endpoint(
    GET=Call("Read the corpus's dictionary", description="Replies `{words}`."),
    POST=Call(
        "Replace the corpus's dictionary",
        Dictionary,
        description="""Send `words`, a `file` or both. Replies `{words, unusable}`. jieba joins
        only common Han characters, ASCII letters, digits and `+#&._%-`. Other lines, and those
        with frequency 0, are left out and listed in `unusable`.""",
    ),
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


@endpoint(
    GET=Call("Read a corpus's settings", description="Replies `{name, credit, archived}`."),
    POST=Call(
        "Rename, credit or archive a corpus",
        Settings,
        description="Changes the fields that you send, and replies as `GET` does.",
    ),
)
def settings(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "POST":
        corpus = services.change_corpus(
            request.user, corpus_id, **validated(Settings, request.data)
        )
    return Response({"name": corpus.name, "credit": corpus.credit, "archived": corpus.is_archived})


@endpoint(POST=Call("Delete a corpus", reply=JOB))
def delete(request: ApiRequest, corpus_id: int) -> Response:
    """The job deletes the corpus permanently. Once it has begun, cancelling does not stop it.
    The call is refused while a project is built on the corpus or a job works on it.
    """
    return Response({"job": deletion.delete_corpus(request.user, corpus_id).pk}, status=202)
