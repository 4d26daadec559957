"""The paper's own examples, and each fast step beside a plain reading of the paper."""

import math
import random
from itertools import combinations, product

import numpy as np
import pytest
from scipy.sparse import csr_array

from analysis.methods.network.conjunctions import exchange
from analysis.methods.network.links import Links
from analysis.methods.network.pyramid import PyramidLevel, anisa, panima, thresholds
from analysis.methods.network.settings import Ansorn
from analysis.methods.network.sorn import Sorn, basic_sorn, least_noise_paths, strict_sorn, swsoa

X = math.inf
EXAMPLE_C = [
    [X, 1, -1, 1, X, X, X],
    [1, X, -1, X, X, X, X],
    [-1, -1, X, -1, X, 1, X],
    [1, X, -1, X, -1, X, X],
    [X, X, X, -1, X, 1, X],
    [X, X, 1, X, 1, X, 1],
    [X, X, X, X, X, 1, X],
]
EXAMPLE_Q = [
    [X, 0.12, 0.12, 0.48, X, X, X],
    [0.12, X, 0.24, X, X, X, X],
    [0.12, 0.24, X, 0.12, X, 0.12, X],
    [0.48, X, 0.12, X, 0.24, X, X],
    [X, X, X, 0.24, X, 0.6, X],
    [X, X, 0.12, X, 0.6, X, 0.24],
    [X, X, X, X, X, 0.24, X],
]


def from_matrices(c, q):
    edges = [(i, j, c[i][j], q[i][j], 1) for i, j in combinations(range(len(c)), 2) if q[i][j] < X]
    return Sorn(len(c), *map(np.array, zip(*edges, strict=True)))


def links_of(size, meetings):
    """From {(first, second): (same, opposite)}."""
    rows = [(*pair, *counts) for pair, counts in meetings.items()]
    return Links(size, *map(np.array, zip(*rows, strict=True)))


def relations(sorn):
    return {(i, j): c for i, j, c in zip(sorn.first, sorn.second, sorn.relation, strict=True)}


def test_example_1_has_the_papers_least_noise_paths():
    parent = least_noise_paths(from_matrices(EXAMPLE_C, EXAMPLE_Q), 0).parent

    def path(word):
        return (*path(parent[word]), word + 1) if word else (1,)

    assert [path(word) for word in range(1, 7)] == [
        *[(1, 2), (1, 3), (1, 3, 4), (1, 3, 4, 5), (1, 3, 6), (1, 3, 6, 7)]
    ]


@pytest.mark.parametrize("seed", [None, 0, 1, 2])
def test_example_1_splits_with_the_larger_side_positive(seed):
    chance = None if seed is None else np.random.default_rng(seed)
    polarity = swsoa(from_matrices(EXAMPLE_C, EXAMPLE_Q), chance)
    assert polarity.tolist() == [-1, -1, 1, -1, 1, 1, 1]


def test_the_bars_fall_through_the_papers_eleven_pairs():
    assert list(thresholds(6, 4, 2, 1)) == [
        *[(6, 4), (4, 4), (6, 3), (4, 3), (2, 3), (4, 2), (2, 2), (0, 2), (2, 1), (0, 1), (0, 0)]
    ]


def test_any_bars_reach_zero_and_never_pass_it():
    for start in product((0, 1, 7), (0, 1, 7), (1, 3, 9), (1, 3, 9)):
        *before, last = thresholds(*start)
        assert last == (0, 0)
        assert all(min(pair) >= 0 for pair in before)


def test_links_follow_equations_5_7_and_9():
    links = links_of(6, {(0, 1): (3, 0), (0, 2): (9, 1), (0, 3): (2, 2), (0, 4): (0, 2)})
    assert relations(basic_sorn(links)) == {(0, 1): 1, (0, 2): 1, (0, 3): -1, (0, 4): -1}
    assert relations(basic_sorn(links, ties=1)) == {(0, 1): 1, (0, 2): 1, (0, 3): 1, (0, 4): -1}
    assert relations(strict_sorn(links, 2, 1)) == {(0, 1): 1, (0, 4): -1}
    assert relations(strict_sorn(links, 3, 2)) == {}


