"""The settings for who answers: how many people they need, and until when they may change."""

from collections.abc import Collection

from annotation.models import Assignment, Member, Project
from annotation.queue.counts import assignments_in
from annotation.queue.leases import end_leases
from baobian.errors import ConflictError, InputError, gettext_noop

Purpose = Assignment.Purpose
# The answers whose seats, and so whose gold, follow from each setting.
_DEPENDENT = {
    "answers": (Purpose.VOTE, Purpose.MODEL),
    "overlap": (Purpose.VOTE, Purpose.MODEL),
    "audit_share": (Purpose.MODEL,),
}


def fixed_settings(project: Project) -> list[str]:
    answered = assignments_in(project).filter(judgment__isnull=False)
    of_models = answered.filter(member__in=project.members.filter(role=Member.Role.MODEL))
    given = {Purpose.VOTE: answered.filter(purpose=Purpose.VOTE), Purpose.MODEL: of_models}
    found = {purpose for purpose, answers in given.items() if answers.exists()}
    return [name for name, purposes in _DEPENDENT.items() if found.intersection(purposes)]


def prepare_change(project: Project, names: Collection[str]) -> None:
    """Take back the items that were given out under the old settings. The project is locked."""
    if not (changed := [name for name in _DEPENDENT if name in names]):
        return
    # Nobody can be given an item meanwhile, and ending a lease waits for its answer.
    list(project.members.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    _require_unfixed(project, changed)
    purposes = {purpose for name in changed for purpose in _DEPENDENT[name]}
    end_leases(assignments_in(project).filter(purpose__in=purposes))
    _require_unfixed(project, changed)


def _require_unfixed(project: Project, names: Collection[str]) -> None:
    if fixed := [name for name in fixed_settings(project) if name in names]:
        raise ConflictError(
            gettext_noop("A model has answered, so the audit share can no longer change.")
            if fixed == ["audit_share"]
            else gettext_noop(
                "Items have been answered, so the number of answers and the overlap can no longer "
                "change: their gold would change too. Start another project."
            )
        )


def require_enough_people(project: Project, annotators: int, has_models: bool) -> None:
    """With the default of two, a project may start with one annotator. Its overview then warns."""
    # A model fills one seat, except on the audit's items.
    needed = (project.answers + (project.answers == 1 and project.overlap > 0)) - (
        has_models and not project.audit_share
    )
    if project.answers == 2 or annotators >= needed:
        return
    raise InputError(
        gettext_noop(
            "The overlap gives some items two answers, so it needs two annotators. Add one, or "
            "set the overlap to 0."
        )
        if project.answers == 1
        else gettext_noop(
            "%(answers)s answers for each item need %(needed)s annotators, and the project has "
            "%(count)s. Add annotators, or ask for fewer answers."
        ),
        answers=project.answers,
        needed=needed,
        count=annotators,
    )
