"""Add up the answers to items, and compute agreement statistics from the counts."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from annotation.agreement.fields import FieldCounts
from annotation.agreement.labels import (
    cohen_kappa,
    krippendorff_alpha,
    pairs_in,
    ratio,
    raw_agreement,
    specific_agreement,
    unweighted,
    weighted,
)
from annotation.agreement.marks import levels_of, match, on_same_spans
from annotation.consensus import agree
from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer, Values


class AgreementCounts:
    """Counts over items that each have two or more answers. They do not grow with the items."""

    def __init__(self, kind: Kind) -> None:
        self.kind, self.levels = kind, levels_of(kind)
        self.pairs: Counter[tuple[str, str, int]] = Counter()
        self.items = self.identical = 0
        self.units, self.exact, self.overlap = (dict.fromkeys(self.levels, 0) for _ in range(3))
        self.fields = [FieldCounts(field) for field in kind.fields]
        self.mark_fields = [FieldCounts(field) for field in kind.mark_fields]

    def add(self, *answers: Answer, times: int = 1) -> None:
        """One item's answers. Each is compared with each later one."""
        self.items += times
        for first, second, count in pairs_in(answers):
            self._add_pair(first, second, len(answers), times * count)
        if self.fields:
            _add_values(self.fields, [each.values for each in answers if each.label != VOID], times)
        if self.mark_fields:
            for marks in on_same_spans(each.marks for each in answers):
                _add_values(self.mark_fields, [mark.values for mark in marks], times)

    def _add_pair(self, first: Answer, second: Answer, size: int, times: int) -> None:
        self.pairs[first.label, second.label, size] += times
        self.identical += times * (first == second or agree(self.kind, first, second))
        if first.marks or second.marks:
            for name, level in self.levels.items():
                units, exact, overlap = match(level, first.marks, second.marks)
                self.units[name] += times * units
                self.exact[name] += times * exact
                self.overlap[name] += times * overlap

    def include(self, other: "AgreementCounts", *, mirrored: bool = False) -> None:
        """`mirrored` takes the second person of `other` as the first person here."""
        for (first, second, size), count in other.pairs.items():
            self.pairs[(second, first, size) if mirrored else (first, second, size)] += count
        self.items += other.items
        self.identical += other.identical
        for name in self.levels:
            self.units[name] += other.units[name]
            self.exact[name] += other.exact[name]
            self.overlap[name] += other.overlap[name]
        for ours, theirs in zip(self._all_fields, other._all_fields, strict=True):
            ours.include(theirs, mirrored=mirrored)

    def of_pair(self) -> dict[str, Any]:
        """The statistics for counts that all come from the same two people."""
        return self._basics(FieldCounts.of_pair) | {"kappa": cohen_kappa(self.table)}

    def of_team(self) -> dict[str, Any]:
        """The statistics for counts that come from any people."""
        table = self.table
        used = {label for labels in table for label in labels}
        labels = [label for label in self.kind.labels if label in used]
        return self._basics(FieldCounts.of_team) | {
            "alpha": krippendorff_alpha(weighted(self.pairs)),
            "labels": labels,
            "confusion": [[table[first, second] for second in labels] for first in labels],
            "specific": [specific_agreement(table, label) for label in labels],
        }

    @property
    def table(self) -> Counter[tuple[str, str]]:
        return unweighted(self.pairs)

    @property
    def _all_fields(self) -> list[FieldCounts]:
        return self.fields + self.mark_fields

    def _basics(self, describe: Callable[[FieldCounts], dict[str, Any]]) -> dict[str, Any]:
        return {
            "n": self.items,
            "raw": raw_agreement(self.table) if self.kind.has_labels else None,
            "identical": ratio(self.identical, self.pairs.total()),
            "marks": {
                name: {
                    "n": self.units[name],
                    "exact": ratio(2 * self.exact[name], self.units[name]),
                    "overlap": ratio(2 * self.overlap[name], self.units[name]),
                }
                for name in self.levels
            },
            "fields": {each.field.name: describe(each) for each in self.fields},
            "mark_fields": {each.field.name: describe(each) for each in self.mark_fields},
        }


def _add_values(fields: list[FieldCounts], values: list[Values], times: int) -> None:
    if len(values) > 1:
        given = [dict(each) for each in values]
        for counts in fields:
            counts.add([each.get(counts.field.name) for each in given], times)
