"""Bootstrap intervals, and which differences between runs are significant."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from analysis.scoring.measures import Measure
from analysis.scoring.tracks import TrackType
from analysis.scoring.units import Array, UnitCounts, columns_of, share, value_of
from baobian.errors import UserError, gettext_noop

RESAMPLES, LEVEL = 2000, 0.05
_WEIGHTS_PER_BATCH = 4_000_000
_Names = tuple[str, ...]


class RankedRun(NamedTuple):
    name: str
    value: float
    # The 95% interval.
    low: float
    high: float
    # Runs with equal values share a rank.
    rank: int
    # For each other run, the p value of the gap after Holm's correction.
    p_values: dict[str, float]
    # The runs below it by a significant gap, and those with no significant gap; best first.
    beats: list[str]
    level_with: list[str]

    @property
    def verdict(self) -> UserError:
        """A plain statement, to `render` in the reader's language."""
        level = len(self.level_with)
        return UserError(
            gettext_noop(
                "Runs clearly behind it: %(behind)s. Too close to call: %(level)s. "
                "Clearly ahead of it: %(ahead)s."
            ),
            behind=len(self.beats),
            level=level,
            ahead=len(self.p_values) - len(self.beats) - level,
        )


def compare(
    track: TrackType,
    runs: Mapping[str, UnitCounts],
    measure: str = "",
    *,
    domain: str | None = None,
    macro: bool = False,
    seed: int = 0,
) -> list[RankedRun]:
    """All runs must have been scored on one gold. The measure is the primary one by default."""
    import numpy as np

    chosen = track.measures[measure or track.primary]
    if not chosen.is_testable:
        raise ValueError(f"{chosen.name} is a measure of whole rankings, and cannot be resampled.")
    if not runs:
        return []
    names = list(runs)
    table, domains = _aligned(list(runs.values()), columns_of(track, chosen), domain)
    named = sorted(set(domains) - {""}) if macro else []
    groups: list[Array] = [np.flatnonzero(np.array(domains) == name) for name in named]
    groups = groups or [slice(None)]
    values = _values(track, chosen, table, groups, np.ones((1, len(table))))[0]
    samples = _resampled(track, chosen, table, groups, seed)
    low, high = np.quantile(samples, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    p_values = _p_values(table, values, samples)
    order = sorted(range(len(names)), key=lambda n: -values[n])
    return [
        RankedRun(
            names[n],
            float(values[n]),
            float(low[n]),
            float(high[n]),
            1 + int((values > values[n] + 1e-12).sum()),
            {names[m]: float(p_values[n, m]) for m in order if m != n},
            [names[m] for m in order if p_values[n, m] < LEVEL and values[m] < values[n]],
            [names[m] for m in order if p_values[n, m] >= LEVEL and m != n],
        )
        for n in order
    ]


def holm(p_values: Array) -> Array:
    import numpy as np

    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _aligned(
    runs: Sequence[UnitCounts], columns: Sequence[str], domain: str | None
) -> tuple[Array, list[str]]:
    """Unit by run by column. A document that only other runs name has zero counts in this one."""
    import numpy as np

    rows, domains = _unit_rows(tuple((tuple(run.names), tuple(run.domains)) for run in runs))
    table = np.zeros((len(domains), len(runs), len(columns)))
    for n, (run, own) in enumerate(zip(runs, rows, strict=True)):
        table[own, n] = np.column_stack([run.columns[column] for column in columns])
    kept = [n for n, name in enumerate(domains) if domain in (None, name)]
    return table[kept], [domains[n] for n in kept]


@lru_cache(maxsize=1)
def _unit_rows(runs: tuple[tuple[_Names, _Names], ...]) -> tuple[list[Array], list[str]]:
    """Each run's rows among all units, and each row's domain. A leaderboard reuses them."""
    import numpy as np

    units = [list(zip(*run, strict=True)) for run in runs]
    numbers = {unit: number for number, unit in enumerate(sorted(set().union(*units)))}
    rows = [np.fromiter(map(numbers.__getitem__, own), int) for own in units]
    return rows, [domain for _, domain in numbers]


def _values(
    track: TrackType, measure: Measure, table: Array, groups: Sequence[Array], weights: Array
) -> Array:
    """Each run's value for each row of weights: the mean over the groups that were drawn from."""
    import numpy as np

    total = drawn = 0
    for group in groups:
        own = weights[:, group]
        sums = np.moveaxis(np.tensordot(own.astype(float), table[group], 1), 2, 0)
        total += value_of(track, measure, dict(zip(columns_of(track, measure), sums, strict=True)))
        drawn += own.any(axis=1, keepdims=True)
    return share(total, drawn)


def _resampled(
    track: TrackType, measure: Measure, table: Array, groups: Sequence[Array], seed: int
) -> Array:
    """Every run gets the same draws, which makes the differences paired."""
    import numpy as np

    step = max(1, _WEIGHTS_PER_BATCH // max(1, len(table)))
    drawn = (
        _weights(len(table), min(step, RESAMPLES - done), (seed, done))
        for done in range(0, RESAMPLES, step)
    )
    return np.concatenate([_values(track, measure, table, groups, each) for each in drawn])


@lru_cache(maxsize=16)
def _weights(size: int, count: int, seed: tuple[int, int]) -> Array:
    """How often each sample drew each unit. Drawing takes longer than the sums, so it is kept."""
    import numpy as np

    draws = np.random.default_rng(seed).integers(max(1, size), size=(count, size))
    draws += size * np.arange(count)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.uint8)


def _p_values(table: Array, values: Array, samples: Array) -> Array:
    """A t test on each gap, with the bootstrap's standard error.

    Counting resamples would give no p below 1 in 2,000, and among 60 runs Holm's correction asks
    for 1 in 35,000.
    """
    import numpy as np
    from scipy.special import stdtr

    size, result = len(table), np.ones((len(values), len(values)))
    if size < 2 or len(values) < 2:
        return result
    one, other = np.array(list(combinations(range(len(values)), 2))).T
    errors = (samples[:, one] - samples[:, other]).std(axis=0) * np.sqrt(size / (size - 1))
    gaps = np.abs(values[one] - values[other]).round(12)
    found = 2 * stdtr(size - 1, -gaps / np.maximum(errors, 1e-15))
    # Two runs that differ on k units have only 2^k ways to swap them, so p has this floor.
    by_run = np.ascontiguousarray(table.transpose(1, 2, 0))
    differing = [
        (by_run[a] != by_run[b]).any(axis=0).sum() for a, b in zip(one, other, strict=True)
    ]
    floors = np.exp2(1.0 - np.minimum(differing, 1000))
    result[one, other] = result[other, one] = holm(np.maximum(found, floors))
    return result
