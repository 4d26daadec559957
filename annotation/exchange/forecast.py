"""Count what an import would add, find already there, or leave as it is."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import F

from annotation.exchange.importing import ImportOptions
from annotation.exchange.seating import spare_answers
from annotation.formats import TransferReport
from annotation.formats.planning import SUGGESTIONS
from annotation.kinds import Row
from annotation.models import Assignment, Item, Project, Suggestion
from annotation.queue.importing import IMPORTED, Plan
from baobian.batching import batches
from baobian.db import BATCH
from baobian.models import User


def forecast(
    project: Project,
    plan: Plan,
    accounts: Mapping[str, User],
    choices: ImportOptions,
    report: TransferReport,
) -> None:
    """`project` is unsaved if it is a new one."""
    kind, suggests = project.scheme, choices.use == SUGGESTIONS
    users = {name: account.pk for name, account in accounts.items() if account.pk}
    report.add("people", count=len(accounts) - len(users))
    for items in batches(plan, BATCH):
        here = _answers(items, users.values(), suggests) if project.pk else {}
        for item in items:
            for each in plan[item]:
                old = here.get((item, users.get(each.person, -1) if each.person else None))
                if old is not None and kind.load(old).key == each.answer.key:
                    report.add("known")
                elif suggests:
                    report.add("suggestions")
                elif old is None or (choices.replace and not each.person):
                    report.add("judgments" if each.person else "gold")
                else:
                    report.add("kept", each.place)
    for each in () if project.pk else spare_answers(plan, kind, choices.answers):
        report.add("unseated", each.place)


def _answers(
    items: Iterable[int], users: Iterable[int], suggests: bool
) -> dict[tuple[int, int | None], Row]:
    """By item and user. Gold and suggestions have no user."""
    rows: Iterable[tuple[int, Any]]
    if suggests:
        earlier = Suggestion.objects.filter(item__in=items, method=IMPORTED).order_by("pk")
        rows = earlier.values_list("item", "answer")
    else:
        rows = (
            Item.objects.filter(pk__in=items).exclude(gold=None).values_list("pk", "gold__answer")
        )
    answers: dict[tuple[int, int | None], Row] = {(item, None): row for item, row in rows}
    votes = Assignment.objects.filter(
        item__in=items, member__user__in=users, round=F("item__round"), judgment__isnull=False
    )
    given = votes.values_list("item", "member__user", "judgment__answer")
    return answers | {(item, user): row for item, user, row in given}
