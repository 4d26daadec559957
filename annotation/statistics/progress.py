"""How much is done, how fast, and when it should end."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from django.db.models import Count, F, Min, Q
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Assignment, Item, Project
from annotation.queue.counts import assignments_in
from annotation.queue.seats import THIRD
from annotation.statistics.queries import first_answers
from annotation.titles import BASIS_NAMES

_DAY = timedelta(days=1)
_DAYS_SHOWN = 14
_PACE_WINDOW = 7 * _DAY
_FURTHEST_FORECAST_DAYS = 3650


def progress_statistics(project: Project) -> dict[str, Any]:
    counts = _count_items(project)
    pace, left = _pace(project), _answers_left(project, counts["states"], counts["bases"])
    per_day, finish = pace["answers_a_day"], None
    if project.state == Project.State.OPEN and 0 < left <= per_day * _FURTHEST_FORECAST_DAYS:
        finish = timezone.localdate(timezone.now() + left / per_day * _DAY).isoformat()
    return counts | pace | {"answers_left": left, "expected_finish": finish}


def _count_items(project: Project) -> dict[str, Any]:
    rows = project.items.values_list(
        Coalesce("topic__domain", "sentence__document__domain"),
        "state",
        "gold__basis",
        KeyTextTransform("label", "gold__answer"),
    ).annotate(count=Count("pk"))
    states, bases = dict.fromkeys(Item.State.values, 0), dict.fromkeys(BASIS_NAMES, 0)
    labels = dict.fromkeys(project.scheme.labels, 0)
    domains: dict[str, Counter[str]] = defaultdict(Counter)
    for domain, state, basis, label, count in rows:
        states[state] += count
        domains[domain][state] += count
        if basis:
            bases[basis] += count
        if label:
            labels[label] += count
    largest_first = sorted(domains.items(), key=lambda each: (-each[1].total(), each[0]))
    return {
        "items": sum(states.values()),
        "states": states,
        "bases": bases,
        "labels": labels,
        "domains": [
            {"domain": domain, "states": {state: counts[state] for state in states}}
            for domain, counts in largest_first
        ],
    }


def _pace(project: Project) -> dict[str, Any]:
    now = timezone.localtime()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    days = [midnight - back * _DAY for back in reversed(range(_DAYS_SHOWN))]
    recent = first_answers(project).filter(
        assignment__state=Assignment.State.COUNTED, created_at__gte=days[0]
    )
    found = recent.aggregate(
        first=Min("created_at"),
        window=_between(now - _PACE_WINDOW, now + _DAY),
        **{f"day{index}": _between(day, day + _DAY) for index, day in enumerate(days)},
    )
    # Less than a day of work counts as a whole day, because nobody works through the night.
    span = min(max(now - (found["first"] or now), _DAY), _PACE_WINDOW)
    return {
        "answers_a_day": found["window"] / (span / _DAY),
        "days": [
            {"date": day.date().isoformat(), "answers": found[f"day{index}"]}
            for index, day in enumerate(days)
        ],
    }


def _between(start: datetime, end: datetime) -> Count:
    return Count("pk", filter=Q(created_at__gte=start, created_at__lt=end))


def _answers_left(project: Project, states: dict[str, int], bases: dict[str, int]) -> int:
    """People's answers for the free seats, and a third as often as one has been needed so far."""
    votes = assignments_in(project).filter(state=Assignment.State.COUNTED, round=F("item__round"))
    given = votes.aggregate(
        begun=Count("pk", filter=Q(item__state=Item.State.OPEN)),
        thirds=Count("pk", filter=Q(seat=THIRD)),
    )
    waiting, unfinished, begun = states[Item.State.THIRD], states[Item.State.OPEN], given["begun"]
    differed = given["thirds"] + waiting
    asks_a_third = project.third_seat and project.arbitration == Project.Arbitration.VOTE
    third_share = differed / (differed + bases["agreed"]) if asks_a_third and differed else 0
    needed = unfinished * (project.answers + third_share)
    if project.answers == 1:
        # An item that has an answer and is still open is in the overlap.
        needed = unfinished + (begun + (unfinished - begun) * project.overlap) * (1 + third_share)
    return max(0, ceil(needed) - int(begun) + waiting)
