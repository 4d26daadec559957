"""The paper's networks (SORN), and SWSOA, which splits one in two along its least noisy paths."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from analysis.methods.network.links import Links
from analysis.methods.network.stream import Flags, Numbers, Reals

_EQUAL_NOISE = 1e-9


class Sorn(NamedTuple):
    """(W, C, Q) as a list of edges. Nodes from `words` up represent cliques: see `anisa`."""

    words: int
    first: Numbers
    second: Numbers
    # c: 1 for the same polarity, -1 for opposite ones.
    relation: Numbers
    # q
    noise: Reals
    # The amount of evidence for the edge. It only breaks ties between paths of equal noise.
    weight: Numbers

    @property
    def nodes(self) -> int:
        return max(self.words, int(self.second.max(initial=-1)) + 1)

    def graph(self) -> csr_array:
        return csr_array((self.noise, (self.first, self.second)), shape=(self.nodes, self.nodes))


class Paths(NamedTuple):
    """D(i) as a tree. The start and unreachable nodes are their own parents."""

    parent: Numbers
    # The product of the relations on the path from the start, or 0 if there is no path.
    side: Numbers
    noise: Reals


def basic_sorn(links: Links, ties: int = -1) -> Sorn:
    """BSORN, by equation 5. With `ties` 1 it is SORNa, by equation 9."""
    relation = np.sign(links.same - links.opposite)
    return _sorn(links, np.where(relation, relation, ties), np.ones(len(relation), bool))


def strict_sorn(links: Links, alpha: int, beta: int) -> Sorn:
    """SORN(α, β), by equation 7: pairs that co-occur often, always with the same relation."""
    same = (links.same > alpha) & (links.opposite == 0)
    opposite = (links.opposite > beta) & (links.same == 0)
    return _sorn(links, np.where(same, 1, -1), same | opposite)


def swsoa(sorn: Sorn, rng: np.random.Generator | None = None) -> Numbers:
    """Each word's polarity, or 0 outside the largest component.

    Paths start from a word drawn by `rng`, or without it from the most linked word.
    """
    if not len(sorn.first):
        return np.zeros(sorn.words, int)
    component = connected_components(sorn.graph(), directed=False)[1][: sorn.words]
    members = np.flatnonzero(component == np.bincount(component).argmax())
    ends = np.concatenate((sorn.first, sorn.second))
    linked = np.bincount(ends, np.tile(sorn.weight, 2), sorn.nodes)
    start = rng.choice(members) if rng else members[linked[members].argmax()]
    side = least_noise_paths(sorn, int(start)).side[: sorn.words]
    # The larger side is positive. Of equal sides, the more linked one is.
    return side if (side.sum(), side @ linked[: sorn.words]) >= (0, 0) else -side


def least_noise_paths(sorn: Sorn, start: int) -> Paths:
    noise = dijkstra(sorn.graph(), directed=False, indices=start)
    source = np.concatenate((sorn.first, sorn.second))
    target = np.concatenate((sorn.second, sorn.first))
    via_edge = noise[source] + np.tile(sorn.noise, 2)
    tight = np.flatnonzero(np.isfinite(via_edge) & (via_edge <= noise[target] + _EQUAL_NOISE))
    best_first = tight[np.lexsort((source[tight], -np.tile(sorn.weight, 2)[tight]))]
    reached, first_found = np.unique(target[best_first], return_index=True)
    last_edge = best_first[first_found]

    parent, side = np.arange(sorn.nodes), np.zeros(sorn.nodes, int)
    parent[reached], side[reached] = source[last_edge], np.tile(sorn.relation, 2)[last_edge]
    side[start] = 1
    # Pointer jumping: each round doubles the length of path that `side` covers.
    ancestor = parent
    while (ancestor != ancestor[ancestor]).any():
        side, ancestor = side * side[ancestor], ancestor[ancestor]
    return Paths(parent, side, noise)


def _sorn(links: Links, relation: Numbers, keep: Flags) -> Sorn:
    weight = np.abs(links.same - links.opposite)[keep]
    noise = np.ones(len(weight))
    return Sorn(links.size, links.first[keep], links.second[keep], relation[keep], noise, weight)
