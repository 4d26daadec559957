"""Follow and cancel background jobs."""

from rest_framework.response import Response

from baobian.api.endpoints import ApiRequest, Call, endpoint
from baobian.jobs import services
from baobian.models import Job

_JOB = {"id": int, "state": Job.State, "progress": float, "error": str | None}


@endpoint(GET=Call("Follow a job", reply=_JOB))
def job(request: ApiRequest, job_id: int) -> Response:
    """`state` is `queued`, `running`, `done`, `failed` or `cancelled`. `progress` goes from 0 to
    1, and `error` says why a job failed.
    """
    return _describe(services.job_for(request.user, job_id))


@endpoint(POST=Call("Cancel a job", reply=_JOB))
def cancel(request: ApiRequest, job_id: int) -> Response:
    """Replies as `GET jobs/{job_id}/` does. A running job stops at its next batch."""
    return _describe(services.cancel_job(request.user, job_id))


def _describe(job: Job) -> Response:
    return Response(
        {
            "id": job.pk,
            "kind": job.kind,
            "state": job.state,
            "progress": round(job.progress, 4),
            "error": services.error_of(job),
        }
    )
