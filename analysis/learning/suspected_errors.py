"""Suspected errors: gold that a model trained on the other items disagrees with."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.template.loader import render_to_string

from analysis.learning.learners import locked_learner
from analysis.models.learning import Doubt, Learner
from annotation.access import locked_project, project_to_rule
from annotation.items.blindness import HiddenItems
from annotation.models import Item, Project
from annotation.rulings.services import disputes_on, rule
from baobian.audit import record
from baobian.errors import ConflictError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User

ERROR_SEARCH_JOB = "doubt"


@transaction.atomic
def look_for_errors(actor: User, project_id: int) -> Job:
    project = locked_project(actor, project_id)
    record(actor, gettext_noop("Had a model look for errors in the gold."), project=project.pk)
    return start_error_search(actor, locked_learner(project))


def start_error_search(actor: User, learner: Learner) -> Job:
    """Reuse an active search if there is one. The caller holds the learner's lock."""
    if not (learner.doubting and learner.doubting.is_active):
        learner.doubting = start_job(
            actor, ERROR_SEARCH_JOB, learner.project.name, project=learner.pk
        )
        learner.save(update_fields=["doubting"])
    return learner.doubting


def settle_error(actor: User, project_id: int, doubt_id: int, *, keeps_gold: bool) -> None:
    """Make a ruling that keeps the gold, or replaces it with the model's answer."""
    listed = list_errors(actor, project_id).filter(pk=doubt_id)
    # An item that waits for a ruling has answers that this list does not show.
    if not (error := listed.filter(item__flagged_at=None).first()):
        raise ConflictError(
            gettext_noop("This item changed while you had it open. Look at it again.")
        )
    answer = error.gold.answer if keeps_gold else error.answer
    rule(
        actor, error.item_id, answer, stamp=disputes_on([error.item])[0].stamp, override=keeps_gold
    )


def list_errors(actor: User, project_id: int) -> QuerySet[Doubt]:
    """The most likely errors come first."""
    errors = _visible_to(actor, project_to_rule(actor, project_id))
    return errors.select_related("item", "gold").order_by("-strength", "pk")


def last_search(project: Project) -> Job | None:
    return Job.objects.filter(
        pk__in=Learner.objects.filter(project=project).values("doubting")
    ).first()


def describe_error(error: Doubt) -> dict[str, Any]:
    item = error.item
    return {
        "id": item.pk,
        "item": item.key,
        "text": item.text,
        "gold": error.gold.answer,
        "basis": error.gold.basis,
        "model": error.answer,
        "strength": error.strength,
    }


def is_suspected(actor: User, project: Project, item: Item) -> bool:
    return _visible_to(actor, project).filter(item=item).exists()


def project_card_button(actor: User, project: Project) -> str:
    """The caller has checked permission. Most projects have no errors, which takes one query."""
    has_any = Doubt.objects.filter(learner=project.pk).exists()
    if not (count := has_any and _visible_to(actor, project).count()):
        return ""
    context = {"project": project, "count": count}
    return render_to_string("analysis/learning/project_card.html", context)


def _visible_to(actor: User, project: Project) -> QuerySet[Doubt]:
    """Annotators must not see the gold of checks, or of items that they may still get."""
    current = Doubt.objects.filter(learner=project.pk, item__gold=F("gold"))
    for label in project.hidden_labels:
        current = current.exclude(answer__label=label)
    if (blindfold := HiddenItems(actor, project)).member:
        return current.filter(item__is_check=False).exclude(item__in=blindfold.upcoming)
    return current
