"""Decide when a project's model needs a job. The sweep is cheap, and starts no idle jobs."""

from datetime import timedelta
from math import ceil

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from analysis.learning.learners import current_model
from analysis.learning.priority import coming_items, reserve_of
from analysis.models.learning import Learner
from annotation.models import Item, Project, Resolution
from annotation.queue.counts import item_count
from baobian.jobs.services import start_job
from baobian.models import Job, User

LEARN_JOB = "learn"
LEAST_NEW_GOLD, GROWTH = 30, 1.3
_RETRY_DELAY = timedelta(minutes=30)


def gold_count(project: Project) -> int:
    return project.items.filter(state=Item.State.SETTLED).count()


def next_gold_after(project: Project, gold: int) -> int:
    """The gold count for the next training. The last training uses the whole project."""
    return max(gold + LEAST_NEW_GOLD, min(ceil(gold * GROWTH), item_count(project)))


def needs_predictions(learner: Learner) -> bool:
    shows = learner.project.suggest_to != Project.SuggestTo.NOBODY
    return learner.is_on and (shows or learner.orders_actively)


def start_retraining(actor: User, learner: Learner) -> Job:
    """Reuse an active job if there is one. The caller holds the learner's lock."""
    if not (learner.job and learner.job.is_active):
        learner.job = start_job(actor, LEARN_JOB, learner.project.name, project=learner.pk)
        learner.save(update_fields=["job"])
    return learner.job


def sweep_learners() -> None:
    learners = Learner.objects.filter(is_on=True, project__state=Project.State.OPEN)
    idle = learners.exclude(job__state__in=Job.ACTIVE)
    for learner in idle.select_related("project", "job", "fit").defer("fit__taught"):
        if not is_waiting_to_retry(learner.job) and _is_due(learner):
            with transaction.atomic():
                same = Learner.objects.filter(pk=learner.pk, is_on=True, job=learner.job)
                if same.select_for_update(no_key=True).exists():
                    start_retraining(learner.project.owner, learner)


def is_waiting_to_retry(job: Job | None) -> bool:
    """Wait after a failed or cancelled job, because a retry would probably end the same way."""
    if not job or job.state == Job.State.DONE:
        return False
    return timezone.now() < job.touched_at + _RETRY_DELAY


def _is_due(learner: Learner) -> bool:
    project = learner.project
    if not current_model(learner) or _has_enough_gold(learner):
        return True
    if not needs_predictions(learner):
        return False
    return not set(learner.served).issuperset(coming_items(project, reserve_of(project)))


def _has_enough_gold(learner: Learner) -> bool:
    newest = Resolution.objects.aggregate(newest=Max("pk"))["newest"] or 0
    if newest < learner.count_at:
        return False
    if (missing := learner.next_gold - gold_count(learner.project)) > 0:
        same = Learner.objects.filter(pk=learner.pk, next_gold=learner.next_gold)
        same.update(count_at=newest + missing)
    return missing <= 0