def test_words_outside_the_largest_component_get_no_polarity():
    links = links_of(6, {(0, 1): (9, 0), (2, 3): (1, 0), (3, 4): (0, 1)})
    assert swsoa(basic_sorn(links)).tolist() == [0, 0, 1, 1, -1, 0]


PYRAMID_LINKS = {(0, 1): (7, 0), (1, 2): (0, 5), (0, 3): (5, 0), (2, 4): (3, 0), (4, 5): (1, 0)}


def test_a_layer_is_added_only_by_a_round_that_finds_new_words():
    layers = panima(links_of(6, PYRAMID_LINKS), Ansorn())
    assert [(each.noise, each.alpha, each.beta, each.polarity.tolist()) for each in layers] == [
        (0.12, 6, 4, [1, 1, -1, 0, 0, 0]),
        (0.24, 4, 4, [1, 1, -1, 1, 0, 0]),
        (0.36, 2, 3, [1, 1, -1, 1, -1, 0]),
    ]


def test_the_pyramid_stops_at_its_lowest_bars_and_before_noise_reaches_one():
    links = links_of(6, PYRAMID_LINKS)
    assert len(panima(links, Ansorn(least_alpha=4, least_beta=4))) == 2
    assert len(panima(links, Ansorn(noise=0.4, noise_step=0.3))) == 1


def test_the_pyramid_overrules_a_noisy_link():
    links = links_of(4, {(0, 1): (20, 0), (1, 2): (0, 5), (0, 3): (20, 0), (0, 2): (2, 1)})
    basic = basic_sorn(links)
    assert swsoa(basic).tolist() == [1, 1, 1, 1]
    assert swsoa(anisa(basic, panima(links, Ansorn()))).tolist() == [1, 1, -1, 1]


def plain_anisa(c, q, layers):
    for layer in layers:
        for i, j in product(np.flatnonzero(layer.polarity), repeat=2):
            if i != j and q[i][j] > layer.noise:
                c[i][j], q[i][j] = layer.polarity[i] * layer.polarity[j], layer.noise


def plain_paths(c, q, start):
    """For each word, its least noise, and the signs of all the paths that have it."""
    noise, signs, left = [X] * len(c), [set() for _ in c], set(range(len(c)))
    noise[start], signs[start] = 0, {1}
    while left:
        left.remove(i := min(left, key=noise.__getitem__))
        for j in left:
            if (via := round(noise[i] + q[i][j], 6)) < noise[j]:
                noise[j], signs[j] = via, set()
            if via == noise[j] < X:
                signs[j] |= {sign * c[i][j] for sign in signs[i]}
    return noise, [each or {0} for each in signs]


@pytest.mark.parametrize("seed", range(20))
def test_cliques_as_single_nodes_give_the_paths_of_cliques_edge_by_edge(seed):
    chance, size = random.Random(seed), 18
    c, q = ([[X] * size for _ in range(size)] for _ in "cq")
    for i, j in chance.sample(list(combinations(range(size), 2)), 22):
        c[i][j] = c[j][i] = chance.choice((1, -1))
        q[i][j] = q[j][i] = 1
    polarity, rank = np.array(chance.choices((1, -1), k=size)), chance.sample(range(size), size)
    layers = [
        PyramidLevel(0.12 * level, polarity * (np.array(rank) < 3 * level), 0, 0)
        for level in range(1, seed % 4 + 1)
    ]
    fast = anisa(from_matrices(c, q), layers)
    plain_anisa(c, q, layers)
    for start in range(size):
        paths, (noise, signs) = least_noise_paths(fast, start), plain_paths(c, q, start)
        assert paths.noise[:size] == pytest.approx(noise)
        assert all(side in each for side, each in zip(paths.side[:size], signs, strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_exchange_makes_the_moves_of_a_search_that_tries_every_one(seed):
    chance = np.random.default_rng(seed)
    upper = np.triu(chance.normal(size=(12, 12)) * (chance.random((12, 12)) < 0.4), 1)
    likeness, start = upper + upper.T, chance.choice((1, -1), 12)
    side = start
    while True:
        options = [side, *(side * np.where(np.arange(12) == word, -1, 1) for word in range(12))]
        if (best := max(options, key=lambda each: round(each @ likeness @ each, 9))) is side:
            break
        side = best
    assert exchange(csr_array(likeness), start).tolist() == side.tolist()
