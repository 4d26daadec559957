"""Pair each likely phrase with each likely target near it, and with no target."""

from typing import NamedTuple

import numpy as np

from analysis.methods.learned.features import NEGATOR, Array, FeatureBatch, rows_of
from analysis.methods.learned.linear import Instances, dense_instances
from analysis.methods.learned.spans import PHRASE, TARGET, Candidates

# Polarity classes are numbered by polarity plus one.
POLARITIES = 3
LIKELY_PHRASE, LIKELY_TARGET = 0.03, 0.02
_FARTHEST = 40
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])
PAIR_WEIGHT = 0.5
POLARITY_PRIOR_WEIGHT = 1.5


class SpanPairs(NamedTuple):
    """Spans in a batch. An implicit target has an empty span."""

    starts: Array
    ends: Array
    target_starts: Array
    target_ends: Array


def pair_up(batch: FeatureBatch, found: Candidates, probs: Array) -> tuple[SpanPairs, Instances]:
    """Candidate pairs, text by text, and the instances for classifying each as a mark or not."""
    phrases = np.flatnonzero(probs[:, PHRASE] > LIKELY_PHRASE)
    targets = np.flatnonzero(probs[:, TARGET] > LIKELY_TARGET)
    phrase, target, is_stated = _near(batch, found, phrases, targets)
    starts, ends = found.starts[phrase], found.ends[phrase]
    pairs = SpanPairs(
        starts,
        ends,
        np.where(is_stated, found.starts[target], starts),
        np.where(is_stated, found.ends[target], starts),
    )
    masses = [
        _prefix_sums(found.starts[likely], probs[likely, role], batch.size)
        for role, likely in ((PHRASE, phrases), (TARGET, targets))
    ]
    target_prob = np.where(is_stated, probs[target, TARGET], 1)
    return pairs, _pair_instances(batch, pairs, probs[phrase, PHRASE], target_prob, *masses)


def polarity_instances(batch: FeatureBatch, pairs: SpanPairs) -> Instances:
    starts, ends, target_starts, target_ends = pairs
    score = _prefix_sums(np.arange(batch.size), np.tanh(batch.score), batch.size)
    negators = _prefix_sums(np.arange(batch.size), (batch.role() & NEGATOR) > 0, batch.size)
    opening, closing = _clause_around(batch, starts, ends)
    own, around = _between(score, starts, ends), _between(score, opening, closing)
    negated = _between(negators, starts, ends) > 0
    lasts, word, codes = ends - 1, batch.word(), batch.codes
    side, target = np.sign(own).astype(np.int64), batch.string(target_starts, target_ends)
    inner = (codes[np.minimum(starts + step, lasts)] for step in range(1, 4))
    features = rows_of(
        (batch.string(starts, ends),),
        (word[starts],),
        (word[lasts], negated),
        (codes[lasts], negated),
        (codes[starts],),
        (side, negated),
        (side, _between(negators, opening, starts) > 0),
        (target,),
        (target, word[lasts]),
        (codes[starts - 1],),
        (codes[ends],),
        *((each, negated) for each in inner),
    )
    orientation = batch.orientation[batch.owner[starts]]
    numbers = np.column_stack((np.tanh(own), np.tanh(around), orientation, np.ones(len(starts))))
    positive = POLARITY_PRIOR_WEIGHT * (numbers[:, 0] + (numbers[:, 1] + orientation) / 3)
    return dense_instances(
        features, 1, numbers, np.column_stack((-positive, positive * 0 - 2, positive))
    )


def _near(
    batch: FeatureBatch, found: Candidates, phrases: Array, targets: Array
) -> tuple[Array, Array, Array]:
    ends, owner = found.ends[phrases], batch.owner[found.starts[phrases]]
    low = np.maximum(ends - _FARTHEST, batch.starts[owner])
    high = np.minimum(ends + _FARTHEST, batch.starts[owner + 1])
    first, last = np.searchsorted(found.ends[targets], (low, high))
    counts = last - first + 1
    turn = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    phrase, is_stated = np.repeat(phrases, counts), turn > 0
    target = np.append(targets, 0)[np.repeat(first, counts) + turn - 1]
    is_apart = (found.ends[target] <= found.starts[phrase]) | (
        found.starts[target] >= found.ends[phrase]
    )
    is_kept = is_apart | ~is_stated
    return phrase[is_kept], target[is_kept], is_stated[is_kept]


