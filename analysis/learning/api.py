from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.learning import labellings as labelling
from analysis.learning import services, suggesting, suspected_errors
from annotation.access import project_to_organize
from baobian.api.endpoints import FILE, JOB, STARTED, ApiRequest, Call, endpoint, formats, validated

_RowFormat = formats(*labelling.FORMATS)


class Switches(serializers.Serializer):
    # Null too means no change, or a posted form would turn off what it does not name.
    on = serializers.BooleanField(required=False, allow_null=True)
    threshold = serializers.FloatField(required=False)
    active_ordering = serializers.BooleanField(required=False, allow_null=True)
    lexicons = serializers.ListField(child=serializers.IntegerField(), required=False)


class NewLabelling(serializers.Serializer):
    corpus = serializers.IntegerField(min_value=1, max_value=2**63 - 1)


class OutsideSuggestions(serializers.Serializer):
    method = serializers.CharField(max_length=40, default="outside")
    rows = serializers.ListField(
        child=serializers.DictField(), min_length=1, max_length=suggesting.MOST_ROWS
    )


@endpoint(
    GET="Read the state of a project's model",
    POST=Call("Turn learning on or off, or tune it", Switches),
)
def learning(request: ApiRequest, project_id: int) -> Response:
    project_to_organize(request.user, project_id)
    if request.method == "POST":
        services.change_learning(request.user, project_id, **validated(Switches, request.data))
    return Response(services.describe_learning(request.user, project_id))


@endpoint(POST=Call("Train the model now", reply=JOB))
def train(request: ApiRequest, project_id: int) -> Response:
    return Response({"job": services.train_now(request.user, project_id).pk}, status=202)


@endpoint(GET="List gold that the model doubts", POST=Call("Look for doubtful gold", reply=JOB))
def doubts(request: ApiRequest, project_id: int) -> Response:
    if request.method == "POST":
        return Response(
            {"job": suspected_errors.look_for_errors(request.user, project_id).pk}, status=202
        )
    found = suspected_errors.list_errors(request.user, project_id)
    return Response({"doubts": list(map(suspected_errors.describe_error, found))})


@endpoint(
    GET="List machine labellings",
    POST=Call("Have the model label a corpus", NewLabelling, reply=STARTED),
)
def labellings(request: ApiRequest, project_id: int) -> Response:
    found = labelling.labellings_of(request.user, project_id)
    if request.method == "GET":
        return Response(list(map(labelling.describe_labelling, found)))
    corpus_id = validated(NewLabelling, request.data)["corpus"]
    made = labelling.label_corpus(request.user, project_id, corpus_id)
    return Response({"id": made.pk, "job": made.job_id}, status=202)


@endpoint(GET=Call("Download a machine labelling", query=_RowFormat, reply=FILE))
def labelled_rows(request: ApiRequest, project_id: int, labelling_id: int) -> HttpResponseBase:
    format = validated(_RowFormat, request.query_params)["as"]
    return labelling.download_labelling(request.user, project_id, labelling_id, format)


@endpoint(POST=Call("Send your own model's suggestions", OutsideSuggestions))
def suggestions(request: ApiRequest, project_id: int) -> Response:
    project_to_organize(request.user, project_id)
    posted = validated(OutsideSuggestions, request.data)
    return Response(suggesting.post_suggestions(request.user, project_id, **posted))
