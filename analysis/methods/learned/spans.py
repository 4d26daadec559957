"""Which stretches of a text are phrases and which are targets: a semi-Markov random field.

Every short stretch without punctuation is a candidate. Its score adds up features of the whole and
of its first, inner and last characters.
"""

from typing import NamedTuple

import numpy as np

from analysis.methods.learned import crf
from analysis.methods.learned.features import (
    ROWS,
    Array,
    FeatureBatch,
    Substrings,
    rows_of,
    shifted,
)
from analysis.methods.learned.linear import TrainingSettings

PHRASE, TARGET = 0, 1
LONGEST = 10
# A candidate's score before any learning, and what the lexicon's marking it adds.
UNREAD, READ = -3.5, 1.0
PASSES = 8
DROPOUT = 0.3
STEP = 0.1
_SLICE_CHARACTERS = 50_000


class SpanWeights(NamedTuple):
    characters: Array
    wholes: Array


class Candidates(NamedTuple):
    """In order of their ends. The bounds say which characters and candidates each text has."""

    starts: Array
    ends: Array
    character_bounds: Array
    bounds: Array
    characters: Array
    wholes: Array
    prior: Array


def candidates_of(sheet: FeatureBatch) -> Candidates:
    places = np.arange(sheet.size)
    run = places - np.maximum.accumulate(np.where(sheet.is_stop, places, 0))
    is_solid = ~np.strings.isspace(sheet.codes.astype(np.uint32).view("U1"))
    lasts, lengths = np.nonzero((np.arange(LONGEST) < run[:, None]) & is_solid[:, None])
    starts, ends = lasts - lengths, lasts + 1
    # A long stretch nearly always keeps to words at one end at least.
    is_aligned = (sheet.place[starts] % 2 == 0).astype(int) + (sheet.place[lasts] > 2)
    is_kept = is_solid[starts] & (lengths < np.array([3, 6, LONGEST])[is_aligned])
    starts, ends = starts[is_kept], ends[is_kept]
    prior = np.full((len(starts), 2), UNREAD)
    prior[:, PHRASE] += READ * sheet.marks.has(starts, ends)
    prior[:, TARGET] += READ * sheet.targets.has(starts, ends) if sheet.has_targets else -30
    bounds = np.searchsorted(ends, sheet.starts)
    features = _character_features(sheet), _whole_features(sheet, starts, ends)
    return Candidates(starts, ends, sheet.starts, bounds, *features, prior)


def empty_weights() -> SpanWeights:
    return SpanWeights(np.zeros((ROWS, 6), np.float32), np.zeros((ROWS, 2), np.float32))


def fit(found: Candidates, truths: Array, chosen: Array, practice: TrainingSettings) -> SpanWeights:
    """Learn from the `chosen` texts. `truths` is 1 where a candidate is a phrase or a target."""
    weights, squares = empty_weights(), np.ones((2, ROWS), np.float32)
    size = max(1, _SLICE_CHARACTERS * len(found.bounds) // len(found.characters))
    templates = found.characters.shape[1] + found.wholes.shape[1]
    for order in practice.slices(chosen, PASSES, size):
        # Leaving features out at random keeps the model from leaning on words it has memorized.
        kept = (practice.random.random((len(order), templates)) > DROPOUT) / (1 - DROPOUT)
        crf.descend(*found, *weights, order, kept, truths, squares, STEP)
    return weights


def chances(found: Candidates, weights: SpanWeights, chosen: Array, out: Array) -> None:
    """Write the chances that each candidate of the `chosen` texts is a phrase and a target."""
    kept = np.ones(found.characters.shape[1] + found.wholes.shape[1])
    for text in chosen.tolist():
        crf.marginals(*found, *weights, text, kept, out)


def _character_features(sheet: FeatureBatch) -> Array:
    codes, place, word, tag, role = (
        sheet.codes,
        sheet.place,
        sheet.word(),
        sheet.tag(),
        sheet.role(),
    )
    far_back, back, on, far_on = (shifted(codes, by) for by in (-2, -1, 1, 2))
    phrase, head, target = sheet.phrases.place, sheet.words.place, sheet.targets.place
    since, until = sheet.reach(phrase > 0, 4)
    last_tag, next_tag, last_role, next_role = (
        sheet.tag(-1),
        sheet.tag(1),
        sheet.role(-1),
        sheet.role(1),
    )
    return rows_of(
        (codes,),
        (back,),
        (on,),
        (far_back, back),
        (back, codes),
        (codes, on),
        (on, far_on),
        (codes, phrase),
        (place, word),
        (place, tag),
        (place, role),
        (place, sheet.word(-1)),
        (place, sheet.word(1)),
        (place, tag, last_tag),
        (place, tag, next_tag),
        (place, role, last_role),
        (place, role, next_role),
        (place, tag, next_role),
        (place, tag, last_role),
        (place, next_role, sheet.role(2)),
        (phrase, head, target),
        (phrase, shifted(phrase, -1), shifted(phrase, 1)),
        (place, since, until),
        (place, tag, until),
        (shifted(phrase, -1), codes),
        (shifted(phrase, 1), codes),
    )


def _whole_features(sheet: FeatureBatch, starts: Array, ends: Array) -> Array:
    lasts, place, tag, role = ends - 1, sheet.place, sheet.tag(), sheet.role()
    edges = (place[starts] % 2) * 2 + (place[lasts] > 2)
    phrase, head, target = sheet.phrases.place, sheet.words.place, sheet.targets.place
    exact = sum(
        layer.has(starts, ends) << bit
        for bit, layer in enumerate((sheet.phrases, sheet.words, sheet.targets))
    )
    stops = sheet.is_stop[starts - 1] * 2 + sheet.is_stop[ends]
    tokens = sheet.token[lasts] - sheet.token[starts]
    return rows_of(
        (sheet.string(starts, ends),),
        (ends - starts, edges),
        (tokens, edges, stops),
        (np.asarray(exact), stops),
        (tag[starts], tag[lasts], edges, np.minimum(tokens, 2)),
        (role[starts], role[lasts], edges, np.minimum(tokens, 2)),
        (Substrings(role * 5 + place)(starts, ends),),
        (Substrings(tag * 5 + place)(starts, ends),),
        (phrase[starts] * 5 + head[starts], phrase[lasts] * 5 + head[lasts]),
        (target[starts], target[lasts], phrase[ends]),
        (sheet.codes[starts], sheet.codes[lasts]),
    )
