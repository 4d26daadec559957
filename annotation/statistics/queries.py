"""The queries that the statistics are computed from."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

import orjson
from django.db.models import Exists, F, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.consensus import agree
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Judgment, Member, Project
from annotation.queue.counts import assignments_on, item_count, workers_in

BATCH_SIZE = 5000


def votes_in_batches(
    project: Project, states: Collection[str] = (Assignment.State.COUNTED,)
) -> Iterator[QuerySet[Assignment]]:
    """The counted answers outside calibration. All answers to an item are in the same batch."""
    for start in range(project.calibration, item_count(project), BATCH_SIZE):
        items = project.items.filter(position__range=(start + 1, start + BATCH_SIZE))
        assignments = assignments_on(list(items.values_list("pk", flat=True)))
        yield assignments.filter(round=F("item__round"), state__in=states)


def first_seats(project: Project) -> int:
    """The seats that are filled whatever the answers are. A later one only breaks a tie."""
    return max(2, project.answers)


def first_votes(project: Project) -> Iterator[QuerySet[Assignment]]:
    """People's votes in those seats, in batches."""
    for votes in votes_in_batches(project):
        yield votes.filter(seat__lte=first_seats(project), purpose=Assignment.Purpose.VOTE)


def first_answers(project: Project) -> QuerySet[Judgment]:
    """One for each item that a person answered: a revision is not more work done."""
    earlier = Judgment.objects.filter(assignment=OuterRef("assignment"), pk__lt=OuterRef("pk"))
    models = project.members.filter(role=Member.Role.MODEL).values_list("pk", flat=True)
    people = set(workers_in(project)).difference(models)
    return Judgment.objects.filter(~Exists(earlier), assignment__member__in=people)


def as_text(field: str) -> Cast:
    """Most answers repeat, and as text they can be counted and compared without parsing."""
    return Cast(field, TextField())


def answer_reader(project: Project) -> Callable[[str], Answer]:
    load = project.scheme.load
    return lru_cache(maxsize=1024)(lambda text: load(orjson.loads(text)))


def answer_comparer(project: Project) -> Callable[[str, str], bool]:
    kind, read = project.scheme, answer_reader(project)
    return lambda one, other: one == other or agree(kind, read(one), read(other))
