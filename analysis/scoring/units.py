"""A run's counts for each document or topic, and the measures that follow from their sums."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Self

import orjson

from analysis.scoring.measures import CONTINUOUS, COUNTED, Array, Criterion

# The columns that each criterion has.
MATCHED, GIVEN, WANTED = COUNTS = "matched", "given", "wanted"
# The same for each option of a field. These are sparse tables, since there may be hundreds.
BY_CLASS = tuple(f"{name} by class" for name in COUNTS)
# For a number: the count, the squared error, and the sums that Pearson's r needs.
MOMENTS = (WANTED, "error", "x", "y", "xx", "yy", "xy")
# A column of ones, by which sums over topics become means.
TOPICS = "topics"
_COLUMNS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*COUNTED, *CONTINUOUS, "micro_f1", "accuracy"), COUNTS),
    "macro_f1": BY_CLASS,
    "rmse": MOMENTS[:2],
    "pearson": MOMENTS,
}


@dataclass
class UnitCounts:
    names: list[str]
    domains: list[str]
    columns: dict[str, Array]

    def dumps(self) -> bytes:
        flat = {name: column for name, column in self.columns.items() if column.ndim == 1}
        tables = [
            [name, table.shape[1], table.data, table.indices, table.indptr]
            for name, table in self.columns.items()
            if name not in flat
        ]
        listed = [self.names, self.domains, list(flat), *tables]
        head = orjson.dumps(listed, default=lambda numbers: numbers.tolist())
        numbers = (column.astype("<f8").tobytes() for column in flat.values())
        return zlib.compress(b"".join([head, b"\n", *numbers]), 1)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        import numpy as np

        head, _, numbers = zlib.decompress(data).partition(b"\n")
        names, domains, flat, *tables = orjson.loads(head)
        table = np.frombuffer(numbers, "<f8").reshape(len(flat), len(names))
        columns = dict(zip(flat, table, strict=True))
        for name, width, *parts in tables:
            from scipy.sparse import csr_array

            columns[name] = csr_array(tuple(parts), shape=(len(names), width), dtype=float)
        return cls(names, domains, columns)


def columns_of(criterion: Criterion, statistic: str) -> list[str]:
    """Those that `value_of` reads."""
    if criterion.parts and statistic != "accuracy":
        each = (columns_of(*part) + _wanted_columns(part[0]) for part in criterion.parts)
        return list(dict.fromkeys(chain.from_iterable(each)))
    if statistic in _COLUMNS:
        return list(map(criterion.measure, _COLUMNS[statistic]))
    return [criterion.measure(statistic), TOPICS]


def value_of(criterion: Criterion, statistic: str, sums: Mapping[str, Array]) -> Array:
    """Sums may be numbers or arrays, so that a bootstrap computes just what the table shows."""
    if criterion.parts and statistic != "accuracy":
        return _mean(criterion, statistic == "score", sums)
    parts = [sums[column] for column in columns_of(criterion, statistic)]
    match statistic:
        case "precision" | "cprecision":
            return share(parts[0], parts[1])
        case "recall" | "crecall" | "accuracy":
            return share(parts[0], parts[2])
        case "f1" | "cf1" | "micro_f1":
            return share(2 * parts[0], parts[1] + parts[2])
        case "macro_f1":
            each = share(2 * parts[0], parts[1] + parts[2])
            return share(each.sum(axis=-1), (parts[2] > 0).sum(axis=-1))
        case "rmse":  # With nothing to compare it is the worst, since 0 would rank first.
            return criterion.width * (share(parts[1], parts[0]) ** 0.5 + (parts[0] == 0))
        case "pearson":
            return _pearson(*parts)
    return share(*parts)


def share(part: Array, whole: Array) -> Array:
    """Where the whole is 0, so is the part."""
    return part / (whole + (whole == 0))


def _wanted_columns(criterion: Criterion) -> list[str]:
    return [each.measure(WANTED) for each, _ in criterion.parts] or [criterion.measure(WANTED)]


def _mean(criterion: Criterion, is_geometric: bool, sums: Mapping[str, Array]) -> Array:
    """Over the parts that the gold has. An RMSE counts as 1 less its share of the range."""
    total, product, count = 0.0, 1.0, 0.0
    for part, statistic in criterion.parts:
        value = value_of(part, statistic, sums)
        if statistic == "rmse":
            value = (1 - value / part.width) * (value < part.width)
        has_gold = 1.0 * (sum(sums[column] for column in _wanted_columns(part)) > 0)
        total, product, count = total + value, product * value**has_gold, count + has_gold
    return product ** share(1, count) * (count > 0) if is_geometric else share(total, count)


def _pearson(count: Array, _: Array, x: Array, y: Array, xx: Array, yy: Array, xy: Array) -> Array:
    """0 where either side is constant. The numbers are shares of their range."""
    import numpy as np

    one, other = count * xx - x * x, count * yy - y * y
    varies = (one > 1e-11 * count * xx) & (other > 1e-11 * count * yy)
    return np.clip(share((count * xy - x * y) * varies, (one * other * varies) ** 0.5), -1, 1)
