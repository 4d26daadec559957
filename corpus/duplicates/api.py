from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from corpus import access
from corpus.documents.api import Window
from corpus.duplicates import services


class NewScan(serializers.Serializer):
    threshold = serializers.FloatField(required=False)


class Positions(serializers.Serializer):
    positions = serializers.ListField(child=serializers.IntegerField())
    aside = serializers.BooleanField(default=True)


class Copies(serializers.Serializer):
    scan = serializers.IntegerField()
    group = serializers.IntegerField(min_value=1, max_value=2**31 - 1, required=False)
    identical = serializers.BooleanField(default=False)


@endpoint(
    GET=Call("List near-duplicates, by group", query=Window),
    POST=Call("Look for near-duplicates", NewScan, reply=JOB),
)
def duplicates(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "POST":
        asked = validated(NewScan, request.data)
        job = services.start_scan(request.user, corpus_id, **asked)
        return Response({"job": job.pk}, status=202)
    window = validated(Window, request.query_params)
    if not (scan := services.finished_scan(corpus)):
        return Response({"scan": None, "copies": [], "next": None})
    first = max(window["start"], 1)
    stop = first + window["limit"]
    return Response(
        {
            "scan": scan.pk,
            "threshold": scan.threshold,
            "current": scan.document_count == corpus.document_count,
            "groups": scan.group_count,
            "copies": list(services.copy_rows(scan, first, stop)),
            "next": stop if stop <= scan.group_count else None,
        }
    )


@endpoint(POST=Call("Set a scan's copies aside", Copies))
def copies_aside(request: ApiRequest, corpus_id: int) -> Response:
    access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Copies, request.data)
    count = services.set_copies_aside(request.user, corpus_id, asked.pop("scan"), **asked)
    return Response({"changed": count})


@endpoint(POST=Call("Set documents aside, or bring them back", Positions))
def aside(request: ApiRequest, corpus_id: int) -> Response:
    access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Positions, request.data)
    return Response({"changed": services.set_aside(request.user, corpus_id, **asked)})
