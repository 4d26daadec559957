"""Agreement on one field, over the items or the marks that two or more people gave."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb
from statistics import fmean
from typing import Any

from annotation.agreement.labels import (
    Table,
    cohen_kappa,
    krippendorff_alpha,
    pairs_in,
    ratio,
    weighted,
)
from annotation.agreement.numbers import IntervalCounts
from annotation.kinds.answers import OptionName
from annotation.kinds.fields import CHOICE, NUMBER, Field


class FieldCounts:
    def __init__(self, field: Field) -> None:
        self.field = field
        # The units, by how many people gave them.
        self.sizes: Counter[int] = Counter()
        self.same = 0
        self.numbers = IntervalCounts()
        # For each cell. Units where all left it empty are not counted, as most of a grid's are.
        self.used: Counter[OptionName | None] = Counter()
        self.tables: dict[OptionName | None, Counter[tuple[Any, Any, int]]] = defaultdict(Counter)

    def add(self, values: Sequence[Any], times: int) -> None:
        size, field = len(values), self.field
        self.sizes[size] += times
        self.same += times * sum(
            n for one, other, n in pairs_in(values) if field.agrees(one, other)
        )
        if field.type == NUMBER:
            self.numbers.add(given := [each for each in values if each is not None], times)
            self.used[None] += times * bool(given)
            return
        cells = [field.cells(value) for value in values]
        for cell in set().union(*cells):
            self.used[cell] += times
            for one, other, count in pairs_in([each.get(cell) for each in cells]):
                self.tables[cell][one, other, size] += times * count

    def include(self, other: "FieldCounts", *, mirrored: bool) -> None:
        self.sizes.update(other.sizes)
        self.same += other.same
        self.numbers.include(other.numbers)
        self.used.update(other.used)
        for cell, table in other.tables.items():
            for (one, two, size), count in table.items():
                self.tables[cell][(two, one, size) if mirrored else (one, two, size)] += count

    def of_pair(self) -> dict[str, Any]:
        found = self.of_team()
        del found["cells"]
        return found | {"kappa": cohen_kappa(self._table(None)) if self._is_choice else None}

    def of_team(self) -> dict[str, Any]:
        """With options or rows that each have an α, `alpha` is their mean."""
        cells: list[dict[str, Any]] = [
            {"name": cell, "n": self.used[cell], "alpha": krippendorff_alpha(self._table(cell))}
            for cell in self.field.cell_names
            if self.tables.get(cell)
        ]
        defined = [cell["alpha"] for cell in cells if cell["alpha"] is not None]
        pairs = sum(comb(size, 2) * count for size, count in self.sizes.items())
        return {
            "n": self.sizes.total(),
            "raw": ratio(self.same, pairs) if self.used.total() else None,
            "alpha": fmean(defined) if defined else self.numbers.alpha,
            "cells": [] if self._is_choice else cells,
        }

    @property
    def _is_choice(self) -> bool:
        return self.field.type == CHOICE

    def _table(self, cell: OptionName | None) -> Table:
        table = Counter({(None, None, size): comb(size, 2) * n for size, n in self.sizes.items()})
        for key, count in self.tables.get(cell, {}).items():
            table[key] += count
            table[None, None, key[2]] -= count
        return weighted(table)
