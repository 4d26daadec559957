"""Coefficients on a table that counts items by (one person's label, the other's).

Each is None where it would divide by zero: with no items, or with only one label ever used.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

Table = Mapping[tuple[Any, Any], Any]
# Counts pairs by (one person's label, the other's, how many people labelled that unit).
SizedTable = Mapping[tuple[Any, Any, int], int]


def pairs_in(values: Sequence[Any]) -> Iterator[tuple[Any, Any, int]]:
    """Each value with each later one, and how often. Equal values are counted together."""
    if len(values) == 2:
        yield values[0], values[1], 1
        return
    earlier: Counter[Any] = Counter()
    for value in values:
        yield from ((other, value, count) for other, count in earlier.items())
        earlier[value] += 1


def unweighted(table: SizedTable) -> Counter[tuple[Any, Any]]:
    pairs: Counter[tuple[Any, Any]] = Counter()
    for (first, second, _), count in table.items():
        pairs[first, second] += count
    return pairs


def weighted(table: SizedTable) -> Table:
    """Krippendorff's weights, by which each label counts once, however many it is paired with."""
    pairs: dict[tuple[Any, Any], Any] = {}
    for (first, second, size), count in table.items():
        weight = count if size == 2 else Fraction(count, size - 1)
        pairs[first, second] = pairs.get((first, second), 0) + weight
    return pairs


def raw_agreement(table: Table) -> float | None:
    return ratio(_equal(table), sum(table.values()))


def cohen_kappa(table: Table) -> float | None:
    """The rows must all be one person's, and the columns one other person's."""
    items, (rows, columns) = sum(table.values()), _margins(table)
    by_chance = sum(count * columns[label] for label, count in rows.items())
    return ratio(items * _equal(table) - by_chance, items**2 - by_chance)


def krippendorff_alpha(table: Table) -> float | None:
    """Nominal. Who gave which does not matter. More than two labels an item need `weighted`."""
    items, (rows, columns) = sum(table.values()), _margins(table)
    by_chance = (2 * items) ** 2 - sum(count**2 for count in (rows + columns).values())
    observed = 2 * (items - _equal(table)) * (2 * items - 1)
    return ratio(by_chance - observed, by_chance)


def specific_agreement(table: Table, label: str) -> float | None:
    """When one person gave this label, how often the other did too."""
    rows, columns = _margins(table)
    return ratio(2 * table.get((label, label), 0), rows[label] + columns[label])


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _equal(table: Table) -> int:
    return sum(count for (first, second), count in table.items() if first == second)


def _margins(table: Table) -> tuple[Counter[str], Counter[str]]:
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    for (first, second), count in table.items():
        rows[first] += count
        columns[second] += count
    return rows, columns
