"""Create, edit and download lexicons."""

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.lexicons import access, services
from analysis.lexicons import words as lexicon_words
from analysis.methods.wordlists import HOLDS, MAX_WORD_LENGTH, write_table
from analysis.models.lexicons import StoredLexicon
from annotation.access import project_to_organize
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, validated
from baobian.api.paging import limit_field, page_field
from baobian.downloads import CONTENT_TYPES, download
from baobian.fields import model_field
from baobian.snapshots import snapshot


def _cell(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text=help_text
    )


class OptionalName(serializers.Serializer):
    name = model_field(StoredLexicon, "name", default="", allow_blank=True)


class NewName(serializers.Serializer):
    name = model_field(StoredLexicon, "name")


class Upload(OptionalName):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="It may repeat. Several files make one lexicon.",
    )
    holds = serializers.ChoiceField(
        HOLDS,
        default="",
        allow_blank=True,
        help_text="What a plain word list contains, if its name does not say.",
    )


class WordSearch(serializers.Serializer):
    q = serializers.CharField(
        max_length=MAX_WORD_LENGTH,
        default="",
        allow_blank=True,
        help_text="A word or a part of one, in either script.",
    )
    sort = serializers.ChoiceField(
        list(lexicon_words.CATEGORIES),
        default="",
        allow_blank=True,
        help_text="List only the words of this type.",
    )
    page = page_field()
    limit = limit_field()


class Word(serializers.Serializer):
    word = serializers.CharField()


class WordEntry(Word):
    """The values are checked in the same way as the cells of an uploaded table."""

    replaces = serializers.CharField(
        required=False, help_text="The word whose spelling to correct."
    )
    polarity = _cell("1, -1 or 0. With 0, a built-in word is switched off.")
    strength = _cell("Above 0 and at most 9.")
    emotion = _cell("One of the seven emotions, such as `anger`.")
    emotion_strength = _cell("Only if it differs from `strength`.")
    stop = serializers.BooleanField(required=False, allow_null=True, help_text="A stop word.")
    senses = _cell("Separated by spaces, each with its classes from the widest down: `A/Aa/Aa01`.")


@endpoint(
    GET=Call(
        "List lexicons", description="Gives `{id, name, job, is_ready, revision, counts}` for each."
    ),
    POST=Call(
        "Upload a lexicon",
        Upload,
        reply=STARTED,
        description="Takes up to 20 MB and 300,000 words. It is ready when the job is done.",
    ),
)
def lexicons(request: ApiRequest) -> Response:
    listed = access.listed_lexicons(request.user)
    if request.method == "GET":
        return Response(list(map(lexicon_words.describe_lexicon, listed)))
    return started_reply(services.upload_lexicon(request.user, **validated(Upload, request.data)))


@endpoint(GET="Read the built-in lexicon's details")
def builtin(request: ApiRequest) -> Response:
    """Gives the same fields as for any other lexicon, with a null `id` and `job`."""
    return Response(lexicon_words.describe_lexicon(access.lexicon_or_builtin(request.user, None)))


@endpoint(
    GET=Call(
        "Read a lexicon's details",
        description="Gives `{id, name, job, is_ready, revision, counts}`.",
    ),
    PATCH=Call("Rename a lexicon", NewName, description="Replies with the lexicon."),
    DELETE=Call(
        "Delete a lexicon", description="Replies 204. Past results that used it stay as they were."
    ),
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
    return Response(lexicon_words.describe_lexicon(found))


@endpoint(GET=Call("Search the built-in lexicon", query=WordSearch))
def builtin_words(request: ApiRequest) -> Response:
    """Gives the `count` of all matches, and one page of `words` with the columns of a lexicon
    table.
    """
    return _search(request, access.lexicon_or_builtin(request.user, None))


@endpoint(
    GET=Call(
        "Search a lexicon",
        query=WordSearch,
        description="""Gives the `count` of all matches, and one page of `words` with the columns of
        a lexicon table.
        """,
    ),
    POST=Call(
        "Add or change a word",
        WordEntry,
        description="""Replies with the word's row. A column that is left out stays as it is, and
        null clears one.
        """,
    ),
    DELETE=Call("Remove a word", query=Word, description="Replies 204."),
)
def words(request: ApiRequest, lexicon_id: int) -> Response:
    found = access.lexicon_for(request.user, lexicon_id)
    if request.method == "POST":
        cells = validated(WordEntry, request.data)
        # A checkbox that a form leaves out must not clear the stored value.
        given = {name: cell for name, cell in cells.items() if name in request.data}
        return Response(services.save_word(request.user, lexicon_id, **given))
    if request.method == "DELETE":
        services.remove_word(request.user, lexicon_id, **validated(Word, request.query_params))
        return Response(status=204)
    return _search(request, found)


@endpoint(GET=Call("Download a lexicon as CSV", reply=FILE))
def export(request: ApiRequest, lexicon_id: int | None = None) -> HttpResponseBase:
    """The file can be uploaded again, or used as `--lexicon`, unchanged."""
    with snapshot():
        loaded = lexicon_words.load_lexicon(access.lexicon_or_builtin(request.user, lexicon_id))
    return download([write_table(loaded)], f"{loaded.name}.csv", CONTENT_TYPES["csv"])


@endpoint(POST=Call("Copy a lexicon", OptionalName, reply=STARTED))
def copy(request: ApiRequest, lexicon_id: int | None = None) -> Response:
    """The copy is ready when the job is done. To change the built-in lexicon, edit a copy."""
    access.lexicon_or_builtin(request.user, lexicon_id)
    return started_reply(
        services.copy_lexicon(request.user, lexicon_id, **validated(OptionalName, request.data))
    )


@endpoint(POST=Call("Save a project's gold words as a lexicon", OptionalName, reply=STARTED))
def from_gold(request: ApiRequest, project_id: int) -> Response:
    """For word projects. A word gets the polarity that it has in more than half of its settled
    items. The lexicon is ready when the job is done.
    """
    project_to_organize(request.user, project_id)
    return started_reply(
        services.save_gold(request.user, project_id, **validated(OptionalName, request.data))
    )


def started_reply(new: StoredLexicon) -> Response:
    return Response({"id": new.pk, "job": new.job_id}, status=201)


def _search(request: ApiRequest, source: StoredLexicon | None) -> Response:
    search = validated(WordSearch, request.query_params)
    page = lexicon_words.find_words(source, **search)
    rows = list(page) if page.number == search["page"] else []
    return Response({"count": page.count, "words": rows})
