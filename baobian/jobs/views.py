from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from baobian.http import UserRequest
from baobian.jobs import services
from baobian.jobs.registry import JOB_KINDS
from baobian.models import Job


@require_safe
def job_page(request: UserRequest, job_id: int) -> HttpResponse:
    job = services.job_for(request.user, job_id)
    kind = JOB_KINDS[job.kind]
    if job.state == Job.State.DONE:
        return redirect(kind.result_url(job))
    if job.state == Job.State.FAILED and kind.asks(job):
        return redirect(kind.retry_url(job))
    context = {
        "job": job,
        "title": kind.title,
        "error": services.error_of(job),
        "retry_url": kind.retry_url(job),
    }
    return render(request, "baobian/jobs/job.html", context)


@require_POST
def cancel(request: UserRequest, job_id: int) -> HttpResponse:
    services.cancel_job(request.user, job_id)
    return redirect("job", job_id)
