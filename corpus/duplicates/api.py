"""Find near-duplicates, and exclude documents."""

from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.api.paging import PositionPaging
from corpus import access
from corpus.duplicates import services


class NewScan(serializers.Serializer):
    threshold = serializers.FloatField(
        required=False,
        help_text="The least similarity of a copy, from 0.5 to 1. The default is 0.7.",
    )


class Positions(serializers.Serializer):
    positions = serializers.ListField(
        child=serializers.IntegerField(), help_text="The `position` of each document."
    )
    aside = serializers.BooleanField(default=True, help_text="False restores them.")


class Copies(serializers.Serializer):
    scan = serializers.IntegerField(help_text="The `scan` that the list of near-duplicates gave.")
    group = serializers.IntegerField(
        min_value=1,
        max_value=2**31 - 1,
        required=False,
        help_text="Exclude only this group's copies.",
    )
    identical = serializers.BooleanField(
        default=False, help_text="Exclude only the identical copies."
    )


@endpoint(
    GET=Call(
        "List near-duplicates, by group",
        query=PositionPaging,
        description="""Replies `{scan, threshold, current, groups, copies, next}` for the last
        finished scan. `start` and `limit` count groups. `current` is false once documents have
        been added. Before the first scan, `scan` is null.""",
    ),
    POST=Call(
        "Find near-duplicates",
        NewScan,
        reply=JOB,
        description="""Similarity is the Jaccard index of two documents' character trigrams,
        ignoring script, width, case, spaces and punctuation. Copies are only flagged. The reply
        is 409 while another scan is running.""",
    ),
)
def duplicates(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "POST":
        asked = validated(NewScan, request.data)
        job = services.start_scan(request.user, corpus_id, **asked)
        return Response({"job": job.pk}, status=202)
    paging = validated(PositionPaging, request.query_params)
    if not (scan := services.finished_scan(corpus)):
        return Response({"scan": None, "copies": [], "next": None})
    first = max(paging["start"], 1)
    stop = first + paging["limit"]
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


@endpoint(POST=Call("Exclude the copies that a scan found", Copies))
def exclude_copies(request: ApiRequest, corpus_id: int) -> Response:
    """Skips the groups whose original is excluded. Replies `{changed}`, the number of documents
    that changed.
    """
    access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Copies, request.data)
    count = services.exclude_copies(request.user, corpus_id, asked.pop("scan"), **asked)
    return Response({"changed": count})


@endpoint(POST=Call("Exclude documents, or restore them", Positions))
def exclude(request: ApiRequest, corpus_id: int) -> Response:
    """An excluded document is left out of new projects, subsets and scans, and stays in existing
    projects and subsets. Replies `{changed}`, the number of documents that changed.
    """
    access.ready_corpus_for(request.user, corpus_id)
    asked = validated(Positions, request.data)
    return Response({"changed": services.set_excluded(request.user, corpus_id, **asked)})
