"""Change a project's learning settings, and report on its model."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from analysis.learning.learners import can_learn, locked_learner, stored_lexicons
from analysis.learning.priority import demote, promoted_items
from analysis.learning.retraining import start_retraining
from analysis.method_settings.services import choose_lexicons
from analysis.methods.learned import LEARNED, default_threshold
from analysis.methods.schemes import added_parts
from analysis.models.learning import Learner
from annotation.access import locked_project, project_to_organize
from annotation.models import Project
from annotation.queue.counts import item_count
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import error_of
from baobian.models import Job, User

_SWITCHED = {
    ("is_on", True): gettext_noop("Switched learning on."),
    ("is_on", False): gettext_noop("Switched learning off."),
    ("orders_actively", True): gettext_noop("Switched active ordering on."),
    ("orders_actively", False): gettext_noop("Switched active ordering off."),
}
_FIT_FACTS = (
    *("method", "trained_on", "held_out", "score", "rival_score"),
    *("is_adopted", "created_at"),
)


@transaction.atomic
def change_learning(
    actor: User,
    project_id: int,
    *,
    on: bool | None = None,
    threshold: float | None = None,
    active_ordering: bool | None = None,
    lexicons: Sequence[int] | None = None,
) -> None:
    """None leaves a setting as it is."""
    project = locked_project(actor, project_id)
    learner = locked_learner(project)
    on = learner.is_on if on is None else on
    if active_ordering and not on:
        raise InputError(gettext_noop("Active ordering needs learning to be on."))
    ordering = on and (learner.orders_actively if active_ordering is None else active_ordering)
    if threshold is None and on:
        threshold = _threshold_of(project, learner)
    if threshold is not None:
        _set_threshold(actor, project, learner, threshold)
    if lexicons is not None:
        _set_lexicons(actor, learner, lexicons)
    wanted = {"is_on": on, "orders_actively": ordering}
    changed = {name: value for name, value in wanted.items() if getattr(learner, name) != value}
    for name, value in changed.items():
        setattr(learner, name, value)
        record(actor, _SWITCHED[name, value], project=project.pk)
    if changed:
        learner.served = []
        learner.save(update_fields=[*changed, "served"])
        if not ordering:
            demote(project, promoted_items(project))
        if on:
            start_retraining(actor, learner)


@transaction.atomic
def train_now(actor: User, project_id: int) -> Job:
    learner = locked_learner(locked_project(actor, project_id))
    if not learner.is_on:
        raise ConflictError(gettext_noop("Switch learning on first."))
    learner.next_gold = learner.count_at = 0
    learner.save(update_fields=["next_gold", "count_at"])
    return start_retraining(actor, learner)


def describe_learning(actor: User, project_id: int) -> dict[str, Any]:
    project = project_to_organize(actor, project_id)
    found = Learner.objects.select_related("job").defer("served").filter(project=project).first()
    learner = found or Learner(project=project)
    fits = found.fits.order_by("pk").values("pk", "predicts", *_FIT_FACTS) if found else ()
    curve = [
        {name: fit[name] for name in _FIT_FACTS} | {"is_in_use": fit["pk"] == learner.fit_id}
        for fit in fits
    ]
    predicted = {name for fit in fits if fit["pk"] == learner.fit_id for name in fit["predicts"]}
    parts = added_parts(project.scheme) if learner.fit_id else ()
    job = learner.job
    will_fit = learner.is_on and 0 < learner.next_gold <= item_count(project)
    return {
        "available": can_learn(project),
        "on": learner.is_on,
        "threshold": _threshold_of(project, learner),
        "active_ordering": learner.orders_actively,
        "lexicons": [each.pk for each in stored_lexicons(learner.lexicons)],
        "was_reordered": project.was_reordered,
        "next_fit_at": learner.next_gold if will_fit else None,
        "job": job and {"id": job.pk, "state": job.state, "error": error_of(job)},
        "model": next((fit for fit in curve if fit["is_in_use"]), None),
        "not_predicted": [part.name for part in parts if part.name not in predicted],
        "curve": curve,
    }


def _threshold_of(project: Project, learner: Learner) -> float:
    """Until learning is first switched on, an unset threshold means the kind's default."""
    if learner.has_threshold or learner.job_id or project.least_confidence:
        return project.least_confidence
    return default_threshold(project.scheme)


def _set_threshold(actor: User, project: Project, learner: Learner, threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise InputError(gettext_noop("The threshold must be from 0 to 1."))
    learner.has_threshold = True
    learner.save(update_fields=["has_threshold"])
    if threshold != project.least_confidence:
        Project.objects.filter(pk=project.pk).update(least_confidence=threshold)
        message = gettext_noop("Set the threshold for suggestions to %(threshold)s.")
        record(actor, message, project=project.pk, threshold=threshold)


def _set_lexicons(actor: User, learner: Learner, ids: Sequence[int]) -> None:
    in_use = stored_lexicons(learner.lexicons)
    chosen = choose_lexicons(actor, ids, LEARNED.lexicon_use.parts, in_use)
    if chosen != in_use:
        learner.lexicons = [each.pk for each in chosen]
        learner.save(update_fields=["lexicons"])
        message = gettext_noop("Chose the model's lexicons: %(names)s.")
        record(actor, message, project=learner.pk, names=", ".join(map(str, chosen)) or "—")
        if learner.is_on:
            start_retraining(actor, learner)
