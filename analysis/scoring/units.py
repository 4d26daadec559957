"""A run's counts for each document or topic, and the measures that follow from their sums."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import orjson

from analysis.scoring.measures import Criterion, Measure
from analysis.scoring.tracks import TrackType

Array = Any
# The columns that each criterion has.
MATCHED, GIVEN, WANTED = "matched", "given", "wanted"
# A column of ones, by which sums over topics become means.
TOPICS = "topics"


@dataclass
class UnitCounts:
    names: list[str]
    domains: list[str]
    columns: dict[str, Array]

    def dumps(self) -> bytes:
        head = orjson.dumps([self.names, self.domains, list(self.columns)])
        numbers = (column.astype("<f8").tobytes() for column in self.columns.values())
        return zlib.compress(b"".join([head, b"\n", *numbers]), 1)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        import numpy as np

        head, _, numbers = zlib.decompress(data).partition(b"\n")
        names, domains, columns = orjson.loads(head)
        table = np.frombuffer(numbers, "<f8").reshape(len(columns), len(names))
        return cls(names, domains, dict(zip(columns, table, strict=True)))


def columns_of(track: TrackType, measure: Measure) -> list[str]:
    """Those that `value_of` reads."""
    if measure.statistic == "macro_f1":
        return [column for label in track.criteria[1:] for column in count_columns(label)]
    if measure.statistic in ("precision", "recall", "f1", "accuracy"):
        return count_columns(measure.criterion)
    return [measure.name, TOPICS]


def count_columns(criterion: Criterion) -> list[str]:
    return [criterion.measure(column) for column in (MATCHED, GIVEN, WANTED)]


def value_of(track: TrackType, measure: Measure, sums: Mapping[str, Array]) -> Array:
    """Sums may be numbers or arrays, so that a bootstrap computes just what the table shows."""
    parts = [sums[column] for column in columns_of(track, measure)]
    match measure.statistic:
        case "precision":
            return share(parts[0], parts[1])
        case "recall" | "accuracy":
            return share(parts[0], parts[2])
        case "f1":
            return share(2 * parts[0], parts[1] + parts[2])
        case "macro_f1":
            labels = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))
            total = sum(share(2 * matched, given + wanted) for matched, given, wanted in labels)
            return share(total, sum(1.0 * (wanted > 0) for *_, wanted in labels))
    return share(*parts)


def share(part: Array, whole: Array) -> Array:
    """Where the whole is 0, so is the part."""
    return part / (whole + (whole == 0))
