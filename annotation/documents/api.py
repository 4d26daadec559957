"""Read, search and change a corpus's documents, and see their gold."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from annotation.documents import services
from annotation.documents.splits import correct_split
from annotation.models import Item
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from corpus.access import ready_corpus_for
from corpus.columns import arranger
from corpus.documents.api import describe_document
from corpus.queries import documents_of


class Correction(serializers.Serializer):
    join = serializers.IntegerField(
        required=False,
        help_text="Join the sentence that starts at this offset to the one before it.",
    )
    cut = serializers.IntegerField(
        required=False, help_text="Cut a sentence before the character at this offset."
    )


@endpoint(GET="Read a document with its sentences and gold")
def document(request: ApiRequest, corpus_id: int, position: int) -> Response:
    """Replies with the document as in the list, its other `columns`, and its `sentences`. Each
    sentence is `{id, start, end, text, gold}`, with the `gold` of every project that you
    organize. Offsets are code points in the document, end excluded.
    """
    return _document(request, corpus_id, position)


@endpoint(POST=Call("Join or cut sentences", Correction))
def split(request: ApiRequest, corpus_id: int, position: int) -> Response:
    """Send `join` or `cut`. Replies with the document. Its later sentences are renumbered, and
    in each project the changed sentences get new items, without suggestions. The call is refused
    when:

    - any sentence of the document has an answer or gold, also through an identical sentence;
    - a changed sentence was given to an annotator who has not skipped it, or a question cites
      it;
    - a project's candidate words cite the document, or a project on the corpus is being
      prepared;
    - the document was imported unsplit, or with its own sentence ids.
    """
    correct_split(request.user, corpus_id, position, **validated(Correction, request.data))
    return _document(request, corpus_id, position)


@endpoint(GET="Read the gold's statistics", POST="Count the gold's statistics again")
def gold_statistics(request: ApiRequest, project_id: int) -> Response:
    """Counts labels, and the 20 most frequent targets and opinion words or phrases by polarity.
    Replies `{figures, current, counted_at, job}`. By name, `fields` and `mark_fields` count each
    field's `options`, a grid's `rows`, or a number's `n`, `mean` and `bins` (from their lower
    ends). `spans` has the most frequent strings of each further span.

    Above 5,000 items, a job counts and the result is stored, and is never `current`. `figures`
    is null until the first count ends. `GET` starts a new count if the last is ten minutes old,
    and `POST` starts one at once.
    """
    again = request.method == "POST"
    return Response(services.gold_statistics_for(request.user, project_id, again=again).describe())


def _document(request: ApiRequest, corpus_id: int, position: int) -> Response:
    corpus = ready_corpus_for(request.user, corpus_id)
    found = get_object_or_404(documents_of(corpus), position=position)
    sentences = list(found.sentences.order_by("number"))
    settled = services.settled_items(services.organized_projects(request.user, corpus), sentences)
    rows = [
        {
            "id": sentence.key,
            "start": sentence.start,
            "end": sentence.end,
            "text": found.text[sentence.start : sentence.end],
            "gold": [_gold(item) for item in settled[sentence.pk]],
        }
        for sentence in sentences
    ]
    columns = arranger(found.corpus.column_names)(found.columns)
    return Response(describe_document(found) | {"columns": columns, "sentences": rows})


def _gold(item: Item) -> dict[str, object]:
    assert item.gold
    topic = {"topic": item.topic.key} if item.topic else {}
    return {"project": item.project_id, **topic, **item.gold.answer, "basis": item.gold.basis}
