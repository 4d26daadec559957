"""Agreement on one field, over the items or the marks that two people both gave."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from annotation.agreement.labels import Table, cohen_kappa, krippendorff_alpha, ratio
from annotation.agreement.numbers import IntervalCounts
from annotation.kinds.answers import OptionName
from annotation.kinds.fields import CHOICE, NUMBER, Field


class FieldCounts:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.units = self.same = 0
        self.numbers = IntervalCounts()
        # For each cell. Units where both left it empty are not counted, as most of a grid's are.
        self.tables: dict[OptionName | None, Counter[tuple[Any, Any]]] = defaultdict(Counter)

    def add(self, first: Any, second: Any, times: int) -> None:
        self.units += times
        self.same += times * self.field.agrees(first, second)
        if self.field.type == NUMBER:
            self.numbers.add([each for each in (first, second) if each is not None], times)
            return
        ours, theirs = self.field.cells(first), self.field.cells(second)
        for cell in ours.keys() | theirs.keys():
            self.tables[cell][ours.get(cell), theirs.get(cell)] += times

    def include(self, other: "FieldCounts", *, mirrored: bool) -> None:
        self.units += other.units
        self.same += other.same
        self.numbers.include(other.numbers)
        for cell, table in other.tables.items():
            for pair, count in table.items():
                self.tables[cell][(pair[1], pair[0]) if mirrored else pair] += count

    def of_pair(self) -> dict[str, Any]:
        found = self.of_team()
        del found["cells"]
        return found | {"kappa": cohen_kappa(self._table(None)) if self._is_choice else None}

    def of_team(self) -> dict[str, Any]:
        """With options or rows that each have an α, `alpha` is their mean."""
        cells: list[dict[str, Any]] = [
            {"name": cell, "n": used.total(), "alpha": krippendorff_alpha(self._table(cell))}
            for cell in self.field.cell_names
            if (used := self.tables.get(cell))
        ]
        defined = [cell["alpha"] for cell in cells if cell["alpha"] is not None]
        return {
            "n": self.units,
            "raw": ratio(self.same, self.units),
            "alpha": fmean(defined) if defined else self.numbers.alpha,
            "cells": [] if self._is_choice else cells,
        }

    @property
    def _is_choice(self) -> bool:
        return self.field.type == CHOICE

    def _table(self, cell: OptionName | None) -> Table:
        used = self.tables.get(cell, Counter())
        return {**used, (None, None): self.units - used.total()}
