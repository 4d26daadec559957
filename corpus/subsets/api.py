from rest_framework import serializers
from rest_framework.response import Response

from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from corpus import access
from corpus.subsets import services


class NewSubset(serializers.Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField()
    by = serializers.ChoiceField(services.STRATA, default="")
    seed = serializers.IntegerField(required=False)


@endpoint(GET="List subsets", POST=Call("Draw a subset", NewSubset, reply=JOB))
def subset_list(request: ApiRequest, corpus_id: int) -> Response:
    corpus = access.ready_corpus_for(request.user, corpus_id)
    if request.method == "GET":
        return Response([services.describe(each) for each in corpus.subsets.order_by("pk")])
    job = services.draw_subset(request.user, corpus_id, **validated(NewSubset, request.data))
    return Response({"job": job.pk}, status=202)


@endpoint(DELETE="Delete a subset")
def subset(request: ApiRequest, corpus_id: int, subset_id: int) -> Response:
    services.delete_subset(request.user, corpus_id, subset_id)
    return Response(status=204)
