"""Find annotators who differ from the rest. A difference must be large and significant.

The tests are exact: on a dozen hidden checks, a normal approximation warns several times too often.
"""

from collections.abc import Mapping, Sequence
from math import exp, lgamma, log
from statistics import median
from typing import TypeVar

Person = TypeVar("Person")

MIN_ANSWERS = 10
MIN_ACCURACY_GAP = 0.1
TIMES_FASTER = 3
# The chance that one test warns of anyone in a team of equals, however large the team.
FALSE_ALARM_RATE = 0.01


def often_wrong(scores: Mapping[Person, tuple[int, int]]) -> set[Person]:
    """`scores` are (right, answered). Each share is compared with that of everyone else."""
    all_right = sum(right for right, _ in scores.values())
    all_answered = sum(answered for _, answered in scores.values())
    return {
        person
        for person, (right, answered) in scores.items()
        if min(answered, rest := all_answered - answered) >= MIN_ANSWERS
        and (all_right - right) / rest - right / answered > MIN_ACCURACY_GAP
        and _fisher(right, answered, all_right, all_answered) < FALSE_ALARM_RATE / len(scores)
    }


def too_fast(seconds: Mapping[Person, Sequence[float]]) -> set[Person]:
    """Those who took under a third of the others' usual time on clearly most of their items."""
    medians = {
        person: median(times) for person, times in seconds.items() if len(times) >= MIN_ANSWERS
    }
    found = set()
    for person, own in medians.items():
        others = [usual for other, usual in medians.items() if other != person]
        if others and own < (limit := median(others) / TIMES_FASTER):
            slower = sum(time >= limit for time in seconds[person])
            if _sign_test(slower, len(seconds[person])) < FALSE_ALARM_RATE / len(medians):
                found.add(person)
    return found


def _fisher(right: int, drawn: int, all_right: int, total: int) -> float:
    """The chance of so few right among as many answers drawn at random from everyone's."""
    wrong, draws = total - all_right, _log_choose(total, drawn)
    return sum(
        exp(_log_choose(all_right, count) + _log_choose(wrong, drawn - count) - draws)
        for count in range(max(0, drawn - wrong), right + 1)
    )


def _sign_test(heads: int, tosses: int) -> float:
    """The chance of so few heads from a fair coin."""
    return sum(exp(_log_choose(tosses, count) - tosses * log(2)) for count in range(heads + 1))


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
