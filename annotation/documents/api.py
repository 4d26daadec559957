from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from annotation.documents import services
from annotation.documents.splits import correct_split
from annotation.models import Item
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from corpus.access import ready_corpus_for
from corpus.documents.api import describe_document
from corpus.queries import documents_of


class Correction(serializers.Serializer):
    join = serializers.IntegerField(required=False)
    cut = serializers.IntegerField(required=False)


@endpoint(GET="Read a document with its sentences and gold")
def document(request: ApiRequest, corpus_id: int, position: int) -> Response:
    return _document(request, corpus_id, position)


@endpoint(POST=Call("Join or cut sentences", Correction))
def split(request: ApiRequest, corpus_id: int, position: int) -> Response:
    correct_split(request.user, corpus_id, position, **validated(Correction, request.data))
    return _document(request, corpus_id, position)


@endpoint(GET="Read the gold's statistics", POST="Count them again")
def gold_statistics(request: ApiRequest, project_id: int) -> Response:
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
    return Response(describe_document(found) | {"columns": found.columns, "sentences": rows})


def _gold(item: Item) -> dict[str, object]:
    assert item.gold
    topic = {"topic": item.topic.key} if item.topic else {}
    return {"project": item.project_id, **topic, **item.gold.answer, "basis": item.gold.basis}
