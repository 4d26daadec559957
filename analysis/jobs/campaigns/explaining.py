"""The job that lists a run's mistakes."""

from django.core.files.base import ContentFile
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.evaluation import list_mistakes
from analysis.models.campaigns import Submission
from analysis.services.campaigns import mistakes
from analysis.services.campaigns.boards import parsed
from analysis.services.campaigns.material import material_for
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JOB_KINDS, JobKind
from baobian.models import Job
from baobian.uploads import delete_upload, stored


def _list(attempt: Attempt) -> None:
    run = Submission.objects.get(pk=attempt.job.parameters["run"])
    is_published = attempt.job.parameters.get("is_published", False)
    track = run.track.as_published() if is_published else run.track
    scores = (
        run.scores.filter(is_published=True) if is_published else run.scores.filter(is_current=True)
    )
    unlisted = scores.filter(mistakes="")
    for score in unlisted.all():
        material = material_for(track, is_development=run.phase.is_development)
        if material.stamp != score.stamp and not is_published:
            raise ConflictError(gettext_noop("The run is being scored again. Ask once that ends."))
        found = list_mistakes(parsed(run), material.gold(), **track.options)
        data, counts = mistakes.pack(found)
        with stored(ContentFile(data)) as name, attempt.step(cursor=0, progress=1):
            if not unlisted.filter(pk=score.pk).update(mistakes=name, mistake_counts=counts):
                delete_upload(name)
    attempt.record(state=Job.State.DONE, progress=1)


JOB_KINDS[mistakes.MISTAKES_JOB] = JobKind(
    title=_("Listing a run's mistakes"),
    run=_list,
    result_url=lambda job: reverse("mistakes", args=[job.parameters["run"]]),
    retry_url=lambda job: reverse("submission", args=[job.parameters["run"]]),
)
