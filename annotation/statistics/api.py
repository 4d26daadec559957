from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.statistics import services
from baobian.api.endpoints import ApiRequest, Call, endpoint, formats, validated
from baobian.downloads import table_download

_WorkFormat = formats("json", "csv", "xlsx")


class Period(serializers.Serializer):
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


@endpoint(GET="Read this part of a project's figures", POST="Count a large project's figures again")
def figures(request: ApiRequest, project_id: int, part: str) -> Response:
    again = request.method == "POST"
    found = services.statistics_for(request.user, project_id, part, again=again)
    return Response(found, status=200 if found["as_of"] else 202)


@endpoint(GET="Count what waits for an organizer")
def waiting(request: ApiRequest, project_id: int) -> Response:
    return Response(services.pending_for(request.user, project_id))


@endpoint(GET=Call("Count each person's work", query=(Period, _WorkFormat)))
def work_done(request: ApiRequest, project_id: int) -> HttpResponseBase:
    project = access.project_to_organize(request.user, project_id)
    rows = services.work_done(request.user, project_id, **validated(Period, request.query_params))
    if (form := validated(_WorkFormat, request.query_params)["as"]) == "json":
        return Response([dict(zip(services.WORK_COLUMNS, row, strict=True)) for row in rows])
    return table_download(list(services.WORK_COLUMNS), rows, f"{project.name}-work", form)
