"""An organizer's bulk changes to items. They run as jobs, so that annotators are not blocked."""

from array import array
from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.access import locked_project, require_prepared
from annotation.guidelines.examples import examples_among
from annotation.models import Assignment, Item, Member, Project
from annotation.queue.state import advance, lock_items
from baobian import audit
from baobian.db import BATCH
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.stamps import require_unchanged
from baobian.uploads import read_upload, stored

REOPEN_JOB, REQUEUE_JOB, WITHDRAW_JOB, REJUDGE_JOB = "reopen", "requeue", "withdraw", "rejudge"


def reopen_items(actor: User, project_id: int, item_ids: Iterable[int]) -> Job:
    require_not_archived(project := _prepared(actor, project_id))
    message = gettext_noop("Reopened items: %(count)s.")
    return _start(actor, project, REOPEN_JOB, item_ids, message)


def requeue_skipped(actor: User, project_id: int, item_ids: Iterable[int] | None = None) -> Job:
    project = _prepared(actor, project_id)
    skips = Assignment.objects.filter(
        member__in=project.members.values("pk"), state=Assignment.State.SKIPPED, item__gold=None
    )
    skipped = set(skips.values_list("item", flat=True))
    chosen = skipped if item_ids is None else skipped.intersection(item_ids)
    message = gettext_noop("Requeued skipped items: %(count)s.")
    return _start(actor, project, REQUEUE_JOB, chosen, message)


def withdraw_answers(actor: User, project_id: int, username: str, seen: str | None = None) -> Job:
    """The answers are kept but no longer count. `seen` is the stamp of their number."""
    require_not_archived(project := _prepared(actor, project_id))
    member = get_object_or_404(project.members, user__username=username)
    item_ids = list(active_answers(member).values_list("item", flat=True))
    require_unchanged(seen, len(item_ids))
    message = gettext_noop("Withdrew the answers of %(name)s: %(count)s.")
    return _start(actor, project, WITHDRAW_JOB, item_ids, message, member=member.pk, name=username)


def active_answers(member: Member) -> QuerySet[Assignment]:
    return member.assignments.exclude(judgment=None).exclude(state=Assignment.State.WITHDRAWN)


def apply_arbitration(actor: User, project_id: int) -> Job:
    """Route each open disagreement according to the project's new arbitration setting."""
    project = _prepared(actor, project_id)
    differing = project.items.filter(state__in=[Item.State.THIRD, Item.State.DISPUTED])
    if not project.third_seat:  # A majority is then gold only while disagreements are voted on.
        differing |= project.items.filter(gold__basis__in=["majority", "merged"])
    message = gettext_noop("Sent disagreements the new way: %(count)s.")
    return _start(actor, project, REJUDGE_JOB, differing.values_list("pk", flat=True), message)


def set_checks(actor: User, project_id: int, item_ids: Iterable[int], is_check: bool) -> int:
    """A check must be settled and not a guideline example. Returns how many items changed."""
    project = _prepared(actor, project_id)
    items = project.items.exclude(gold=None) if is_check else project.items.all()
    changed, rest = 0, iter(sorted(item_ids))
    while batch := list(islice(rest, BATCH)):
        with transaction.atomic():
            project = locked_project(actor, project_id)  # No example is added meanwhile.
            # Locked in the order in which everyone else locks items.
            chosen = items.filter(pk__in=batch, is_check=not is_check).order_by("pk")
            if is_check:
                chosen = chosen.exclude(pk__in=examples_among(chosen, project))
            locked = list(chosen.select_for_update(no_key=True).values_list("pk", flat=True))
            changed += Item.objects.filter(pk__in=locked).update(is_check=is_check)
            # End the leases on items that are no longer checks.
            held = Assignment.objects.filter(item__in=locked, state=Assignment.State.LEASED)
            advance(lock_items(project, list(held.values_list("item", flat=True))))
    if changed:
        message = (
            gettext_noop("Made items hidden checks: %(count)s.")
            if is_check
            else gettext_noop("Stopped using items as hidden checks: %(count)s.")
        )
        audit.record(actor, message, project=project.pk, count=changed)
    return changed


def items_of(job: Job) -> array:
    return array("q", read_upload(job.parameters["items"]))


def require_not_archived(project: Project) -> None:
    if project.state == Project.State.ARCHIVED:
        raise ConflictError(
            gettext_noop(
                "The project is archived, so its gold cannot be changed. Restore it first."
            )
        )


def _prepared(actor: User, project_id: int) -> Project:
    require_prepared(project := access.project_to_organize(actor, project_id))
    return project


def _start(
    actor: User, project: Project, kind: str, item_ids: Iterable[int], message: str, **values: Any
) -> Job:
    """The ids are stored in a file, because the job's row is read at every progress request."""
    chosen = array("q", sorted(set(item_ids)))
    with stored(ContentFile(chosen.tobytes())) as name, transaction.atomic():
        locked_project(actor, project.pk)  # It may be being deleted.
        audit.record(actor, message, project=project.pk, count=len(chosen), **values)
        return start_job(actor, kind, project.name, project=project.pk, items=name, **values)
