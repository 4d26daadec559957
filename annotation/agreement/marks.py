"""Match two people's marks one to one, exactly and by overlap."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotation.kinds import Kind
from annotation.kinds.answers import Mark, Span

# What is compared, with the marks that say it. A target named twice is still one target.
Units = Mapping[Hashable, list[Mark]]


class MarkLevel(NamedTuple):
    """`key` gives what an exact match shares, or None for a mark with no such part."""

    key: Callable[[Mark], Hashable]
    is_near: Callable[[Mark, Mark], bool]


def _overlap(one: Span | None, other: Span | None) -> bool:
    return one is not None and other is not None and one[0] < other[1] and other[0] < one[1]


def _near_targets(one: Mark, other: Mark) -> bool:
    return one.target == other.target or _overlap(one.target_span, other.target_span)


def _near_spans(one: Mark, other: Mark) -> bool:
    return _overlap(one.span, other.span)


def _near_marks(one: Mark, other: Mark) -> bool:
    return one.polarity == other.polarity and _near_spans(one, other) and _near_targets(one, other)


_TARGETS = MarkLevel(lambda mark: mark.target, _near_targets)
_SPANS = MarkLevel(lambda mark: mark.span, _near_spans)
_WHOLE = MarkLevel(lambda mark: mark.key, _near_marks)


def levels_of(kind: Kind) -> dict[str, MarkLevel]:
    """From the parts to the whole mark, which comes last."""
    if kind.has_targets:
        return {"targets": _TARGETS, "phrases": _SPANS, "triples": _WHOLE}
    return {"words": _SPANS, "words_with_polarity": _WHOLE} if kind.marks_field else {}


def match(level: MarkLevel, first: Sequence[Mark], second: Sequence[Mark]) -> tuple[int, int, int]:
    """How many units the two made together, and how many pairs match exactly and by overlap."""
    if first == second:
        count = len(set(map(level.key, first)) - {None})
        return 2 * count, count, count
    ours, theirs = _units(level, first), _units(level, second)
    exact = len(ours.keys() & theirs.keys())
    if exact == min(len(ours), len(theirs)):
        return len(ours) + len(theirs), exact, exact
    near = [list(_near_to(level, unit, theirs)) for unit in ours.values()]
    return len(ours) + len(theirs), exact, _largest_matching(near)


def _units(level: MarkLevel, marks: Sequence[Mark]) -> Units:
    units = defaultdict(list)
    for mark in marks:
        if (key := level.key(mark)) is not None:
            units[key].append(mark)
    return units


def _near_to(level: MarkLevel, unit: list[Mark], others: Units) -> Iterator[int]:
    for index, other in enumerate(others.values()):
        if any(level.is_near(one, two) for one in unit for two in other):
            yield index


def _largest_matching(near: list[list[int]]) -> int:
    """By augmenting paths. Taking the first free partner would depend on the marks' order."""
    partner: dict[int, int] = {}

    def place(ours: int, tried: set[int]) -> bool:
        for theirs in near[ours]:
            if theirs not in tried:
                tried.add(theirs)
                if theirs not in partner or place(partner[theirs], tried):
                    partner[theirs] = ours
                    return True
        return False

    return sum(place(ours, set()) for ours in range(len(near)))
