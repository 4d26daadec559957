"""The criteria that a run is scored by, and the measures of each criterion."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from analysis.scoring.claims import Claim
from baobian.errors import gettext_noop

# It starts with the id, and the subject if it has one.
Key = tuple[Any, ...]
Keys = Callable[[Sequence[Claim]], Iterable[Key]]
Translate = Callable[[str], str]
Array = Any
# Gives columns by name, from a `tallies.Sides`.
Tally = Callable[[Any], dict[str, Array]]

COUNTED = ("precision", "recall", "f1")
CONTINUOUS = ("cprecision", "crecall", "cf1")
# What a criterion reads: the claims that COAE2011 counts, every mark, or items' labels and fields.
COAE, MARKS, ITEMS = "coae", "marks", "items"
_STATISTIC_TITLES = {
    "precision": gettext_noop("Precision"),
    "recall": gettext_noop("Recall"),
    "f1": "F1",
    "Rprec": gettext_noop("R-precision"),
    "map": "MAP",
    "ndcg": "nDCG",
    "judged": gettext_noop("Share judged"),
    "accuracy": gettext_noop("Accuracy"),
    "macro_f1": gettext_noop("Macro F1"),
    "micro_f1": gettext_noop("Micro F1"),
    "cprecision": gettext_noop("Continuous precision"),
    "crecall": gettext_noop("Continuous recall"),
    "cf1": gettext_noop("Continuous F1"),
    "rmse": "RMSE",
    "pearson": gettext_noop("Pearson's r"),
    "score": gettext_noop("Geometric mean"),
}


class Criterion(NamedTuple):
    """What must be equal to count as a match. `title` is a message, or a field's own."""

    name: str
    title: str
    keys: Keys | None = None
    statistics: tuple[str, ...] = COUNTED
    # Where the gold's claims give keys by another rule than a run's.
    gold_keys: Keys | None = None
    # The credit, from 0 to 1, for two keys of one sentence that are not equal.
    similarity: Callable[[Key, Key], float] | None = None
    reads: str = COAE
    # In place of keys.
    tally: Tally | None = None
    # The criteria that it is a mean of, each with its statistic.
    parts: tuple[tuple["Criterion", str], ...] = ()
    # The range of a number.
    width: float = 1

    def measure(self, statistic: str) -> str:
        return f"{self.name}_{statistic}" if self.name else statistic


class Measure(NamedTuple):
    name: str
    criterion: Criterion
    statistic: str
    # Whether documents or topics can be resampled for it, as `compare` needs.
    is_testable: bool

    @property
    def sign(self) -> int:
        """1 if more is better, and -1 if less is."""
        return -1 if self.statistic == "rmse" else 1

    @property
    def depth(self) -> int | None:
        """How far down a ranking it needs judgments: None for all the way, and 0 for nowhere."""
        return 0 if self.statistic in ("bpref", "judged") else cutoff(self.statistic)

    def title(self, translate: Translate = str) -> str:
        return f"{translate(self.criterion.title)} · {statistic_title(self.statistic, translate)}"


def cutoff(statistic: str) -> int | None:
    number = statistic.rpartition("_")[2]
    return int(number) if number.isdecimal() else None


def statistic_title(statistic: str, translate: Translate = str) -> str:
    if depth := cutoff(statistic):
        return f"{statistic_title(statistic.partition('_')[0], translate)}@{depth}"
    return translate(_STATISTIC_TITLES.get(statistic, statistic))
