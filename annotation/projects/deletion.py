"""A project without answers can be deleted. Any other project is archived instead."""

from django.db import models, transaction

from annotation import hooks
from annotation.access import locked_project, require_idle
from annotation.models import (
    Member,
    Project,
    Topic,
)
from annotation.projects.dependents import PARTS, has_work_after_locking, is_depended_on
from annotation.projects.filling import DocumentRange, start_filling
from annotation.projects.settings import change_settings
from annotation.queue.counts import assignments_in
from annotation.queue.rebuilding import rebuild_after
from baobian.audit import record
from baobian.db import WriteThrottle, delete_in_batches
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import cancel_jobs, start_job
from baobian.models import Job, User
from baobian.stamps import require_unchanged
from corpus.documents.statistics_cache import forget_project
from corpus.queries import excluded_documents

DELETE_JOB = "delete-project"


@transaction.atomic
def delete_project(actor: User, project_id: int, *, seen: str | None = None) -> Job | None:
    """Returns the deletion job, or None if the project was archived instead.

    `seen` is the stamp of whether the actor was told that it would be archived.
    """
    project = locked_project(actor, project_id)
    require_idle(project)
    if project.transfers.filter(job__state__in=Job.ACTIVE).exists():
        raise ConflictError(
            gettext_noop("Labels are being imported. Wait until the import has finished.")
        )
    is_kept = is_depended_on(project) or has_work_after_locking(project)
    require_unchanged(seen, is_kept)
    if is_kept:
        change_settings(actor, project.pk, state=Project.State.ARCHIVED)
        return None
    # End all leases, and prevent new ones.
    assignments_in(project).delete()
    project.members.update(is_active=False)
    # Like a project whose preparation has failed, it is now hidden from everyone.
    Project.objects.filter(pk=project.pk).update(state=Project.State.PREPARING)
    message = gettext_noop("Deleted the project “%(name)s”.")
    record(actor, message, project=project.pk, name=project.name)
    return start_job(actor, DELETE_JOB, project.name, project=project.pk)


def delete_project_rows(project: Project) -> None:
    """Delete a hidden project in short batches. It may be called again after a crash.

    A project that turns out to have answers is restored as archived.
    """
    cancel_jobs(Job.objects.filter(parameters__project=project.pk).exclude(kind=DELETE_JOB))
    with transaction.atomic():
        hooks.notify(hooks.BEFORE_DELETING, project)
    if is_depended_on(project):
        _restore(project)
        return
    for model in PARTS:
        rows = _rows(model, project)
        if model in (Member, Topic):
            rows.delete()  # These are few, and may cascade to other apps.
        else:
            delete_in_batches(rows)
    forget_project(project.corpus_id, project.pk)
    project.delete()


def _restore(project: Project) -> None:
    """Items without answers may already be deleted. A job creates them again."""
    hidden = Project.objects.filter(pk=project.pk, state=Project.State.PREPARING)
    throttle, position = WriteThrottle(), 0
    while True:
        with throttle.take():
            # Two workers may close one job.
            if not (held := hidden.select_for_update(no_key=True).first()):
                return
            if not position and not held.occurrences.exists():
                _recount_first_items(held)
            if not (position := rebuild_after(held, position)):
                hidden.update(state=Project.State.ARCHIVED)
                message = gettext_noop("The project holds work, so it was archived, not deleted.")
                record(held.owner, message, project=held.pk)
                excluded = excluded_documents(held.corpus).values_list("pk", flat=True)
                scope = DocumentRange(count=held.documents_seen, left_out=list(excluded))
                start_filling(held.owner, held, scope=scope)
                return


def _recount_first_items(project: Project) -> None:
    """Items are deleted after the occurrences, so no item is lost while any occurrence exists."""
    project.calibration = project.items.filter(position__lte=project.calibration).count()
    project.picked = project.items.filter(position__lte=project.picked).count()
    project.save(update_fields=["calibration", "picked"])


def _rows(model: type[models.Model], project: Project) -> models.QuerySet:
    return model._base_manager.filter(**{PARTS[model]: project.pk})
