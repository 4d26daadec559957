"""The job that makes a release. A retry starts again, because a release is one snapshot."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from annotation import hooks
from annotation.models import Project
from annotation.models.releases import Release
from annotation.releases.building import ReleaseBuilder
from annotation.releases.services import RELEASE_JOB
from baobian import audit
from baobian.errors import gettext_noop
from baobian.home import home
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from baobian.snapshots import snapshot

_CHOICES = ("description", "seed", "dev_percent", "test_percent")


def _release(attempt: Attempt) -> None:
    job, choices = attempt.job, attempt.job.parameters
    with (
        # Not in /tmp, which is often kept in memory.
        TemporaryDirectory(dir=home() / "cache", prefix=choices["stem"]) as folder,
        translation.override(choices["language"]),
    ):
        attempt.record(progress=0.05)
        with snapshot():
            project = Project.objects.select_related("corpus").get(pk=choices["project"])
            release = Release(project=project, job=job, **{key: choices[key] for key in _CHOICES})
            draft = ReleaseBuilder(release, Path(folder))
            draft.read_project()
        attempt.record(progress=0.5)
        draft.write_rows()
        attempt.record(progress=0.8)
        with draft.pack().open("rb") as archive:
            release.sha256 = hashlib.file_digest(archive, "sha256").hexdigest()
            release.size = archive.tell()
            release.archive = default_storage.save(_stored_name(job, job.attempt), File(archive))
    try:
        with attempt.last_step():
            release.save()
            message = gettext_noop("Made release %(number)s.")
            audit.record(job.owner, message, project=project.pk, number=release.number)
            hooks.notify(hooks.AFTER_RELEASING, release)
    finally:
        _delete_unless_released(release.archive)


def _close(job: Job) -> None:
    """Delete the files left by workers that were killed."""
    for attempt in range(1, job.attempt + 1):
        _delete_unless_released(_stored_name(job, attempt))
    for folder in (home() / "cache").glob(f"{job.parameters['stem']}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _stored_name(job: Job, attempt: int) -> str:
    return f"{job.parameters['stem']}-{attempt}.zip"


def _delete_unless_released(name: str) -> None:
    if not Release.objects.filter(archive=name).exists():
        default_storage.delete(name)


JOBS = {
    RELEASE_JOB: JobKind(
        title=_("Making a release"),
        run=_release,
        close=_close,
        result_url=lambda job: reverse(
            "release", args=[job.release.project_id, job.release.number]
        ),
        retry_url=lambda job: reverse("releases", args=[job.parameters["project"]]),
    ),
}
