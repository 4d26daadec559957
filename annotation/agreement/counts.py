"""Add up pairs of answers, and compute agreement statistics from the counts."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from annotation.agreement.fields import FieldCounts
from annotation.agreement.labels import (
    cohen_kappa,
    krippendorff_alpha,
    ratio,
    raw_agreement,
    specific_agreement,
)
from annotation.agreement.marks import levels_of, match, on_same_spans
from annotation.consensus import agree
from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer, Values


class AgreementCounts:
    """Counts over items that each have two answers. Its size does not grow with the items."""

    def __init__(self, kind: Kind) -> None:
        self.kind, self.levels = kind, levels_of(kind)
        self.table: Counter[tuple[str, str]] = Counter()
        self.identical = 0
        self.units, self.exact, self.overlap = (dict.fromkeys(self.levels, 0) for _ in range(3))
        self.fields = [FieldCounts(field) for field in kind.fields]
        self.mark_fields = [FieldCounts(field) for field in kind.mark_fields]

    def add(self, first: Answer, second: Answer, times: int = 1) -> None:
        self.table[first.label, second.label] += times
        self.identical += times * (first == second or agree(self.kind, first, second))
        if self.fields and VOID not in (first.label, second.label):
            _add_values(self.fields, first.values, second.values, times)
        if self.mark_fields:
            for ours, theirs in on_same_spans(first.marks, second.marks):
                _add_values(self.mark_fields, ours.values, theirs.values, times)
        if first.marks or second.marks:
            for name, level in self.levels.items():
                units, exact, overlap = match(level, first.marks, second.marks)
                self.units[name] += times * units
                self.exact[name] += times * exact
                self.overlap[name] += times * overlap

    def include(self, other: "AgreementCounts", *, mirrored: bool = False) -> None:
        """`mirrored` takes the second person of `other` as the first person here."""
        for (first, second), count in other.table.items():
            self.table[(second, first) if mirrored else (first, second)] += count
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
        used = {label for labels in self.table for label in labels}
        labels = [label for label in self.kind.labels if label in used]
        return self._basics(FieldCounts.of_team) | {
            "alpha": krippendorff_alpha(self.table),
            "labels": labels,
            "confusion": [[self.table[first, second] for second in labels] for first in labels],
            "specific": [specific_agreement(self.table, label) for label in labels],
        }

    @property
    def _all_fields(self) -> list[FieldCounts]:
        return self.fields + self.mark_fields

    def _basics(self, describe: Callable[[FieldCounts], dict[str, Any]]) -> dict[str, Any]:
        return {
            "n": self.table.total(),
            "raw": raw_agreement(self.table) if self.kind.has_labels else None,
            "identical": ratio(self.identical, self.table.total()),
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


def _add_values(fields: list[FieldCounts], first: Values, second: Values, times: int) -> None:
    ours, theirs = dict(first), dict(second)
    for counts in fields:
        counts.add(ours.get(counts.field.name), theirs.get(counts.field.name), times)
