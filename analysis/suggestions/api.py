"""Pre-annotate a project's items."""

from typing import Any

from django.db.models import Count
from rest_framework.response import Response

from analysis.llm.api import Consent
from analysis.method_settings.api import NewMethodSettings
from analysis.method_settings.services import describe_settings
from analysis.models import Preannotation
from analysis.suggestions import services
from annotation.access import project_to_organize
from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated


class NewPass(NewMethodSettings, Consent):
    pass


@endpoint(
    GET=Call(
        "List the passes of suggestions",
        description="""Gives each pass's `job`, `state`, the number of items `suggested`, and its
        `method`, `parameters`, `seed` and `lexicons`. `not_predicted` names the scheme's fields
        and spans that it left empty, and `failed` counts the items that `GET failures/` lists.
        """,
    ),
    POST=Call(
        "Make suggestions",
        NewPass,
        reply=JOB,
        description="""Runs a method once over every open item. While a pass with the same settings
        is running, the reply is that pass's job.
        """,
    ),
)
def preannotate(request: ApiRequest, project_id: int) -> Response:
    project = project_to_organize(request.user, project_id)
    if request.method == "GET":
        passes = (
            project.preannotations.select_related("job")
            .annotate(failed=Count("job__failures"))
            .order_by("pk")
        )
        return Response([_describe(each) | {"failed": each.failed} for each in passes])
    work = services.preannotate(request.user, project_id, **validated(NewPass, request.data))
    return Response({"job": work.job_id}, status=202)


def _describe(work: Preannotation) -> dict[str, Any]:
    facts = {"job": work.job_id, "state": work.job.state, "suggested": work.suggested}
    return facts | {"not_predicted": work.not_predicted} | describe_settings(work)
