"""Who answered in a file of labels: each one's role, and how many answers an item was to get."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median_low
from typing import Any

from annotation.consensus import agree
from annotation.formats.planning import ImportedAnswer
from annotation.kinds import Kind
from annotation.models import Member, Project
from annotation.models.projects import MAX_ANSWERS, WHO_ANSWERS
from annotation.queue.importing import Plan
from baobian.errors import InputError, gettext_noop
from baobian.validation import require_valid


def roles_in(plan: Plan, project: Project) -> dict[str, str]:
    """A person who gave only third answers was an arbiter."""
    seats, is_model = defaultdict(set), dict[str, bool]()
    for each in (each for answers in plan.values() for each in answers if each.person):
        seats[each.person].add(each.seat)
        if is_model.setdefault(each.person, each.is_model) != each.is_model:
            message = gettext_noop("%(name)s answers both as a person and as a model (%(place)s).")
            raise InputError(message, name=each.person, place=each.place, option="people")
    roles = {
        name: Member.Role.ARBITER if held == {project.third_seat or 0} else Member.Role.ANNOTATOR
        for name, held in seats.items()
    }
    return {name: Member.Role.MODEL if is_model[name] else role for name, role in roles.items()}


def require_models(project: Project, users: dict[str, int], roles: dict[str, str]) -> None:
    """A model's answers must not go to someone who is a person in the project."""
    people = Member.objects.filter(project=project.pk or 0).exclude(role=Member.Role.MODEL)
    taken = {project.owner_id, *people.values_list("user", flat=True)}
    for name, role in roles.items():
        if role == Member.Role.MODEL and users[name] in taken:
            message = gettext_noop(
                "The answers of %(name)s are a model's, but that account is a person in this "
                "project. Import them under another name."
            )
            raise InputError(message, name=name, option="people")


def settings_for(plan: Plan, answers: int | None) -> dict[str, Any]:
    """`answers` is the user's choice, if they made one."""
    return _settings_in(plan) | ({"answers": answers} if answers else {})


def spare_answers(plan: Plan, kind: Kind, answers: int | None) -> Iterator[ImportedAnswer]:
    """Those that will not count in a new project, unless that depends on its random shares."""
    settings = settings_for(plan, answers)
    if (seats := settings.get("answers", 2)) == 1 or "overlap" in settings:
        return
    for each in plan.values():
        votes = [one for one in each if one.person]
        yield from [one for one in votes if one.is_model][1:]
        if len(votes := _one_model(votes)) > seats:
            has_third = seats == 2 and not agree(kind, votes[0].answer, votes[1].answer)
            yield from votes[seats + has_third :]


def _settings_in(plan: Plan) -> dict[str, Any]:
    """For a new project, so that the file's answers count. An export of everything states them."""
    items = [votes for each in plan.values() if (votes := [one for one in each if one.person])]
    if stated := next((one.who_answers for votes in items for one in votes), None):
        found = {name: stated[name] for name in (*WHO_ANSWERS, "arbitration") if name in stated}
        require_valid(Project, **found)
        return {name: Project._meta.get_field(name).to_python(found[name]) for name in found}  # type: ignore[union-attr]
    # These answers were not drawn for an audit, so none is set aside.
    settings = {"audit_share": 0} if any(one.is_model for votes in items for one in votes) else {}
    items = [_one_model(votes) for votes in items]
    usual = median_low(map(len, items)) if items else 0
    is_crowd = usual > 2 and any(map(_has_spare_answers, items))
    return settings | ({"answers": min(usual, MAX_ANSWERS)} if is_crowd else {})


def _one_model(votes: list[ImportedAnswer]) -> list[ImportedAnswer]:
    people = sorted((each for each in votes if not each.is_model), key=lambda each: each.seat or 0)
    return [each for each in votes if each.is_model][:1] + people


def _has_spare_answers(votes: list[ImportedAnswer]) -> bool:
    """Whether two people and a third would have needed fewer."""
    return len(votes) > 3 or (len(votes) == 3 and votes[0].answer.key == votes[1].answer.key)
