"""The compiled loops, each against the plain sum that it stands for."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.special import softmax

from analysis.methods.learned import crf, linear
from analysis.methods.learned.features import Substrings
from analysis.methods.learned.linear import Instances
from analysis.methods.learned.spans import Candidates, SpanWeights

LENGTHS, LONGEST = (2, 0, 4), 3
# Two templates for characters, then two for wholes. One of each is dropped out.
KEPT = np.array([1.5, 0, 0, 1.5])


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def found(random):
    """Every feature has a row to itself."""
    edges = np.cumsum([0, *LENGTHS])
    spans = [
        (start, end)
        for first, last in pairwise(edges)
        for end in range(first + 1, last + 1)
        for start in range(max(first, end - LONGEST), end)
    ]
    starts, ends = map(np.array, zip(*spans, strict=True))
    rows = (np.arange(2 * size, dtype=np.int32).reshape(-1, 2) for size in (edges[-1], len(spans)))
    bounds = np.searchsorted(ends, edges, "right")
    return Candidates(starts, ends, edges, bounds, *rows, random.normal(size=(len(spans), 2)))


@pytest.fixture
def weights(random):
    return SpanWeights(*(random.normal(0, 0.4, (24, parts)).astype(np.float32) for parts in (6, 2)))


def readings(found, start, stop):
    """Every set of spans with roles that do not overlap."""
    if start == stop:
        yield ()
        return
    yield from readings(found, start + 1, stop)
    for span in np.flatnonzero(found.starts == start):
        for rest in readings(found, found.ends[span], stop):
            yield from (((span, role), *rest) for role in (0, 1))


def plain_field(found, weights, text):
    """The chance of each reading."""
    characters = np.einsum("t,ctp->cp", KEPT[:2], weights.characters[found.characters])
    wholes = found.prior + np.einsum("t,stp->sp", KEPT[2:], weights.wholes[found.wholes])

    def score(span, role):
        inside = characters[found.starts[span] : found.ends[span]]
        return (
            wholes[span, role] + inside[0, role] + inside[:, 2 + role].sum() + inside[-1, 4 + role]
        )

    every = list(readings(found, *found.character_bounds[text : text + 2]))
    return dict(zip(every, softmax([sum(score(*m) for m in r) for r in every]), strict=True))


def test_marginals_equal_a_sum_over_every_reading(found, weights):
    out, wanted = np.zeros((2, *found.prior.shape))
    for text in range(len(LENGTHS)):
        crf.marginals(*found, *weights, text, KEPT, out)
        for reading, chance in plain_field(found, weights, text).items():
            for span in reading:
                wanted[span] += chance
    assert out == pytest.approx(wanted, abs=1e-6)


def test_marginals_stay_chances_under_huge_weights(found, weights):
    out = np.zeros(found.prior.shape)
    crf.marginals(*found, *(each * 1000 for each in weights), 2, KEPT, out)
    assert ((out >= 0) & (out <= 1 + 1e-9)).all()


def test_a_step_of_the_field_follows_the_gradient_of_the_likelihood(found, weights):
    gold, truths, step = ((4, 1), (10, 0)), np.zeros(found.prior.shape), 0.1
    truths[tuple(zip(*gold, strict=True))] = 1
    before = SpanWeights(*(each.astype(np.float64) for each in weights))
    squares = np.ones((2, 24), np.float32)
    crf.descend(*found, *weights, np.array([2]), KEPT[None], truths, squares, step)
    likelihood = np.log(plain_field(found, before, 2)[gold])
    for old, new in zip(before, weights, strict=True):
        slope = np.zeros(old.shape)
        for place in np.ndindex(old.shape):
            old[place] += 1e-6
            slope[place] = (np.log(plain_field(found, before, 2)[gold]) - likelihood) / 1.5e-6
            old[place] -= 1e-6
        rate = step / np.sqrt(1 + (slope**2).sum(axis=1, keepdims=True))
        assert slope.any()
        assert new - old == pytest.approx(rate * slope, abs=1e-3)


@pytest.fixture
def matrix(random):
    dense = (random.normal(size=(6, 5)) * (random.random((6, 5)) < 0.6)).astype(np.float32)
    dense[3] = 0
    return dense


@pytest.fixture
def cases(random, matrix):
    rows, columns = np.nonzero(matrix)
    bounds = np.searchsorted(rows, range(len(matrix) + 1))
    return Instances(
        bounds, columns.astype(np.int32), matrix[rows, columns], random.normal(size=(6, 3))
    )


@pytest.mark.parametrize("size", [1, 1000])
def test_chances_are_the_softmax_of_prior_plus_weights(random, matrix, cases, size):
    table, chosen = random.normal(0, size, (5, 3)).astype(np.float32), np.array([4, 3, 0])
    wanted = softmax(cases.prior + matrix @ table, axis=1)[chosen]
    assert linear.predict_proba(cases, table, chosen) == pytest.approx(wanted, abs=1e-5)


def test_regression_descends_as_plain_adagrad_does(random, matrix, cases):
    truths, order, decay = random.integers(3, size=6), random.integers(6, size=20), random.random(5)
    wanted, squares = np.zeros((5, 3)), np.full(5, 0.01)
    for case in order:
        used = matrix[case] != 0
        errors = softmax(cases.prior[case] + matrix[case] @ wanted) - np.eye(3)[truths[case]]
        slope = np.outer(matrix[case], errors)
        squares += (slope**2).sum(axis=1)
        rate = linear._LEARNING_RATE / np.sqrt(squares)[:, None]
        wanted[used] = ((wanted - rate * slope) / (1 + rate * decay[:, None]))[used]
    table = np.zeros((5, 3), np.float32)
    linear._descend(*cases, truths, order, table, np.full(5, 0.01), decay)
    assert table == pytest.approx(wanted, abs=1e-5)


def test_stretches_hash_alike_exactly_when_they_are_alike(random):
    values = random.integers(3, size=40)
    starts, ends = np.triu_indices(40)
    stretches = [tuple(values[start:end]) for start, end in zip(starts, ends, strict=True)]
    hashes = Substrings(values)(starts, ends).tolist()
    assert len(set(hashes)) == len(set(stretches)) == len(set(zip(hashes, stretches, strict=True)))
