"""Find phrase and target spans with a semi-Markov conditional random field (CRF).

Every short span without punctuation is a candidate. Its score is the sum of the features of the
whole span and of its first, inner and last characters.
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
# A candidate's prior score, and the bonus for a span that the lexicon marked.
SPAN_PRIOR, LEXICON_BONUS = -3.5, 1.0
EPOCHS = 8
DROPOUT = 0.3
LEARNING_RATE = 0.1
_SLICE_CHARACTERS = 50_000


class SpanWeights(NamedTuple):
    characters: Array
    wholes: Array


class Candidates(NamedTuple):
    """Candidate spans, sorted by end. The bounds give each text's characters and candidates."""

    starts: Array
    ends: Array
    character_bounds: Array
    bounds: Array
    characters: Array
    wholes: Array
    prior: Array


def candidates_of(batch: FeatureBatch) -> Candidates:
    places = np.arange(batch.size)
    run = places - np.maximum.accumulate(np.where(batch.is_stop, places, 0))
    is_solid = ~np.strings.isspace(batch.codes.astype(np.uint32).view("U1"))
    lasts, lengths = np.nonzero((np.arange(LONGEST) < run[:, None]) & is_solid[:, None])
    starts, ends = lasts - lengths, lasts + 1
    # A long span nearly always has a word boundary at one end at least.
    is_aligned = (batch.place[starts] % 2 == 0).astype(int) + (batch.place[lasts] > 2)
    is_kept = is_solid[starts] & (lengths < np.array([3, 6, LONGEST])[is_aligned])
    starts, ends = starts[is_kept], ends[is_kept]
    prior = np.full((len(starts), 2), SPAN_PRIOR)
    prior[:, PHRASE] += LEXICON_BONUS * batch.marks.has(starts, ends)
    prior[:, TARGET] += (
        LEXICON_BONUS * batch.targets.has(starts, ends) if batch.has_targets else -30
    )
    bounds = np.searchsorted(ends, batch.starts)
    features = _character_features(batch), _whole_features(batch, starts, ends)
    return Candidates(starts, ends, batch.starts, bounds, *features, prior)


def empty_weights() -> SpanWeights:
    return SpanWeights(np.zeros((ROWS, 6), np.float32), np.zeros((ROWS, 2), np.float32))


def fit(found: Candidates, y_true: Array, chosen: Array, settings: TrainingSettings) -> SpanWeights:
    """Train on the `chosen` texts. `y_true` is 1 where a candidate is a phrase or a target."""
    weights, squares = empty_weights(), np.ones((2, ROWS), np.float32)
    size = max(1, _SLICE_CHARACTERS * len(found.bounds) // len(found.characters))
    templates = found.characters.shape[1] + found.wholes.shape[1]
    for order in settings.slices(chosen, EPOCHS, size):
        # Feature dropout keeps the model from relying on memorized words.
        kept = (settings.random.random((len(order), templates)) > DROPOUT) / (1 - DROPOUT)
        crf.descend(*found, *weights, order, kept, y_true, squares, LEARNING_RATE)
    return weights


def predict_proba(found: Candidates, weights: SpanWeights, chosen: Array, out: Array) -> None:
    """Write each candidate's phrase and target probabilities, for the `chosen` texts."""
    kept = np.ones(found.characters.shape[1] + found.wholes.shape[1])
    for text in chosen.tolist():
        crf.marginals(*found, *weights, text, kept, out)


def _character_features(batch: FeatureBatch) -> Array:
    codes, place, word, tag, role = (
        batch.codes,
        batch.place,
        batch.word(),
        batch.tag(),
        batch.role(),
    )
    far_back, back, on, far_on = (shifted(codes, by) for by in (-2, -1, 1, 2))
    phrase, head, target = batch.phrases.place, batch.words.place, batch.targets.place
    since, until = batch.reach(phrase > 0, 4)
    last_tag, next_tag, last_role, next_role = (
        batch.tag(-1),
        batch.tag(1),
        batch.role(-1),
        batch.role(1),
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
        (place, batch.word(-1)),
        (place, batch.word(1)),
        (place, tag, last_tag),
        (place, tag, next_tag),
        (place, role, last_role),
        (place, role, next_role),
        (place, tag, next_role),
        (place, tag, last_role),
        (place, next_role, batch.role(2)),
        (phrase, head, target),
        (phrase, shifted(phrase, -1), shifted(phrase, 1)),
        (place, since, until),
        (place, tag, until),
        (shifted(phrase, -1), codes),
        (shifted(phrase, 1), codes),
    )


def _whole_features(batch: FeatureBatch, starts: Array, ends: Array) -> Array:
    lasts, place, tag, role = ends - 1, batch.place, batch.tag(), batch.role()
    edges = (place[starts] % 2) * 2 + (place[lasts] > 2)
    phrase, head, target = batch.phrases.place, batch.words.place, batch.targets.place
    exact = sum(
        layer.has(starts, ends) << bit
        for bit, layer in enumerate((batch.phrases, batch.words, batch.targets))
    )
    stops = batch.is_stop[starts - 1] * 2 + batch.is_stop[ends]
    tokens = batch.token[lasts] - batch.token[starts]
    return rows_of(
        (batch.string(starts, ends),),
        (ends - starts, edges),
        (tokens, edges, stops),
        (np.asarray(exact), stops),
        (tag[starts], tag[lasts], edges, np.minimum(tokens, 2)),
        (role[starts], role[lasts], edges, np.minimum(tokens, 2)),
        (Substrings(role * 5 + place)(starts, ends),),
        (Substrings(tag * 5 + place)(starts, ends),),
        (phrase[starts] * 5 + head[starts], phrase[lasts] * 5 + head[lasts]),
        (target[starts], target[lasts], phrase[ends]),
        (batch.codes[starts], batch.codes[lasts]),
    )
