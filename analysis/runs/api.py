"""Score runs against a project's gold."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from analysis.models import Run
from analysis.runs import services
from annotation.access import project_to_organize
from baobian.api.endpoints import STARTED, ApiRequest, Call, endpoint, validated
from baobian.fields import model_field
from baobian.jobs.services import error_of


class NewRun(serializers.Serializer):
    file = serializers.FileField(
        help_text="Rows as in the gold export, COAE-style lines or a TREC run. It may be zipped."
    )
    name = model_field(
        Run, "name", default="", allow_blank=True, help_text="By default the file's name."
    )
    track = serializers.CharField(
        default="", allow_blank=True, help_text="By default the project's kind."
    )


@endpoint(
    GET=Call("List a project's runs", description="Gives each run as `GET runs/ID/` does."),
    POST=Call(
        "Score a run against a project's gold",
        NewRun,
        reply=STARTED,
        description="""When the job is done, `GET runs/ID/` has the run's `scores`. Gives 409 if no
        item is settled yet.
        """,
    ),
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
    """Gives its `name`, `track`, `job`, that job's `state` and `error`, the file's `errors` and
    `warnings`, and the `scores`, which are null until it is scored.
    """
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
