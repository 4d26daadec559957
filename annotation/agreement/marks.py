"""Match two people's marks one to one, exactly and by overlap."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from annotation.kinds import Kind
from annotation.kinds.answers import Mark, Span
from annotation.kinds.fields import NUMBER

# What is compared, with the marks that say it. A target named twice is still one target.
Units = Mapping[Hashable, list[Mark]]
_NO_PART = {None}


class MarkLevel(NamedTuple):
    """`key` gives what an exact match shares, or None for a mark with no such part."""

    key: Callable[[Mark], Hashable]
    is_near: Callable[[Mark, Mark], bool]


def _overlap(one: Span | None, other: Span | None) -> bool:
    return one is not None and other is not None and one[0] < other[1] and other[0] < one[1]


def _near_targets(one: Mark, other: Mark) -> bool:
    return one.target == other.target or _overlap(one.target_span, other.target_span)


def _near_spans(one: Mark, other: Mark) -> bool:
    return one.span == other.span or _overlap(one.span, other.span)


def _further(name: str) -> MarkLevel:
    def part(mark: Mark) -> tuple[str | None, Span | None]:
        return next((each[1:] for each in mark.spans if each.name == name), (None, None))

    def is_near(one: Mark, other: Mark) -> bool:
        ours, theirs = part(one), part(other)
        return ours[0] == theirs[0] or _overlap(ours[1], theirs[1])

    return MarkLevel(lambda mark: part(mark)[0], is_near)


def _whole(kind: Kind, parts: Sequence[MarkLevel]) -> MarkLevel:
    """Numbers are left out: they have a coefficient of their own."""
    numbers = {field.name for field in kind.mark_fields if field.type == NUMBER}

    def verdict(mark: Mark) -> Hashable:
        return mark.polarity, tuple(each for each in mark.values if each[0] not in numbers)

    def is_near(one: Mark, other: Mark) -> bool:
        return verdict(one) == verdict(other) and all(part.is_near(one, other) for part in parts)

    if not numbers:
        return MarkLevel(attrgetter("key"), is_near)
    return MarkLevel(lambda mark: (mark.spans_key, verdict(mark)), is_near)


_TARGETS = MarkLevel(lambda mark: mark.target, _near_targets)
_SPANS = MarkLevel(lambda mark: mark.span if mark.text else None, _near_spans)


@lru_cache(maxsize=16)
def levels_of(kind: Kind) -> dict[str, MarkLevel]:
    """From the parts to the whole mark, which comes last."""
    if not kind.marks_field:
        return {}
    if not kind.has_targets:
        return {"words": _SPANS, "words_with_polarity": _whole(kind, [_SPANS])}
    parts = {"targets": _TARGETS, "phrases": _SPANS}
    parts |= {f"{span.name}_spans": _further(span.name) for span in kind.further_spans}
    return parts | {"triples": _whole(kind, list(parts.values()))}


def on_same_spans(answers: Iterable[Sequence[Mark]]) -> Iterator[list[Mark]]:
    """The marks whose fields can be compared, one a person at most. Equal marks go together."""
    groups: dict[Hashable, list[list[Mark]]] = defaultdict(list)
    for marks in answers:
        own = {mark.key: mark for mark in marks}
        free = {mark.spans_key: list(groups[mark.spans_key]) for mark in marks}
        left = []
        for key, mark in own.items():
            places = free[mark.spans_key]
            equal = (at for at, group in enumerate(places) if any(m.key == key for m in group))
            if (at := next(equal, None)) is None:
                left.append(mark)
            else:
                places.pop(at).append(mark)
        for mark in left:
            if places := free[mark.spans_key]:
                places.pop(0).append(mark)
            else:
                groups[mark.spans_key].append([mark])
    return (group for each in groups.values() for group in each if len(group) > 1)


def match(level: MarkLevel, first: Sequence[Mark], second: Sequence[Mark]) -> tuple[int, int, int]:
    """How many units the two made together, and how many pairs match exactly and by overlap."""
    ours = {*map(level.key, first)} - _NO_PART
    theirs = ours if first == second else {*map(level.key, second)} - _NO_PART
    units, exact = len(ours) + len(theirs), len(ours & theirs)
    if exact in (len(ours), len(theirs)):
        return units, exact, exact
    if len(first) == len(second) == 1:
        return units, exact, level.is_near(first[0], second[0])
    others = _units(level, second)
    near = [list(_near_to(level, unit, others)) for unit in _units(level, first).values()]
    return units, exact, _largest_matching(near)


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
