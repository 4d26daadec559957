"""Affinity propagation (Frey and Dueck, 2007), optionally with a given number of clusters."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from analysis.methods.clustering.units import Floats, Numbers, stage
from analysis.methods.compiled import kernel
from analysis.methods.interface import Progress, ignore_progress

DAMPING = 0.9
_MAX_SWEEPS = 300
_SETTLED_SWEEPS = 25
_MAX_TRIES = 8
_NOISE = 1e-4
_MAX_REFINEMENTS = 10


def find_exemplars(
    distances: Floats, wanted: int = 0, seed: int = 0, progress: Progress = ignore_progress
) -> Numbers:
    """Return exactly `wanted` exemplars. With 0, the preference is the median similarity."""
    count = len(distances)
    if wanted == count or count == 1:
        return np.arange(count)
    typical = float(np.median(distances[~np.eye(count, dtype=bool)])) or float(distances.mean())
    # Noise breaks ties, which would make the messages oscillate.
    similarities = np.random.default_rng(seed).random(distances.shape, np.float32)
    similarities *= _NOISE * typical
    similarities -= distances
    if wanted:
        found = _search(similarities, typical, wanted, progress) if wanted > 1 else np.arange(0)
    else:
        found = propagate(similarities, -typical, progress)
    # The search may miss the count slightly, and the messages may not converge. So trim or extend
    # the result, and keep it only if it is better than a greedy selection.
    kept = wanted or len(found) or 1
    starts = (islice(by_coverage(distances, first), kept) for first in (found, ()))
    refined = (_refine(distances, np.fromiter(start, np.int64)) for start in starts)
    return min(refined, key=lambda exemplars: distances[exemplars].min(axis=0).sum())


def nearest(distances: Floats, exemplars: Numbers) -> Numbers:
    """Each text's cluster, as an index into `exemplars`."""
    clusters: Numbers = distances[exemplars].argmin(axis=0)
    clusters[exemplars] = np.arange(len(exemplars))
    return clusters


def by_coverage(distances: Floats, first: Sequence[int] | Numbers = ()) -> Iterator[int]:
    """Every text, `first` before the rest, in the greedy order that minimizes total distance."""
    closest = np.full(len(distances), distances.max())
    rest = np.setdiff1d(np.arange(len(distances)), first)
    for candidates in (first, rest):
        # Lazy greedy: gains only decrease, so an old gain is an upper bound.
        gains = [(-np.inf, int(text)) for text in sorted(candidates)]
        while gains:
            _, text = heapq.heappop(gains)
            gain = (-float((closest - distances[text]).clip(0).sum()), text)
            if gains and gain > gains[0]:
                heapq.heappush(gains, gain)
            else:
                np.minimum(closest, distances[text], out=closest)
                yield text


def propagate(
    similarities: Floats, preference: float, progress: Progress = ignore_progress
) -> Numbers:
    """Return the exemplars. The diagonal of `similarities` is overwritten."""
    np.fill_diagonal(similarities, preference)
    responsibilities, availabilities = np.zeros((2, *similarities.shape), np.float32)
    support = np.zeros(len(similarities), np.float32)
    exemplars, settled = np.arange(0), 0
    for done in range(_MAX_SWEEPS):
        progress(done / _MAX_SWEEPS)
        support = sweep(similarities, responsibilities, availabilities, support)
        chosen = np.flatnonzero(responsibilities.diagonal() + availabilities.diagonal() > 0)
        settled = settled + 1 if len(chosen) and np.array_equal(chosen, exemplars) else 0
        exemplars = chosen
        if settled == _SETTLED_SWEEPS:
            break
    return exemplars


@kernel(fastmath=True)
def sweep(
    similarities: Floats, responsibilities: Floats, availabilities: Floats, support: Floats
) -> Floats:
    """Update each row's availabilities, then its responsibilities, in one pass over memory.

    `support` is each text's own responsibility plus the positive ones that others gave it.
    """
    count = len(similarities)
    keep, take, zero = np.float32(DAMPING), np.float32(1 - DAMPING), np.float32(0)
    next_support = np.zeros(count, np.float32)
    for row in range(count):
        s, r, a = similarities[row], responsibilities[row], availabilities[row]
        own = keep * a[row] + take * (support[row] - r[row])
        for k in range(count):
            a[k] = keep * a[k] + take * min(support[k] - max(r[k], zero), zero)
        a[row] = own

        best, first, second = 0, np.float32(-1e30), np.float32(-1e30)
        for k in range(count):
            value = a[k] + s[k]
            if value > second:
                second = min(first, value)
                if value > first:
                    best, first = k, value
        at_best = keep * r[best] + take * (s[best] - second)
        for k in range(count):
            r[k] = keep * r[k] + take * (s[k] - first)
        r[best] = at_best
        for k in range(count):
            next_support[k] += max(r[k], zero)
        next_support[row] += min(r[row], zero)
    return next_support


def _search(similarities: Floats, cost: float, wanted: int, progress: Progress) -> Numbers:
    """Search for the preference: a higher cost gives fewer exemplars. Return the closest try."""
    tries, cheap, expensive, surplus = [], 0.0, np.inf, len(similarities)
    for done in range(_MAX_TRIES):
        share = stage(progress, done / _MAX_TRIES, (done + 1) / _MAX_TRIES)
        tries.append(found := propagate(similarities, -cost, share))
        if abs(len(found) - wanted) <= wanted // 20:
            break
        # If the cost is too high, the messages oscillate between no exemplars and all.
        if wanted < len(found) <= 2 * surplus:
            cheap, surplus = cost, len(found)
        else:
            expensive = cost
        if cheap and expensive < np.inf:
            cost = (cheap * expensive) ** 0.5
        else:
            cost *= min(max(len(found) / wanted, 0.25), 4)
    return min(tries, key=lambda found: abs(len(found) - wanted))


def _refine(distances: Floats, exemplars: Numbers) -> Numbers:
    """Move each exemplar to the medoid of its cluster."""
    for _ in range(_MAX_REFINEMENTS):
        clusters = nearest(distances, exemplars)
        groups = (np.flatnonzero(clusters == cluster) for cluster in range(len(exemplars)))
        medoids = np.array([g[distances[np.ix_(g, g)].sum(axis=1).argmin()] for g in groups])
        if np.array_equal(medoids, exemplars):
            break
        exemplars = medoids
    return exemplars
