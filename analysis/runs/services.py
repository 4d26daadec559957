from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from analysis.models import Run
from analysis.scoring import check_run_size, tracks_for
from annotation.access import project_to_organize
from annotation.models import Item
from baobian.errors import ConflictError, InputError, UserError, gettext_noop
from baobian.jobs.services import error_of, start_job
from baobian.models import User
from baobian.uploads import store_upload

SCORE_JOB = "score"


def submit_run(actor: User, project_id: int, *, file: File, name: str = "", track: str = "") -> Run:
    project = project_to_organize(actor, project_id)
    tracks = [each.name for each in tracks_for(project.scheme)]
    if (track := track or tracks[0]) not in tracks:
        raise InputError(
            gettext_noop("This project's gold can score only: %(tracks)s."),
            tracks=", ".join(tracks),
        )
    if not project.items.filter(state=Item.State.SETTLED).exists():
        raise ConflictError(
            gettext_noop("No item is settled yet, so there is no gold to score against.")
        )
    path = PurePath(file.name or "")
    check_run_size(path.name, file.size)
    name, upload = (name or path.stem)[:200], store_upload(file)
    with transaction.atomic():
        job = start_job(actor, SCORE_JOB, name, project=project.pk)
        return Run.objects.create(
            project=project,
            job=job,
            name=name,
            track=track,
            file_name=path.name[-255:],
            upload=upload,
        )


def run_for(actor: User, run_id: int) -> Run:
    run = get_object_or_404(Run.objects.select_related("job"), pk=run_id)
    run.project = project_to_organize(actor, run.project_id)
    return run


def errors_of(run: Run) -> list[str]:
    """Translated errors. A job can also fail for reasons other than the file."""
    found = [UserError.from_json(stored).render(gettext) for stored in run.errors]
    return found or list(filter(None, [error_of(run.job)]))


def warnings_of(run: Run) -> list[str]:
    return [UserError.from_json(stored).render(gettext) for stored in run.warnings]
