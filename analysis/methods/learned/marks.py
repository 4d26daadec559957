"""Learn marks in three steps: spans, pairs of phrase and target, and each pair's polarity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.methods.learned import linear, spans
from analysis.methods.learned.features import Array, FeatureBatch
from analysis.methods.learned.linear import TrainingSettings
from analysis.methods.learned.pairs import SpanPairs, pair_up, polarity_instances
from analysis.methods.learned.spans import PHRASE, TARGET, Candidates, SpanWeights
from annotation.kinds import MAX_MARKS
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Answer, Mark, Span

# A correct mark saves two or three actions, and a wrong one costs one.
MARK_THRESHOLD = 0.25
PAIR_PENALTY, POLARITY_PENALTY = 1.5, 0.7


class MarkWeights(NamedTuple):
    characters: Array
    wholes: Array
    pairs: Array
    polarities: Array


class ScoredMarks(NamedTuple):
    """Each mark's probability, and the expected number of other marks in the text."""

    marks: tuple[Mark, ...]
    probs: tuple[float, ...]
    rest: float


def mark(weights: MarkWeights, batch: FeatureBatch, allow_neutral: bool) -> list[ScoredMarks]:
    found = spans.candidates_of(batch)
    probs = np.empty(found.prior.shape)
    spans.predict_proba(found, SpanWeights(*weights[:2]), np.arange(len(batch.texts)), probs)
    pairs, instances = pair_up(batch, found, probs)
    paired = linear.predict_proba(instances, weights.pairs)[:, 1]
    likely = SpanPairs(*(column[paired > MARK_THRESHOLD] for column in pairs))
    polarities = linear.predict_proba(polarity_instances(batch, likely), weights.polarities)
    return _choose(batch, pairs, paired, polarities, allow_neutral)


def learn(
    batch: FeatureBatch,
    answers: Sequence[Answer],
    folds: Array,
    settings: TrainingSettings,
    allow_neutral: bool,
) -> tuple[MarkWeights, list[ScoredMarks]]:
    """Return the weights, and each text's out-of-fold marks.

    Pairing is also trained on out-of-fold spans, so that it learns how reliable they are.
    """
    settings.tick()
    found = spans.candidates_of(batch)
    settings.tick()
    y_true = _span_labels(batch, found, answers)
    probs = np.empty(found.prior.shape)
    for fold in np.unique(folds):
        without = spans.fit(found, y_true, np.flatnonzero(folds != fold), settings)
        spans.predict_proba(found, without, np.flatnonzero(folds == fold), probs)
    span_weights = spans.fit(found, y_true, np.arange(len(folds)), settings)
    pairs, instances = pair_up(batch, found, probs)
    pair_folds = folds[batch.owner[pairs.starts]]
    is_mark = _pair_labels(batch, pairs, answers)
    pair_table, paired = linear.cross_fit(instances, is_mark, pair_folds, PAIR_PENALTY, settings)
    is_likely = paired[:, 1] > MARK_THRESHOLD
    gold, classes = _gold_pairs(batch, answers)
    both = SpanPairs(
        *(np.append(one, other[is_likely]) for one, other in zip(gold, pairs, strict=True))
    )
    polarity_table, polarities = linear.cross_fit(
        polarity_instances(batch, both),
        classes,
        folds[batch.owner[both.starts]],
        POLARITY_PENALTY,
        settings,
    )
    scored_marks = _choose(batch, pairs, paired[:, 1], polarities[len(classes) :], allow_neutral)
    return MarkWeights(*span_weights, pair_table, polarity_table), scored_marks


def _choose(
    batch: FeatureBatch, pairs: SpanPairs, paired: Array, polarities: Array, allow_neutral: bool
) -> list[ScoredMarks]:
    """The most likely compatible marks. `polarities` has a row for each likely pair."""
    owner = batch.owner[pairs.starts]
    expected = np.bincount(owner, paired, len(batch.texts)).tolist()
    likely = np.flatnonzero(paired > MARK_THRESHOLD)
    offered = np.array([POSITIVE, NEGATIVE, NEUTRAL] if allow_neutral else [POSITIVE, NEGATIVE])
    chances = polarities[:, offered + 1]
    probs = paired[likely] * chances.max(axis=1)
    offsets = batch.starts[owner[likely]]
    columns = (column[likely] - offsets for column in pairs)
    table = np.column_stack((owner[likely], *columns, offered[chances.argmax(axis=1)]))
    order = np.argsort(-probs, kind="stable")[: np.count_nonzero(probs > MARK_THRESHOLD)]
    chosen: list[dict[Mark, float]] = [{} for _ in batch.texts]
    for row, prob in zip(table[order].tolist(), probs[order].tolist(), strict=True):
        number, start, end, target_start, target_end, polarity = row
        text, marks = batch.texts[number], chosen[number]
        target = text[target_start:target_end] or None
        target_span = (target_start, target_end) if target else None
        new = Mark(text[start:end], (start, end), polarity, target, target_span)
        if not marks or (len(marks) < MAX_MARKS and not any(_clash(new, old) for old in marks)):
            marks[new] = prob
    return [
        ScoredMarks(tuple(marks), tuple(marks.values()), max(0, total - sum(marks.values())))
        for marks, total in zip(chosen, expected, strict=True)
    ]


def _clash(one: Mark, other: Mark) -> bool:
    """A phrase may have several targets, if they are explicit and distinct."""
    if one.span != other.span:
        return _overlap(one.span, other.span)
    if not (one.target_span and other.target_span):
        return True
    return one.target == other.target or _overlap(one.target_span, other.target_span)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _placed(batch: FeatureBatch, answers: Sequence[Answer]) -> Iterator[tuple[int, Mark]]:
    for offset, answer in zip(batch.starts.tolist(), answers, strict=False):
        for each in answer.marks:
            yield offset, each


def _gold_pairs(batch: FeatureBatch, answers: Sequence[Answer]) -> tuple[SpanPairs, Array]:
    rows = [
        (offset, *each.span, *(each.target_span or (0, 0)), each.polarity + 1)
        for offset, each in _placed(batch, answers)
    ]
    offsets, *columns, classes = np.array(rows).T
    return SpanPairs(*(column + offsets for column in columns)), np.ascontiguousarray(classes)


def _span_labels(batch: FeatureBatch, found: Candidates, answers: Sequence[Answer]) -> Array:
    """The CRF has no overlapping spans, so the first phrase wins, then the first target."""
    gold, _ = _gold_pairs(batch, answers)
    keys = found.ends * batch.size - found.starts
    y_true, is_taken = np.zeros(found.prior.shape), np.zeros(batch.size, bool)
    for role, starts, ends in ((PHRASE, *gold[:2]), (TARGET, *gold[2:])):
        wanted = ends * batch.size - starts
        for span in np.searchsorted(keys, wanted[np.isin(wanted, keys)]):
            stretch = slice(found.starts[span], found.ends[span])
            if not is_taken[stretch].any():
                y_true[span, role] = is_taken[stretch] = True
    return y_true


def _pair_labels(batch: FeatureBatch, pairs: SpanPairs, answers: Sequence[Answer]) -> Array:
    gold, _ = _gold_pairs(batch, answers)
    wanted, keys = (
        batch.string(each.target_starts, each.target_ends) + each.starts * batch.size + each.ends
        for each in (gold, pairs)
    )
    return np.isin(keys, wanted).astype(np.int64)
