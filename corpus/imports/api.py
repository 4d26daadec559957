"""Create corpora, add documents to them, and read each import's report."""

from typing import Any

from django.http import HttpResponseBase
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from baobian.accounts.access import require_organizer
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, formats, validated
from baobian.downloads import jsonl_download, table_download
from baobian.fields import model_field
from corpus import access
from corpus.formats.cells import QUOTINGS, SEPARATOR_NAMES
from corpus.formats.decoding import ENCODINGS
from corpus.formats.limits import MAX_DOCUMENT_CHARACTERS, MAX_DOMAIN_LENGTH
from corpus.formats.options import UNITS
from corpus.imports import services
from corpus.imports.reports import DROP_COLUMNS, describe_import, dropped_rows
from corpus.models import Corpus
from corpus.text.splitting import SPLIT_MODES

MAX_CREDIT_LENGTH = 2000
_IMPORTS_LISTED = 200
_DropFormat = formats("jsonl", "csv", "xlsx")


def _optional(help_text: str, longest: int = 200) -> serializers.CharField:
    return serializers.CharField(
        max_length=longest, default="", allow_blank=True, help_text=help_text
    )


class RowOptions(serializers.Serializer):
    text_column = _optional("The text column's name. Columns that you do not name are detected.")
    id_column = _optional("A column's name, or `-` to number the documents.")
    domain_column = _optional("A column's name, or `-` for none.")
    medium_column = _optional("A column's name, or `-` for none.")
    domain = _optional("For the documents that state none.", MAX_DOMAIN_LENGTH)
    medium = _optional("For the documents that state none.", MAX_DOMAIN_LENGTH)
    min_length = serializers.IntegerField(
        min_value=0,
        max_value=MAX_DOCUMENT_CHARACTERS,
        default=0,
        help_text="Leave out documents with fewer characters, not counting spaces.",
    )
    chinese_only = serializers.BooleanField(
        default=False, help_text="Leave out documents that are not Chinese."
    )


class Push(RowOptions):
    documents = serializers.ListField(
        allow_empty=False,
        help_text="Each is a text, or an object with `text` and optional `id`, `domain`, `medium` "
        "and other columns.",
    )


class Upload(RowOptions):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="May be repeated. Send a zip for more than 100 files.",
    )
    encoding = serializers.ChoiceField(
        ENCODINGS, default="", allow_blank=True, help_text="If empty, it is detected."
    )
    separator = serializers.ChoiceField(
        list(SEPARATOR_NAMES),
        default="",
        allow_blank=True,
        help_text="Of a table's cells, or `none` for one column. If empty, it is detected.",
    )
    quoting = serializers.ChoiceField(
        QUOTINGS,
        default="",
        allow_blank=True,
        help_text="`csv` if quotation marks enclose cells, and `none` if they are text. If empty, "
        "it is detected.",
    )
    skip_bad_files = serializers.BooleanField(
        default=False,
        help_text="Leave out a zip's unreadable files, and report them.",
    )
    no_header = serializers.BooleanField(
        default=False,
        help_text="The first row is data, and the columns are `column 1`, `column 2` and so on.",
    )
    sheet = _optional("The one sheet of a workbook to read.")
    unit = serializers.ChoiceField(
        UNITS, default="", allow_blank=True, help_text="What makes one document in a `.txt` file."
    )
    selector = _optional(
        "A CSS selector for the reviews in web pages, or `-` for none. If empty, they are found.",
        1000,
    )


class Preview(Upload):
    split = serializers.ChoiceField(
        SPLIT_MODES,
        default="auto",
        help_text="`auto` splits at sentence ends, `lines` at line breaks, and `none` keeps each "
        "document whole.",
    )


class AnyPreview(Preview):
    corpus = serializers.IntegerField(
        min_value=1,
        max_value=2**62,
        default=None,
        allow_null=True,
        help_text="Preview an addition to this corpus, which is split as the corpus was.",
    )


class NewCorpus(Preview):
    name = model_field(
        Corpus, "name", default="", allow_blank=True, help_text="If empty, the file's name."
    )
    credit = _optional("Where the text comes from, and on what terms.", MAX_CREDIT_LENGTH)


class CorpusQuery(serializers.Serializer):
    archived = serializers.BooleanField(
        default=False, help_text="List the archived corpora instead."
    )


