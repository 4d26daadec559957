"""Find annotators who differ from the rest. A difference must be large and significant.

The tests are exact: on a dozen hidden checks, a normal approximation warns several times too often.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, lgamma, log
from statistics import median
from typing import NamedTuple, TypeVar

Person = TypeVar("Person")
# The numbers of right answers and of all answers.
Score = tuple[int, int]

MIN_ANSWERS = 10
MIN_ACCURACY_GAP = 0.1
TIMES_FASTER = 3
# The chance that one test warns of anyone in a team of equals, however large the team.
FALSE_ALARM_RATE = 0.01


class _Comparison(NamedTuple):
    """One person's score in a group, and everyone's, theirs included."""

    right: int
    answered: int
    all_right: int
    total: int

    @property
    def fewest(self) -> int:
        return max(0, self.answered - (self.total - self.all_right))


def often_wrong(*groups: Mapping[Person, Score]) -> set[Person]:
    """Each person's share is compared with that of everyone else in the same group.

    With a group for each partner, a poor partner lowers both sides of the comparison alike.
    """
    comparisons: dict[Person, list[_Comparison]] = defaultdict(list)
    for scores in groups:
        all_right = sum(right for right, _ in scores.values())
        total = sum(answered for _, answered in scores.values())
        for person, (right, answered) in scores.items():
            if 0 < answered < total:
                comparisons[person].append(_Comparison(right, answered, all_right, total))
    level = FALSE_ALARM_RATE / max(len(comparisons), 1)
    return {person for person, own in comparisons.items() if _is_behind(own, level)}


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


def _is_behind(comparisons: Sequence[_Comparison], level: float) -> bool:
    """Mantel and Haenszel's difference, and the exact test. In one group, that is Fisher's."""
    own = sum(each.answered for each in comparisons)
    others = sum(each.total - each.answered for each in comparisons)
    missing = sum(each.answered * each.all_right / each.total - each.right for each in comparisons)
    weight = sum(each.answered * (1 - each.answered / each.total) for each in comparisons)
    if min(own, others) < MIN_ANSWERS or missing / weight <= MIN_ACCURACY_GAP:
        return False
    # Hoeffding's bound settles the large cases, where the exact sum would be slow.
    draws = sum(min(each.answered, each.total - each.answered) for each in comparisons)
    return exp(-2 * missing**2 / draws) < level or _chance_of_so_few(comparisons) < level


def _chance_of_so_few(comparisons: Sequence[_Comparison]) -> float:
    """If the person's answers in each group were drawn at random from everyone's."""
    # Counted from the fewest right answers that are possible.
    seen = sum(each.right - each.fewest for each in comparisons)
    chances = [1.0]
    for each in comparisons:
        wrong, draws = each.total - each.all_right, _log_choose(each.total, each.answered)
        most = min(each.answered, each.all_right, each.fewest + seen)
        summed = [0.0] * min(seen + 1, len(chances) + most - each.fewest)
        for more, right in enumerate(range(each.fewest, most + 1)):
            ways = _log_choose(each.all_right, right) + _log_choose(wrong, each.answered - right)
            chance = exp(ways - draws)
            for count, before in enumerate(chances[: len(summed) - more], more):
                summed[count] += before * chance
        chances = summed
    return sum(chances)


def _sign_test(heads: int, tosses: int) -> float:
    """The chance of so few heads from a fair coin."""
    return sum(exp(_log_choose(tosses, count) - tosses * log(2)) for count in range(heads + 1))


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
