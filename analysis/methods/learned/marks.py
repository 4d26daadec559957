"""Learn marks in three steps: spans, which of them pair up, and each pair's polarity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from analysis.methods.learned import linear, spans
from analysis.methods.learned.features import Array, FeatureBatch
from analysis.methods.learned.linear import TrainingSettings
from analysis.methods.learned.pairs import Pairs, pair_up, polarity_cases
from analysis.methods.learned.spans import PHRASE, TARGET, Candidates, SpanWeights
from annotation.kinds import MOST_MARKS
from annotation.kinds.answers import NEGATIVE, POSITIVE, Answer, Mark, Span

# A right mark saves two or three actions, and a wrong one costs one.
WORTH_MARKING = 0.25
PAIR_PENALTY, POLARITY_PENALTY = 1.5, 0.7


class MarkWeights(NamedTuple):
    characters: Array
    wholes: Array
    pairs: Array
    polarities: Array


class Marking(NamedTuple):
    """Each mark's chance of being right, and how many others the text is expected to have."""

    marks: tuple[Mark, ...]
    chances: tuple[float, ...]
    rest: float


def mark(weights: MarkWeights, sheet: FeatureBatch) -> list[Marking]:
    found = spans.candidates_of(sheet)
    chances = np.empty(found.prior.shape)
    spans.chances(found, SpanWeights(*weights[:2]), np.arange(len(sheet.texts)), chances)
    pairs, cases = pair_up(sheet, found, chances)
    paired = linear.chances(cases, weights.pairs)[:, 1]
    worthy = Pairs(*(column[paired > WORTH_MARKING] for column in pairs))
    polarities = linear.chances(polarity_cases(sheet, worthy), weights.polarities)
    return _choose(sheet, pairs, paired, polarities)


def learn(
    sheet: FeatureBatch, answers: Sequence[Answer], folds: Array, practice: TrainingSettings
) -> tuple[MarkWeights, list[Marking]]:
    """The weights, and each text's marks by weights that were learned without its fold.

    Pairing learns from those held-out spans too, so it knows how far to trust them.
    """
    practice.tick()
    found = spans.candidates_of(sheet)
    practice.tick()
    truths = _span_truths(sheet, found, answers)
    chances = np.empty(found.prior.shape)
    for fold in np.unique(folds):
        without = spans.fit(found, truths, np.flatnonzero(folds != fold), practice)
        spans.chances(found, without, np.flatnonzero(folds == fold), chances)
    span_weights = spans.fit(found, truths, np.arange(len(folds)), practice)
    pairs, cases = pair_up(sheet, found, chances)
    pair_folds = folds[sheet.owner[pairs.starts]]
    is_mark = _pair_truths(sheet, pairs, answers)
    pair_table, paired = linear.cross_fit(cases, is_mark, pair_folds, PAIR_PENALTY, practice)
    is_worthy = paired[:, 1] > WORTH_MARKING
    gold, classes = _gold_pairs(sheet, answers)
    both = Pairs(
        *(np.append(one, other[is_worthy]) for one, other in zip(gold, pairs, strict=True))
    )
    polarity_table, polarities = linear.cross_fit(
        polarity_cases(sheet, both),
        classes,
        folds[sheet.owner[both.starts]],
        POLARITY_PENALTY,
        practice,
    )
    markings = _choose(sheet, pairs, paired[:, 1], polarities[len(classes) :])
    return MarkWeights(*span_weights, pair_table, polarity_table), markings


def _choose(sheet: FeatureBatch, pairs: Pairs, paired: Array, polarities: Array) -> list[Marking]:
    """The likeliest marks that do not clash. `polarities` has a row for each worthy pair."""
    owner = sheet.owner[pairs.starts]
    expected = np.bincount(owner, paired, len(sheet.texts)).tolist()
    worthy = np.flatnonzero(paired > WORTH_MARKING)
    blame, _, praise = polarities.T
    chances = paired[worthy] * np.maximum(blame, praise)
    offsets = sheet.starts[owner[worthy]]
    columns = (column[worthy] - offsets for column in pairs)
    table = np.column_stack(
        (owner[worthy], *columns, np.where(praise >= blame, POSITIVE, NEGATIVE))
    )
    order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances > WORTH_MARKING)]
    chosen: list[dict[Mark, float]] = [{} for _ in sheet.texts]
    for row, chance in zip(table[order].tolist(), chances[order].tolist(), strict=True):
        number, start, end, target_start, target_end, polarity = row
        text, marks = sheet.texts[number], chosen[number]
        target = text[target_start:target_end] or None
        target_span = (target_start, target_end) if target else None
        new = Mark(text[start:end], (start, end), polarity, target, target_span)
        if not marks or (len(marks) < MOST_MARKS and not any(_clash(new, old) for old in marks)):
            marks[new] = chance
    return [
        Marking(tuple(marks), tuple(marks.values()), max(0, total - sum(marks.values())))
        for marks, total in zip(chosen, expected, strict=True)
    ]


def _clash(one: Mark, other: Mark) -> bool:
    """A phrase may have several targets, if they are stated and distinct."""
    if one.span != other.span:
        return _overlap(one.span, other.span)
    if not (one.target_span and other.target_span):
        return True
    return one.target == other.target or _overlap(one.target_span, other.target_span)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _placed(sheet: FeatureBatch, answers: Sequence[Answer]) -> Iterator[tuple[int, Mark]]:
    for offset, answer in zip(sheet.starts.tolist(), answers, strict=False):
        for each in answer.marks:
            yield offset, each


def _gold_pairs(sheet: FeatureBatch, answers: Sequence[Answer]) -> tuple[Pairs, Array]:
    rows = [
        (offset, *each.span, *(each.target_span or (0, 0)), each.polarity + 1)
        for offset, each in _placed(sheet, answers)
    ]
    offsets, *columns, classes = np.array(rows).T
    return Pairs(*(column + offsets for column in columns)), np.ascontiguousarray(classes)


def _span_truths(sheet: FeatureBatch, found: Candidates, answers: Sequence[Answer]) -> Array:
    """The field holds no spans that overlap, so the first phrase wins, then the first target."""
    gold, _ = _gold_pairs(sheet, answers)
    keys = found.ends * sheet.size - found.starts
    truths, is_taken = np.zeros(found.prior.shape), np.zeros(sheet.size, bool)
    for role, starts, ends in ((PHRASE, *gold[:2]), (TARGET, *gold[2:])):
        wanted = ends * sheet.size - starts
        for span in np.searchsorted(keys, wanted[np.isin(wanted, keys)]):
            stretch = slice(found.starts[span], found.ends[span])
            if not is_taken[stretch].any():
                truths[span, role] = is_taken[stretch] = True
    return truths


def _pair_truths(sheet: FeatureBatch, pairs: Pairs, answers: Sequence[Answer]) -> Array:
    gold, _ = _gold_pairs(sheet, answers)
    wanted, keys = (
        sheet.string(each.target_starts, each.target_ends) + each.starts * sheet.size + each.ends
        for each in (gold, pairs)
    )
    return np.isin(keys, wanted).astype(np.int64)
