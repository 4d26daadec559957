from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.llm.trials import TRIAL_JOB, run_trial
from analysis.models.llm import Trial
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job


def _llm_page(job: Job) -> str:
    return reverse("llm", args=[job.parameters["project"]])


def _trial_page(job: Job) -> str:
    trial = Trial.objects.filter(job=job).values_list("pk", flat=True).first()
    return reverse("trial", args=[job.parameters["project"], trial]) if trial else _llm_page(job)


JOBS = {
    # It is short, so it does not wait behind the passes in their queue.
    TRIAL_JOB: JobKind(
        title=_("Trying a prompt"),
        run=run_trial,
        result_url=_trial_page,
        retry_url=_llm_page,
        queue=MODELS,
    ),
}