def _pair_instances(
    batch: FeatureBatch,
    pairs: SpanPairs,
    phrase_prob: Array,
    target_prob: Array,
    phrase_mass: Array,
    target_mass: Array,
) -> Instances:
    starts, ends, target_starts, target_ends = pairs
    is_stated, follows = target_starts < target_ends, target_starts >= ends
    side = is_stated.astype(np.int64) + follows
    gap = np.where(follows, ends, target_ends), np.where(follows, target_starts, starts)
    distance = np.searchsorted(_DISTANCES, gap[1] - gap[0])
    clauses = np.minimum(batch.clause[gap[1]] - batch.clause[gap[0] - 1], 3) * is_stated
    layout = side * 4 + clauses
    opening, closing = _clause_around(batch, starts, ends)
    # Competing spans: between the two, elsewhere in the phrase's clause, and before that clause.
    own = np.where(is_stated & (clauses == 0), target_prob, 0)
    competitors = np.column_stack(
        (
            _between(target_mass, *gap),
            _between(phrase_mass, *gap),
            _between(target_mass, opening, starts) - own * ~follows,
            _between(target_mass, ends, closing) - own * follows,
            _between(target_mass, batch.starts[batch.owner[starts]], opening),
        )
    ).clip(0, 1)
    levels = np.rint(competitors.T * 2).astype(np.int64)
    phrase, target = batch.string(starts, ends), batch.string(target_starts, target_ends)
    word, tag, read = batch.word(), batch.tag(), _lexicon_match(batch, pairs)
    features = rows_of(
        (layout,),
        (layout, distance),
        (side, batch.string(*gap)),
        (layout, batch.codes[gap[0]] * is_stated),
        (layout, batch.codes[gap[1] - 1] * is_stated),
        (side, phrase),
        (side, word[ends - 1]),
        (side, target),
        (target, word[ends - 1]),
        (side, batch.codes[ends]),
        (side, tag[starts - 1]),
        (side, tag[ends - 1], tag[ends]),
        (layout, tag[target_ends] * is_stated),
        (side, read, batch.marks.has(starts, ends)),
        (layout, levels[0], levels[1]),
        (layout, levels[2], levels[3]),
        (layout, levels[2], levels[4]),
    )
    sides = np.column_stack((~is_stated, is_stated & (clauses == 0), clauses > 0))
    logs = np.column_stack((np.log(phrase_prob), np.log(target_prob))) / 2
    measures = np.column_stack((logs, phrase_prob, target_prob, competitors))
    numbers = (sides[:, :, None] * measures[:, None, :]).reshape(len(starts), 3 * measures.shape[1])
    belief = phrase_prob * target_prob * np.where(read == 1, 0.9, 0.3)
    if not batch.has_targets:
        belief = phrase_prob.clip(max=0.99)
    prior = np.column_stack((np.log1p(-belief), np.log(belief)))
    return dense_instances(features, PAIR_WEIGHT, numbers, prior)


def _lexicon_match(batch: FeatureBatch, pairs: SpanPairs) -> Array:
    """0 if the lexicon has no opinion in the phrase, 1 if it chose this target, else 2 to 4."""
    heads = np.append(batch.head_starts, batch.size)
    order = np.argsort(heads, kind="stable")
    nearest = order[np.searchsorted(heads[order], pairs.starts)]
    starts, ends = (
        np.append(each, 0)[nearest] for each in (batch.target_starts, batch.target_ends)
    )
    is_same = batch.string(starts, ends) == batch.string(pairs.target_starts, pairs.target_ends)
    overlaps = (starts < pairs.target_ends) & (pairs.target_starts < ends)
    return np.select([heads[nearest] >= pairs.ends, is_same, overlaps, starts == ends], range(4), 4)


def _clause_around(batch: FeatureBatch, starts: Array, ends: Array) -> tuple[Array, Array]:
    stops = np.flatnonzero(batch.is_stop)
    return stops[batch.clause[starts] - 1], stops[batch.clause[ends - 1]]


def _prefix_sums(places: Array, amounts: Array, size: int) -> Array:
    """Prefix sums in integer thousandths, so that other texts cannot affect the rounding."""
    return np.append(0, np.cumsum(np.bincount(places, np.rint(amounts * 1000.0), size)))


def _between(running: Array, starts: Array, ends: Array) -> Array:
    return np.asarray((running[ends] - running[starts]) / 1000)
