"""Bootstrap intervals, and which differences between runs are significant."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from analysis.scoring.measures import Array, Measure
from analysis.scoring.tracks import TrackType
from analysis.scoring.units import UnitCounts, columns_of, share, value_of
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
    table = _Table(list(runs.values()), chosen, domain)
    domains = table.domains
    named = sorted(set(domains) - {""}) if macro else []
    groups: list[Array] = [np.flatnonzero(np.array(domains) == name) for name in named]
    groups = groups or [slice(None)]
    values = table.values(groups, np.ones((1, table.size)))[0]
    samples = _resampled(table, groups, seed)
    low, high = np.quantile(samples, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    p_values = _p_values(table, values, samples)
    merit = values * chosen.sign
    order = sorted(range(len(names)), key=lambda n: -merit[n])
    return [
        RankedRun(
            names[n],
            float(values[n]),
            float(low[n]),
            float(high[n]),
            1 + int((merit > merit[n] + 1e-12).sum()),
            {names[m]: float(p_values[n, m]) for m in order if m != n},
            [names[m] for m in order if p_values[n, m] < LEVEL and merit[m] < merit[n]],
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


class _Table:
    """The columns of one measure, for each run. A run has zeros for units that only others name."""

    def __init__(self, runs: Sequence[UnitCounts], measure: Measure, domain: str | None) -> None:
        import numpy as np
        from scipy import sparse

        self.measure, names = measure, columns_of(measure.criterion, measure.statistic)
        rows, domains = _unit_rows(tuple((tuple(run.names), tuple(run.domains)) for run in runs))
        kept = [n for n, name in enumerate(domains) if domain in (None, name)]
        self.domains, self.size = [domains[n] for n in kept], len(kept)
        # Where each column stands in a run's block. A table by class takes several places.
        self.places: dict[str, int | slice] = {}
        width = 0
        for name in names:
            start, (_, *classes) = width, runs[0].columns[name].shape
            width += classes[0] if classes else 1
            self.places[name] = slice(start, width) if classes else start
        is_flat = all(runs[0].columns[name].ndim == 1 for name in names)
        # For each run, place by unit.
        self.blocks = []
        for run, own in zip(runs, rows, strict=True):
            parts = [run.columns[name].reshape((len(own), -1)).T for name in names]
            block = np.vstack(parts) if is_flat else sparse.vstack([*map(sparse.csr_array, parts)])
            cells = np.ones(len(own)), (own, np.arange(len(own)))
            moved = (sparse.csr_array(cells, shape=(len(domains), len(own)))[kept] @ block.T).T
            self.blocks.append(np.ascontiguousarray(moved) if is_flat else moved)
        self.whole = np.vstack(self.blocks) if is_flat else sparse.vstack(self.blocks, "csc")

    def values(self, groups: Sequence[Array], weights: Array) -> Array:
        """Each run's value for each row of weights: the mean over the groups drawn from."""
        total = drawn = 0
        for group in groups:
            own = weights[:, group]
            found = own.astype(float) @ self.whole[:, group].T
            found = found.reshape(len(weights), len(self.blocks), -1)
            sums = {name: found[..., place] for name, place in self.places.items()}
            is_drawn = own.any(axis=1, keepdims=True)
            total += value_of(self.measure.criterion, self.measure.statistic, sums) * is_drawn
            drawn += is_drawn
        return share(total, drawn)

    def differing(self, one: int, other: int) -> int:
        """The number of units on which two runs differ."""
        import numpy as np

        differs = self.blocks[one] != self.blocks[other]
        return int(np.count_nonzero(differs.sum(axis=0, dtype=bool)))


@lru_cache(maxsize=1)
def _unit_rows(runs: tuple[tuple[_Names, _Names], ...]) -> tuple[list[Array], list[str]]:
    """Each run's rows among all units, and each row's domain. A leaderboard reuses them."""
    import numpy as np

    units = [list(zip(*run, strict=True)) for run in runs]
    numbers = {unit: number for number, unit in enumerate(sorted(set().union(*units)))}
    rows = [np.fromiter(map(numbers.__getitem__, own), int) for own in units]
    return rows, [domain for _, domain in numbers]


def _resampled(table: _Table, groups: Sequence[Array], seed: int) -> Array:
    """Every run gets the same draws, which makes the differences paired."""
    import numpy as np

    step = max(1, _WEIGHTS_PER_BATCH // max(table.whole.shape))
    drawn = (
        _weights(table.size, min(step, RESAMPLES - done), (seed, done))
        for done in range(0, RESAMPLES, step)
    )
    return np.concatenate([table.values(groups, each) for each in drawn])


@lru_cache(maxsize=16)
def _weights(size: int, count: int, seed: tuple[int, int]) -> Array:
    """How often each sample drew each unit. Drawing takes longer than the sums, so it is kept."""
    import numpy as np

    draws = np.random.default_rng(seed).integers(max(1, size), size=(count, size))
    draws += size * np.arange(count)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.uint8)


def _p_values(table: _Table, values: Array, samples: Array) -> Array:
    """A t test on each gap, with the bootstrap's standard error.

    Counting resamples would give no p below 1 in 2,000, and among 60 runs Holm's correction asks
    for 1 in 35,000.
    """
    import numpy as np
    from scipy.special import stdtr

    size, result = table.size, np.ones((len(values), len(values)))
    if size < 2 or len(values) < 2:
        return result
    one, other = np.array(list(combinations(range(len(values)), 2))).T
    errors = (samples[:, one] - samples[:, other]).std(axis=0) * np.sqrt(size / (size - 1))
    gaps = np.abs(values[one] - values[other]).round(12)
    found = 2 * stdtr(size - 1, -gaps / np.maximum(errors, 1e-15))
    # Two runs that differ on k units have only 2^k ways to swap them, so p has this floor.
    differing = list(map(table.differing, one, other))
    floors = np.exp2(1.0 - np.minimum(differing, 1000))
    result[one, other] = result[other, one] = holm(np.maximum(found, floors))
    return result
