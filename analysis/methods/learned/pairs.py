"""Pair each likely phrase with each likely target near it, and with none."""

from typing import NamedTuple

import numpy as np

from analysis.methods.learned.features import NEGATOR, Array, FeatureBatch, rows_of
from analysis.methods.learned.linear import Cases, even_cases
from analysis.methods.learned.spans import PHRASE, TARGET, Candidates

# Polarity classes are numbered by polarity plus one.
POLARITIES = 3
LIKELY_PHRASE, LIKELY_TARGET = 0.03, 0.02
_FARTHEST = 40
_DISTANCES = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])
PAIR_WEIGHT = 0.5
POLARITY_TRUST = 1.5


class Pairs(NamedTuple):
    """Spans on a sheet. Where there is no target, its span is empty."""

    starts: Array
    ends: Array
    target_starts: Array
    target_ends: Array


def pair_up(sheet: FeatureBatch, found: Candidates, chances: Array) -> tuple[Pairs, Cases]:
    """The pairs, text by text, and the cases for whether each is a mark."""
    phrases = np.flatnonzero(chances[:, PHRASE] > LIKELY_PHRASE)
    targets = np.flatnonzero(chances[:, TARGET] > LIKELY_TARGET)
    phrase, target, is_stated = _near(sheet, found, phrases, targets)
    starts, ends = found.starts[phrase], found.ends[phrase]
    pairs = Pairs(
        starts,
        ends,
        np.where(is_stated, found.starts[target], starts),
        np.where(is_stated, found.ends[target], starts),
    )
    masses = [
        _running(found.starts[likely], chances[likely, role], sheet.size)
        for role, likely in ((PHRASE, phrases), (TARGET, targets))
    ]
    target_chance = np.where(is_stated, chances[target, TARGET], 1)
    return pairs, _pair_cases(sheet, pairs, chances[phrase, PHRASE], target_chance, *masses)


