"""The alternative annotator test of Calderon, Reichart and Dror (ACL 2025)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from statistics import fmean
from typing import Any

from annotation.agreement.marks import levels_of, match, on_same_spans
from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer, Values
from annotation.kinds.fields import NUMBER, Field

# How far behind a person the model may be, as it costs less.
EPSILONS = {"experts": 0.2, "students": 0.15, "crowd": 0.1}
DEFAULT_EPSILON = EPSILONS["crowd"]
MIN_ITEMS = 30
PASS_RATE = 0.5
_FALSE_DISCOVERY_RATE = 0.05
# Scores that differ only by rounding are a tie.
_TIE = 1e-9


class AlternativeTest:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.items = self.items_with_two = 0
        # For each person, their items by (the person's win − the model's win).
        self.leads: dict[str, Counter[int]] = defaultdict(Counter)

    def add(self, model: Answer, people: Mapping[str, Answer], times: int = 1) -> None:
        if len(people) < 2:
            return
        self.items += times
        self.items_with_two += times * (len(people) == 2)
        given = Counter(people.values())
        leads = {own: self._lead(own, model, given - Counter([own])) for own in given}
        for person, own in people.items():
            self.leads[person][leads[own]] += times

    def result(self, epsilon: float = DEFAULT_EPSILON) -> dict[str, Any]:
        tested = {name: n for name, n in sorted(self.leads.items()) if n.total() >= MIN_ITEMS}
        p_values = [_p_value(leads, epsilon) for leads in tested.values()]
        people: list[dict[str, Any]] = [
            {
                "name": name,
                "n": leads.total(),
                "advantage": 1 - leads[1] / leads.total(),
                "p": p_value,
                "won": won,
            }
            for (name, leads), p_value, won in zip(
                tested.items(), p_values, _rejected(p_values), strict=True
            )
        ]
        rate = fmean(each["won"] for each in people) if people else None
        return {
            "winning_rate": rate,
            "advantage_probability": fmean(p["advantage"] for p in people) if people else None,
            "passed": None if rate is None else rate >= PASS_RATE,
            "epsilon": epsilon,
            "n": self.items,
            "n_with_two_people": self.items_with_two,
            "people": people,
            "people_left_out": len(self.leads) - len(tested),
        }

    def _lead(self, person: Answer, model: Answer, others: Counter[Answer]) -> int:
        if person == model:
            return 0
        lead = score(self.kind, person, others) - score(self.kind, model, others)
        return (lead > _TIE) - (lead < -_TIE)


def score(kind: Kind, answer: Answer, others: Counter[Answer]) -> float:
    """The mean over the scheme's parts, each from 0 to 1. Marks stand for a label they imply."""
    parts: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for other, count in others.items():
        for name, value in _compare(kind, answer, other):
            parts[name].append((value, count))
    numbers = {field.name for field in kind.fields if field.type == NUMBER}
    means = {name: fmean(*zip(*values, strict=True)) for name, values in parts.items()}
    return fmean(1 - sqrt(mean) if name in numbers else mean for name, mean in means.items())


def _compare(kind: Kind, one: Answer, other: Answer) -> Iterator[tuple[str, float]]:
    """Each part's likeness, but for a number its squared distance, as a share of its range."""
    one_is_void = (one.label == VOID) != (other.label == VOID)
    if kind.has_labels and not kind.fixed_labels:
        yield "label", one.label == other.label
    if kind.marks_field:
        yield kind.marks_field, 0 if one_is_void else _f1(kind, one, other)
    for field in kind.fields:
        if field.type == NUMBER:
            yield field.name, 1 if one_is_void else _distance(field, one.values, other.values) ** 2
        else:
            values = (dict(each.values).get(field.name) for each in (one, other))
            yield field.name, 0 if one_is_void else _shared_cells(field, *values)


def _f1(kind: Kind, one: Answer, other: Answer) -> float:
    """On whole marks. A match counts less the further its numbers are apart."""
    if not (one.marks or other.marks):
        return one.label == other.label
    whole = next(reversed(levels_of(kind).values()))
    units, exact, _ = match(whole, one.marks, other.marks)
    distances: Sequence[float] = [
        _distance(field, ours.values, theirs.values)
        for field in kind.mark_fields
        if field.type == NUMBER
        for ours, theirs in on_same_spans([one.marks, other.marks])
        if whole.key(ours) == whole.key(theirs)
    ]
    return 2 * exact / units * (1 - fmean(distances or [0]))


def _distance(field: Field, one: Values, other: Values) -> float:
    numbers: list[Any] = [dict(values).get(field.name) for values in (one, other)]
    if None in numbers:
        return float(numbers[0] != numbers[1])
    return float(abs(numbers[0] - numbers[1]) / (field.max - field.min))


def _shared_cells(field: Field, one: Any, other: Any) -> float:
    """An F1 on the options or rows. For a single choice, that is whether the two are equal."""
    ours, theirs = field.cells(one).items(), field.cells(other).items()
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def _p_value(leads: Counter[int], epsilon: float) -> float:
    """A one-sided t-test of whether the person's mean lead is below `epsilon`."""
    from scipy.special import stdtr  # Too heavy for a web worker's start.

    n = leads.total()
    mean = (leads[1] - leads[-1]) / n
    variance = sum(count * (lead - mean) ** 2 for lead, count in leads.items()) / (n - 1)
    if not variance:
        return float(mean >= epsilon)
    return float(stdtr(n - 1, (mean - epsilon) / sqrt(variance / n)))


def _rejected(p_values: Sequence[float]) -> list[bool]:
    """By Benjamini and Yekutieli. Importing scipy.stats for this would take a second."""
    count = len(p_values)
    harmonic = sum(1 / rank for rank in range(1, count + 1))
    ranked = enumerate(sorted(p_values), 1)
    passing = (p for rank, p in ranked if p <= _FALSE_DISCOVERY_RATE * rank / count / harmonic)
    limit = max(passing, default=-1)
    return [p <= limit for p in p_values]
