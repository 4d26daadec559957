"""The CRF's inner loops. Their first arguments are a `Candidates` and a `SpanWeights`.

A character's row has six weights: for a phrase and for a target that starts on it, that covers it
and that ends on it.
"""

import numpy as np

from analysis.methods.compiled import kernel
from analysis.methods.learned.features import Array

_FIRST, _WITHIN, _LAST = 0, 2, 4
_NEGLIGIBLE = 1e-5


@kernel(fastmath=True)
def marginals(
    starts: Array,
    ends: Array,
    character_bounds: Array,
    bounds: Array,
    characters: Array,
    wholes: Array,
    prior: Array,
    character_weights: Array,
    whole_weights: Array,
    text: int,
    kept: Array,
    out: Array,
) -> None:
    origin, templates = character_bounds[text], characters.shape[1]
    size = character_bounds[text + 1] - origin
    # Row 1 is the first character's. The scores for covering are prefix sums.
    scores = np.zeros((size + 1, 6))
    for place in range(size):
        _add_rows(characters[origin + place], character_weights, kept, scores[place + 1])
        for part in range(_WITHIN, _LAST):
            scores[place + 1, part] += scores[place, part]
    # Forward pass: the log weight of all segmentations up to each position, and its growth there.
    forward, growth = np.zeros(size + 1), np.ones(size + 1)
    span = bounds[text]
    for end in range(1, size + 1):
        while span < bounds[text + 1] and ends[span] - origin == end:
            start = starts[span] - origin
            out[span, 0], out[span, 1] = prior[span, 0], prior[span, 1]
            _add_rows(wholes[span], whole_weights, kept[templates:], out[span])
            for role in range(2):
                score = (
                    out[span, role] + scores[start + 1, _FIRST + role] + scores[end, _LAST + role]
                )
                score += scores[end, _WITHIN + role] - scores[start, _WITHIN + role]
                out[span, role] = np.exp(min(score + forward[start] - forward[end - 1], 200))
                growth[end] += out[span, role]
            span += 1
        forward[end] = forward[end - 1] + np.log(growth[end])
    # Backward pass: the probability of a segment boundary at each position.
    boundary = np.zeros(size + 1)
    boundary[size] = 1
    for end in range(size, 0, -1):
        share = boundary[end] / growth[end]
        boundary[end - 1] += share
        while span > bounds[text] and ends[span - 1] - origin == end:
            span -= 1
            for role in range(2):
                out[span, role] *= share
                boundary[starts[span] - origin] += out[span, role]


@kernel(fastmath=True)
def descend(
    starts: Array,
    ends: Array,
    character_bounds: Array,
    bounds: Array,
    characters: Array,
    wholes: Array,
    prior: Array,
    character_weights: Array,
    whole_weights: Array,
    order: Array,
    kept: Array,
    y_true: Array,
    squares: Array,
    step: float,
) -> None:
    errors, templates = np.empty(prior.shape), characters.shape[1]
    for turn in range(len(order)):
        text, origin = order[turn], character_bounds[order[turn]]
        marginals(
            starts,
            ends,
            character_bounds,
            bounds,
            characters,
            wholes,
            prior,
            character_weights,
            whole_weights,
            text,
            kept[turn],
            errors,
        )
        gradients = np.zeros((character_bounds[text + 1] - origin, 6))
        for span in range(bounds[text], bounds[text + 1]):
            start, end = starts[span] - origin, ends[span] - origin
            for role in range(2):
                errors[span, role] -= y_true[span, role]
                gradients[start, _FIRST + role] += errors[span, role]
                gradients[end - 1, _LAST + role] += errors[span, role]
                for place in range(start, end):
                    gradients[place, _WITHIN + role] += errors[span, role]
            shown = kept[turn, templates:]
            _adagrad_update(wholes[span], whole_weights, shown, errors[span], squares[1], step)
        for place in range(len(gradients)):
            rows = characters[origin + place]
            _adagrad_update(rows, character_weights, kept[turn], gradients[place], squares[0], step)


@kernel(fastmath=True, inline="always")
def _add_rows(rows: Array, weights: Array, kept: Array, out: Array) -> None:
    for template in range(len(rows)):
        for part in range(len(out)):
            out[part] += weights[rows[template], part] * kept[template]


@kernel(fastmath=True)
def _adagrad_update(
    rows: Array, weights: Array, kept: Array, errors: Array, squares: Array, step: float
) -> None:
    size = 0.0
    for error in errors:
        size += error * error
    if size < _NEGLIGIBLE:
        return
    for template in range(len(rows)):
        if kept[template]:
            row = rows[template]
            squares[row] += size
            rate = step / np.sqrt(squares[row])
            for part in range(len(errors)):
                weights[row, part] -= rate * errors[part]
