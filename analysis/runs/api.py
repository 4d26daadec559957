from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from analysis.models import Run
from analysis.runs import services
from annotation.access import project_to_organize
from baobian.api.endpoints import STARTED, ApiRequest, Call, endpoint, validated
from baobian.jobs.services import error_of


class NewRun(serializers.Serializer):
    file = serializers.FileField()
    name = serializers.CharField(max_length=200, default="", allow_blank=True)
    track = serializers.CharField(default="", allow_blank=True)


@endpoint(
    GET="List a project's runs",
    POST=Call("Score a run against a project's gold", NewRun, reply=STARTED),
)
def runs(request: ApiRequest, project_id: int) -> Response:
    project = project_to_organize(request.user, project_id)
    if request.method == "GET":
        return Response(
            [_describe(run) for run in project.runs.select_related("job").order_by("pk")]
        )
    run = services.submit_run(request.user, project_id, **validated(NewRun, request.data))
    return Response(_describe(run), status=201)


@endpoint(GET="Read a run's scores and errors")
def run(request: ApiRequest, run_id: int) -> Response:
    return Response(_describe(services.run_for(request.user, run_id)))


def _describe(run: Run) -> dict[str, Any]:
    return {
        "id": run.pk,
        "job": run.job_id,
        "name": run.name,
        "track": run.track,
        "state": run.job.state,
        "error": error_of(run.job),
        "errors": services.errors_of(run),
        "warnings": services.warnings_of(run),
        "scores": run.scores,
    }