def polarity_cases(sheet: FeatureBatch, pairs: Pairs) -> Cases:
    starts, ends, target_starts, target_ends = pairs
    score = _running(np.arange(sheet.size), np.tanh(sheet.score), sheet.size)
    negators = _running(np.arange(sheet.size), (sheet.role() & NEGATOR) > 0, sheet.size)
    opening, closing = _clause_around(sheet, starts, ends)
    own, around = _between(score, starts, ends), _between(score, opening, closing)
    negated = _between(negators, starts, ends) > 0
    lasts, word, codes = ends - 1, sheet.word(), sheet.codes
    side, target = np.sign(own).astype(np.int64), sheet.string(target_starts, target_ends)
    inner = (codes[np.minimum(starts + step, lasts)] for step in range(1, 4))
    features = rows_of(
        (sheet.string(starts, ends),),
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
    leaning = sheet.leaning[sheet.owner[starts]]
    numbers = np.column_stack((np.tanh(own), np.tanh(around), leaning, np.ones(len(starts))))
    praise = POLARITY_TRUST * (numbers[:, 0] + (numbers[:, 1] + leaning) / 3)
    return even_cases(features, 1, numbers, np.column_stack((-praise, praise * 0 - 2, praise)))


def _near(
    sheet: FeatureBatch, found: Candidates, phrases: Array, targets: Array
) -> tuple[Array, Array, Array]:
    ends, owner = found.ends[phrases], sheet.owner[found.starts[phrases]]
    low = np.maximum(ends - _FARTHEST, sheet.starts[owner])
    high = np.minimum(ends + _FARTHEST, sheet.starts[owner + 1])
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


def _pair_cases(
    sheet: FeatureBatch,
    pairs: Pairs,
    phrase_chance: Array,
    target_chance: Array,
    phrase_mass: Array,
    target_mass: Array,
) -> Cases:
    starts, ends, target_starts, target_ends = pairs
    is_stated, follows = target_starts < target_ends, target_starts >= ends
    side = is_stated.astype(np.int64) + follows
    gap = np.where(follows, ends, target_ends), np.where(follows, target_starts, starts)
    distance = np.searchsorted(_DISTANCES, gap[1] - gap[0])
    clauses = np.minimum(sheet.clause[gap[1]] - sheet.clause[gap[0] - 1], 3) * is_stated
    layout = side * 4 + clauses
    opening, closing = _clause_around(sheet, starts, ends)
    # Rivals: the targets between, those elsewhere in the phrase's clause, and those before it.
    own = np.where(is_stated & (clauses == 0), target_chance, 0)
    rivals = np.column_stack(
        (
            _between(target_mass, *gap),
            _between(phrase_mass, *gap),
            _between(target_mass, opening, starts) - own * ~follows,
            _between(target_mass, ends, closing) - own * follows,
            _between(target_mass, sheet.starts[sheet.owner[starts]], opening),
        )
    ).clip(0, 1)
    levels = np.rint(rivals.T * 2).astype(np.int64)
    phrase, target = sheet.string(starts, ends), sheet.string(target_starts, target_ends)
    word, tag, read = sheet.word(), sheet.tag(), _as_read(sheet, pairs)
    features = rows_of(
        (layout,),
        (layout, distance),
        (side, sheet.string(*gap)),
        (layout, sheet.codes[gap[0]] * is_stated),
        (layout, sheet.codes[gap[1] - 1] * is_stated),
        (side, phrase),
        (side, word[ends - 1]),
        (side, target),
        (target, word[ends - 1]),
        (side, sheet.codes[ends]),
        (side, tag[starts - 1]),
        (side, tag[ends - 1], tag[ends]),
        (layout, tag[target_ends] * is_stated),
        (side, read, sheet.marks.has(starts, ends)),
        (layout, levels[0], levels[1]),
        (layout, levels[2], levels[3]),
        (layout, levels[2], levels[4]),
    )
    sides = np.column_stack((~is_stated, is_stated & (clauses == 0), clauses > 0))
    logs = np.column_stack((np.log(phrase_chance), np.log(target_chance))) / 2
    measures = np.column_stack((logs, phrase_chance, target_chance, rivals))
    numbers = (sides[:, :, None] * measures[:, None, :]).reshape(len(starts), 3 * measures.shape[1])
    belief = phrase_chance * target_chance * np.where(read == 1, 0.9, 0.3)
    if not sheet.has_targets:
        belief = phrase_chance.clip(max=0.99)
    prior = np.column_stack((np.log1p(-belief), np.log(belief)))
    return even_cases(features, PAIR_WEIGHT, numbers, prior)


def _as_read(sheet: FeatureBatch, pairs: Pairs) -> Array:
    """0 if the lexicon has no opinion in the phrase, 1 if it chose this target, else 2 to 4."""
    heads = np.append(sheet.head_starts, sheet.size)
    order = np.argsort(heads, kind="stable")
    nearest = order[np.searchsorted(heads[order], pairs.starts)]
    starts, ends = (
        np.append(each, 0)[nearest] for each in (sheet.target_starts, sheet.target_ends)
    )
    is_same = sheet.string(starts, ends) == sheet.string(pairs.target_starts, pairs.target_ends)
    overlaps = (starts < pairs.target_ends) & (pairs.target_starts < ends)
    return np.select([heads[nearest] >= pairs.ends, is_same, overlaps, starts == ends], range(4), 4)


def _clause_around(sheet: FeatureBatch, starts: Array, ends: Array) -> tuple[Array, Array]:
    stops = np.flatnonzero(sheet.is_stop)
    return stops[sheet.clause[starts] - 1], stops[sheet.clause[ends - 1]]


def _running(places: Array, amounts: Array, size: int) -> Array:
    """Sums in whole thousandths, so that other texts on the sheet cannot change their rounding."""
    return np.append(0, np.cumsum(np.bincount(places, np.rint(amounts * 1000.0), size)))


def _between(running: Array, starts: Array, ends: Array) -> Array:
    return np.asarray((running[ends] - running[starts]) / 1000)
