"""How much each member did, how fast and how well."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time
from statistics import median
from typing import Any

from django.db.models import Case, Count, F, Q, Sum, Value, When
from django.utils import timezone

from annotation.agreement.labels import ratio
from annotation.agreement.outliers import often_wrong, too_fast
from annotation.models import Assignment, Member, Project
from annotation.queue.checks import check_items, checks_left
from annotation.queue.counts import assignments_in
from annotation.statistics.queries import (
    answer_comparer,
    as_text,
    first_answers,
    first_seats,
    votes_in_batches,
)

State, Purpose = Assignment.State, Assignment.Purpose
ANSWER_CATEGORIES = ("counted", "calibration", "check", "late", "withdrawn")
_ANSWER_AND_GOLD = as_text("judgment__answer"), as_text("item__gold__answer")

# The numbers of correct answers and of all answers, by member.
Scores = dict[int, tuple[int, int]]


def people_statistics(project: Project) -> dict[str, Any]:
    """For every person, also those who have left."""
    work, seconds, (scores, beside) = work_of(project), _seconds(project), _scores(project)
    skips = assignments_in(project).filter(state=State.SKIPPED)
    skipped = dict(skips.values_list("member").annotate(Count("pk")))
    # Third answers are on the hardest items, so it would be unfair to warn about them.
    warned = {"partner": often_wrong(*beside.values())}
    warned |= {name: often_wrong(scores[name]) for name in ("gold", "checks")}
    warned["speed"] = too_fast(seconds)
    left = {each.pk: count for each, count in checks_left(project, check_items(project)).items()}
    people = project.members.exclude(role=Member.Role.MODEL)
    members = people.order_by("user__username").values_list("pk", "user__username")
    return {
        "check_items": check_items(project).count(),
        "people": [
            {
                "username": username,
                "answers": {category: int(work[pk][category]) for category in ANSWER_CATEGORIES},
                "skipped": skipped.get(pk, 0),
                "median_seconds": round(median(seconds[pk]), 2) if pk in seconds else None,
                **{name: _score(*found.get(pk, (0, 0))) for name, found in scores.items()},
                "checks_left": left.get(pk, 0),
                "warnings": [name for name, people in warned.items() if pk in people],
            }
            for pk, username in members
        ],
    }


def work_of(
    project: Project, since: date | None = None, until: date | None = None
) -> dict[int, dict[str, float]]:
    """By member, the answers of each of `SORTS` and their `seconds`. Both dates are included."""
    answers = first_answers(project)
    if since:
        answers = answers.filter(created_at__gte=_local(since, time.min))
    if until:
        answers = answers.filter(created_at__lte=_local(until, time.max))
    # A third answer that lost its seat through another person's withdrawal was not late.
    unseated = Q(assignment__state=State.LATE, assignment__unseated_at__isnull=False)
    categories = Case(
        When(assignment__state=State.NOTED, then=F("assignment__purpose")),
        When(unseated, then=Value(State.COUNTED.value)),
        default=F("assignment__state"),
    )
    rows = answers.values_list("assignment__member", categories)
    work: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for member, category, count, seconds in rows.annotate(Count("pk"), Sum("seconds")):
        work[member][category] += count
        work[member]["seconds"] += seconds or 0
    return work


def _local(day: date, moment: time) -> datetime:
    # A date field accepts years whose first or last moment cannot be expressed in UTC.
    day = min(max(day, date(1000, 1, 1)), date(9000, 1, 1))
    return datetime.combine(day, moment, timezone.get_current_timezone())


def _seconds(project: Project) -> dict[int, array]:
    """Calibration is left out: everyone is slow while they learn."""
    timed = first_answers(project).exclude(seconds=None)
    timed = timed.exclude(assignment__purpose=Purpose.CALIBRATION)
    seconds: dict[int, array] = defaultdict(lambda: array("d"))
    for member, taken in timed.values_list("assignment__member", "seconds").iterator():
        seconds[member].append(taken)
    return seconds


def _scores(project: Project) -> tuple[dict[str, Scores], dict[int, Scores]]:
    """The scores that are shown, and by partner those of the people beside them.

    Agreement with the partner is unbiased while third answers are still missing. Agreement with
    gold is not, because agreed items get their gold first.
    """
    agree, seats = answer_comparer(project), first_seats(project)
    models = set(project.members.filter(role=Member.Role.MODEL).values_list("pk", flat=True))
    scores: dict[str, Scores] = {
        name: {} for name in ("partner", "gold", "gold_as_third", "checks")
    }
    beside: dict[int, Scores] = defaultdict(dict)
    for (gold, *votes), times in _items(project):
        firsts = votes if votes[-1][0] <= seats else votes[:-1]
        for at, (seat, member, answer) in enumerate(votes):
            if member in models:
                continue
            if gold:
                name = "gold" if seat <= seats else "gold_as_third"
                _add(scores[name], member, agree(answer, gold), times)
            if seat <= seats and len(firsts) > 1:
                # The partner is in the seat before, round the table, so that one slip counts once.
                _, partner, theirs = firsts[at - 1]
                _add(beside[partner], member, same := agree(answer, theirs), times)
                if partner not in models:
                    _add(scores["partner"], member, same, times)
    # Withdrawn answers count here, so the score that led to a withdrawal is still shown.
    answered = (State.NOTED, State.WITHDRAWN)
    checks = assignments_in(project).filter(state__in=answered, purpose=Purpose.CHECK)
    for member, answer, gold in checks.values_list("member", *_ANSWER_AND_GOLD).iterator():
        if gold:
            _add(scores["checks"], member, agree(answer, gold), 1)
    return scores, beside


def _items(project: Project) -> Iterator[tuple[Any, int]]:
    """An item's gold, then each vote's seat, member and answer, with how many items are alike."""
    for votes in votes_in_batches(project):
        by_item = defaultdict(list)
        # A filter on gold would let PostgreSQL read all later items for each batch.
        rows = votes.values_list("item", "seat", "member", *_ANSWER_AND_GOLD, "item__gold__basis")
        for item, seat, member, answer, gold, basis in rows:
            # A single answer is its own gold, which shows nothing.
            by_item[item, None if basis == "single" else gold].append((seat, member, answer))
        yield from Counter((gold, *sorted(each)) for (_, gold), each in by_item.items()).items()


def _add(scores: Scores, member: int, is_right: bool, times: int) -> None:
    right, answered = scores.get(member, (0, 0))
    scores[member] = right + times * is_right, answered + times


def _score(right: int, answered: int) -> dict[str, Any]:
    return {"n": answered, "right": right, "share": ratio(right, answered)}
