"""Counts that pages show. They are made on request, and not updated with each answer."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, F, Max, OuterRef, QuerySet, Subquery

from annotation.models import Assignment, Item, Project


class Progress(NamedTuple):
    total: int
    by_state: dict[str, int]

    @property
    def settled(self) -> int:
        return self.by_state[Item.State.SETTLED]


def progress_of(project: Project) -> Progress:
    counts = Counter(dict(project.items.values_list("state").annotate(count=Count("*"))))
    return Progress(counts.total(), {state: counts[state] for state in Item.State.values})


def item_count(project: Project) -> int:
    return project.items.aggregate(last=Max("position"))["last"] or 0


def assignments_in(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member__in=workers_in(project))


def assignments_on(item_ids: Collection[int]) -> QuerySet[Assignment]:
    """For reading a large project in batches.

    Fetch each batch's ids first. If a join chose the batch, and few items had answers,
    PostgreSQL would plan a merge join that reads the table from its start for every batch.
    """
    first, last = min(item_ids, default=0), max(item_ids, default=0)
    if last - first + 1 == len(set(item_ids)):
        return Assignment.objects.filter(item__gte=first, item__lte=last)
    return Assignment.objects.filter(item__in=item_ids)


def workers_in(project: Project) -> list[int]:
    """The members who have been given anything.

    With a join on the members, PostgreSQL would read a larger project's answers too.
    """
    given = Assignment.objects.filter(member=OuterRef("pk")).order_by("state").values("pk")[:1]
    members = project.members.annotate(given=Subquery(given)).values_list("pk", "given")
    return [pk for pk, assignment in members if assignment]


def open_skips(project: Project) -> QuerySet[Assignment]:
    """The skips that still exclude someone from an unsettled item."""
    people = assignments_in(project).exclude(purpose=Assignment.Purpose.MODEL)
    return people.filter(state=Assignment.State.SKIPPED, round=F("item__round"), item__gold=None)
