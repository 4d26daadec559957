"""Start a release, and find an existing one."""

import uuid

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language

from annotation.access import locked_project, project_to_organize
from annotation.models import Item, Project
from annotation.models.releases import Release
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User

RELEASE_JOB = "release"
MAX_SEED = 2**31 - 1
MAX_DESCRIPTION_LENGTH = 5000
_DEFAULT_SPLIT = {"seed": 1, "dev_percent": 10, "test_percent": 10}


def default_split(project: Project) -> dict[str, int]:
    """The last release's settings, which keep each document in the same split."""
    last = project.releases.order_by("number").values(*_DEFAULT_SPLIT).last()
    return dict(last or _DEFAULT_SPLIT)


def release_jobs(project: Project) -> QuerySet[Job]:
    """The release job in progress, if any."""
    open_jobs = Job.objects.filter(is_closed=False, state__in=Job.ACTIVE)
    return open_jobs.filter(kind=RELEASE_JOB, parameters__project=project.pk)


@transaction.atomic
def start_release(
    actor: User, project_id: int, *, description: str = "", language: str = "", **split: int | None
) -> Job:
    """`split` may give `seed`, `dev_percent` and `test_percent`."""
    project = locked_project(actor, project_id)
    given = {name: value for name, value in split.items() if value is not None}
    chosen = default_split(project) | given
    dev, test = chosen["dev_percent"], chosen["test_percent"]
    if min(dev, test) < 0 or dev + test > 100:
        raise InputError(gettext_noop("Dev and test together must be from 0 to 100 percent."))
    if not 0 <= chosen["seed"] <= MAX_SEED:
        raise InputError(gettext_noop("The seed must be from 0 to %(most)s."), most=MAX_SEED)
    if not project.items.filter(state=Item.State.SETTLED).exists():
        raise ConflictError(gettext_noop("No item is settled yet, so there is nothing to release."))
    if release_jobs(project).exists():
        raise ConflictError(gettext_noop("A release of this project is already being made."))
    return start_job(
        actor,
        RELEASE_JOB,
        project.name,
        project=project.pk,
        description=description,
        language=language or get_language(),
        stem=f"release-{uuid.uuid4().hex}",
        **chosen,
    )


def release_for(actor: User, project_id: int, number: int) -> Release:
    return get_object_or_404(project_to_organize(actor, project_id).releases, number=number)