class ImportQuery(serializers.Serializer):
    before = serializers.IntegerField(
        min_value=0,
        max_value=2**62,
        default=2**62,
        help_text="The last `id` of the previous reply, to get the next page.",
    )


@endpoint(
    GET=Call(
        "List corpora",
        query=CorpusQuery,
        description="Your corpora, each as `GET corpora/{corpus_id}/` gives it.",
    ),
    POST=Call(
        "Import a corpus",
        NewCorpus,
        reply=STARTED,
        description="""For organizers. The corpus is ready when the job is done, and is deleted
        if the job fails. A bad file is refused whole, with its line and the cause. The limit is
        500 MB.""",
    ),
)
def corpora(request: ApiRequest) -> Response:
    require_organizer(request.user)
    if request.method == "GET":
        archived = validated(CorpusQuery, request.query_params)["archived"]
        listed = (access.archived_corpora_of if archived else access.corpora_of)(request.user)
        return Response([_describe(corpus) for corpus in listed])
    corpus = services.import_corpus(request.user, **validated(NewCorpus, request.data))
    return Response(_describe(corpus), status=201)


@endpoint(GET="Read a corpus")
def corpus(request: ApiRequest, corpus_id: int) -> Response:
    """Replies `{id, job, name, split, credit, ready, archived, documents, sentences}`. The last
    two are counts.
    """
    return Response(_describe(access.corpus_for(request.user, corpus_id)))


@endpoint(POST=Call("Preview how a file would be read", AnyPreview))
def preview(request: ApiRequest) -> Response:
    """Reads up to 1,000 documents and stores nothing. For an addition it reads up to 30,000, and
    `kept` counts the new ones. Replies `{encodings, separator, quoting, columns, sheets, files,
    unit, read, whole, kept, dropped, documents, left_out}`, with 8 of them in `documents` and 8
    more that stay out in `left_out`. `pages` outlines the first 3 web pages. A 400 for a bad
    file has these too, with `detail`.
    """
    require_organizer(request.user)
    found, error = services.preview(request.user, **validated(AnyPreview, request.data))
    return Response({"detail": error.render(gettext), **found}, 400) if error else Response(found)


@endpoint(
    GET=Call(
        "List imports, newest first",
        query=ImportQuery,
        description="""Lists the newest 200 imports, each with its report. Use `before` to get
        older ones.""",
    ),
    POST=Call(
        "Add documents",
        Push,
        form=Upload,
        reply=STARTED,
        description="""Upload `file`, or send JSON of up to 2.5 MB with `documents`. Replies with
        the import, whose `job` is queued. It adds all its new documents or none, and splits them
        as the corpus was split. An archived corpus takes none.

        Repeating the call adds nothing twice. A document with an id is known by that id, and a
        known id with another text is refused. A document without an id is known by its text and
        columns.""",
    ),
)
def imports(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.corpus_for(request.user, corpus_id)
    if request.method == "GET":
        before = validated(ImportQuery, request.query_params)["before"]
        listed = services.imports_of(corpus).filter(pk__lt=before)[:_IMPORTS_LISTED]
        return Response([describe_import(imported) for imported in listed])
    if "documents" in request.data:
        imported = services.push_documents(request.user, corpus_id, **validated(Push, request.data))
    else:
        imported = services.add_documents(
            request.user, corpus_id, **validated(Upload, request.data)
        )
    return Response(describe_import(imported), status=201)


@endpoint(GET="Read an import's report")
def report(request: ApiRequest, corpus_id: int, import_id: int) -> Response:
    """Replies `{id, job, state, error, origin, source, documents, sentences, dropped, unchanged}`.
    `dropped` counts what was left out, by reason: `empty`, `short`, `not_chinese`, `unread`,
    `repeated`, `changed`, `duplicate` and the others that the manual's page on importing lists.
    `unchanged` is true if the server answered a pull by saying that nothing had changed.
    """
    return Response(describe_import(services.import_for(request.user, corpus_id, import_id)))


@endpoint(GET=Call("Download the rows that an import left out", query=_DropFormat, reply=FILE))
def dropped(request: ApiRequest, corpus_id: int, import_id: int) -> HttpResponseBase:
    """Each row is `{reason, file, line, id, text}`. A pull only counts the rows that the corpus
    already had (`repeated`), and does not list them.
    """
    imported = services.import_for(request.user, corpus_id, import_id)
    rows, stem = dropped_rows(imported), f"{imported.corpus.name}-dropped"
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
