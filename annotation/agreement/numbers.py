"""Krippendorff's interval α, from running sums."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class IntervalCounts:
    """Sums around the mean, which stay exact where sums of squares would cancel."""

    count: int = 0
    mean: float = 0
    # Squared distances from the mean of all numbers, and from each unit's own mean.
    spread: float = 0
    within: float = 0

    def add(self, numbers: Sequence[float], times: int = 1) -> None:
        """The numbers that people gave one unit. A single one has nothing to be compared with."""
        if (size := len(numbers)) < 2:
            return
        mean = numbers[0] + sum(number - numbers[0] for number in numbers) / size
        spread = times * sum((number - mean) ** 2 for number in numbers)
        self.include(IntervalCounts(times * size, mean, spread, spread * size / (size - 1)))

    def include(self, other: "IntervalCounts") -> None:
        if not other.count:
            return
        gap, share = other.mean - self.mean, other.count / (self.count + other.count)
        self.spread += other.spread + gap**2 * self.count * share
        self.mean += gap * share
        self.count += other.count
        self.within += other.within

    @property
    def alpha(self) -> float | None:
        if not self.spread:
            return None
        return 1 - self.within / self.spread * (self.count - 1) / self.count


def interval_alpha(units: Iterable[Sequence[float]]) -> float | None:
    """Each unit is the numbers that any number of people gave one item. None if all are equal."""
    counts = IntervalCounts()
    for numbers in units:
        counts.add(numbers)
    return counts.alpha
