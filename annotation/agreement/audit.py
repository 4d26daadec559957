"""What a model costs the gold, from items that people settled alone and the model also answered.

Each item is replayed with the model in the first seat. Another person there would change some gold
too, which no audit shows, as that takes a fourth person. So the loss is estimated: the gold that
changes, times the part of the model's errors that a person would not have made. That is too high
if the model errs mostly where people outvote it, so the loss has only an upper limit.
"""

from collections import Counter
from collections.abc import Sequence
from math import comb, sqrt
from statistics import fmean
from typing import Any, NamedTuple

from annotation.agreement.alternative import MIN_ITEMS
from annotation.agreement.labels import pairs_in
from annotation.consensus import agree
from annotation.kinds import Kind
from annotation.kinds.answers import Answer

# A smaller loss of gold causes no warning.
MAX_LOSS = 0.01
_Z_95 = 1.96


class Estimate(NamedTuple):
    """A share with its 95% interval."""

    share: float
    low: float
    high: float


class Audit:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        # Items by how often two of their people agree, and how often the model agrees with one.
        self.items: Counter[tuple[float, float]] = Counter()
        # Where people differ, by whether the gold would have changed. None if there is none yet.
        self.contested: Counter[bool | None] = Counter()

    def add(
        self,
        model: Answer,
        people: Sequence[Answer],
        gold: Answer | None,
        replayed: Answer | None,
        times: int = 1,
    ) -> None:
        """`replayed` is the gold with the model's vote, or None if a person would have ruled."""
        kind = self.kind
        agreeing = sum(count for one, other, count in pairs_in(people) if agree(kind, one, other))
        among = agreeing / comb(len(people), 2)
        self.items[among, fmean(agree(kind, model, each) for each in people)] += times
        if among < 1:
            self.contested[gold and bool(replayed and not agree(kind, replayed, gold))] += times

    def result(self) -> dict[str, Any]:
        n = self.items.total()
        counts = {"n": n, "waiting": self.contested[None]}
        if n < MIN_ITEMS:
            return counts | dict.fromkeys(("people", "model", "changed", "loss", "harmful"))
        people, model = (
            sum(shares[side] * count for shares, count in self.items.items()) / n for side in (0, 1)
        )
        changed, gaps = self._changed(), self._gap(people - model)
        # Two people differ when either errs, so one person errs half as often.
        parts = (gap / (gap + (1 - people) / 2) if gap > 0 else 0 for gap in gaps)
        loss = Estimate(*(share * part for share, part in zip(changed, parts, strict=True)))
        return counts | {
            "people": people,
            "model": model,
            "changed": changed._asdict(),
            "loss": {"share": loss.share, "high": loss.high},
            "harmful": loss.low > 0 and loss.share > MAX_LOSS,
        }

    def _changed(self) -> Estimate:
        """Agreed items are settled first, so the settled contested ones stand for all contested."""
        n, contested = self.items.total(), self.contested.total()
        settled = contested - self.contested[None]
        if contested and not settled:
            return Estimate(0, 0, _wilson(contested / n, n).high)
        size = n * settled / contested if contested else n
        return _wilson(self.contested[True] / size, size)

    def _gap(self, mean: float) -> Estimate:
        """How much less the model agrees. The two added items, as in Bonett and Price's interval,
        keep it wide while few items differ.
        """
        gaps = [(people - model, count) for (people, model), count in self.items.items()]
        gaps += [(1, 1), (-1, 1)]
        n = self.items.total() + 2
        centre = sum(gap * count for gap, count in gaps) / n
        margin = _Z_95 * sqrt(sum(count * (gap - centre) ** 2 for gap, count in gaps)) / n
        return Estimate(mean, centre - margin, max(mean, centre + margin))


def _wilson(share: float, n: float) -> Estimate:
    pull = _Z_95**2 / n
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0, centre - margin) if share else 0, min(1, centre + margin))
