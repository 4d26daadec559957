"""Count what a scheme adds, for each document: fields on paired answers, and continuous F1."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from analysis.scoring.claims import ID, SUBJECT, TARGET, VALUES, VERDICT, Claim
from analysis.scoring.measures import Array, Key
from analysis.scoring.partial_credit import partial_matches
from analysis.scoring.units import BY_CLASS, COUNTS, GIVEN, MATCHED, MOMENTS, WANTED
from annotation.kinds import Kind
from annotation.kinds.answers import VOID
from annotation.kinds.fields import CHOICE, GRID, NUMBER, Field

Columns = dict[str, Array]
Values = Mapping[str, Any]
# A claim of the gold, and the run's values for it; None if the run omits the item.
Pair = tuple[Claim, Values | None]


@dataclass(frozen=True)
class MarkKeys:
    """What must be equal in two marks. Positions never count."""

    kind: Kind

    def spans(self, claim: Claim) -> Key:
        values, (has_phrase, has_target) = claim[VALUES], self._shown
        further = tuple(map(values.get, self._further))
        return claim[ID], has_phrase and claim[SUBJECT], has_target and claim[TARGET], further

    def whole(self, claim: Claim) -> Key:
        return *self.spans(claim), claim[VERDICT], self._choices(claim[VALUES])

    def beside_numbers(self, claim: Claim) -> Key:
        """A polarity that follows from a number would count that number twice."""
        polarity = None if self.kind.polarity_from else claim[VERDICT]
        return *self.spans(claim), polarity, self._choices(claim[VALUES])

    def closeness(self, given: Values, wanted: Values) -> float:
        """1 less the distance between the numbers that the gold has, as a share of the largest."""
        squares = []
        for field in self.numbers:
            if field.name in wanted:
                if field.name not in given:
                    return 0.0
                squares.append(((given[field.name] - wanted[field.name]) / _width(field)) ** 2)
        return max(0.0, 1 - math.sqrt(sum(squares) / len(squares))) if squares else 1.0

    @cached_property
    def numbers(self) -> list[Field]:
        return [field for field in self.kind.mark_fields if field.type == NUMBER]

    def _choices(self, values: Values) -> tuple[Hashable, ...]:
        return tuple([_hashable(field, values.get(field.name)) for field in self._chosen])

    @cached_property
    def _chosen(self) -> list[Field]:
        return [field for field in self.kind.mark_fields if field.type != NUMBER]

    @cached_property
    def _further(self) -> list[str]:
        return [span.name for span in self.kind.further_spans]

    @cached_property
    def _shown(self) -> tuple[bool, bool]:
        hidden = {span.name for span in self.kind.spans if span.hidden}
        return self.kind.span_field not in hidden, "target" not in hidden


@dataclass
class Sides:
    """The run's claims and the gold's: marks if there are `keys`, or else whole items."""

    given: Sequence[Claim]
    wanted: Sequence[Claim]
    units_of: Callable[[Iterable[Key]], Array]
    size: int
    keys: MarkKeys | None = None

    def total(self, claims: Iterable[Key], amounts: Any = None) -> Array:
        import numpy as np

        return np.bincount(self.units_of(claims), amounts, self.size)

    @cached_property
    def pairs(self) -> list[Pair]:
        if not (keys := self.keys):
            given = {(claim[ID], claim[SUBJECT]): claim[VALUES] for claim in self.given}
            filled = (claim for claim in self.wanted if claim[VERDICT] != VOID)
            return [(claim, given.get((claim[ID], claim[SUBJECT]))) for claim in filled]

        def likeness(one: Claim, other: Claim) -> float:
            is_equal = keys.beside_numbers(one) == keys.beside_numbers(other)
            return 1 + 2 * is_equal + keys.closeness(one[VALUES], other[VALUES])

        marks = _grouped(self.given, keys.spans)
        # Only a run's best answers for the same spans count, so listing every option gains nothing.
        return [
            (other, one[VALUES])
            for key, wanted in _grouped(self.wanted, keys.spans).items()
            for one, other in _paired(marks.get(key, [])[: len(wanted)], wanted, likeness)
        ]


def count_options(field: Field, sides: Sides) -> Columns:
    """A class is an option, or a row and its option. For a choice, having none is a class too."""
    import numpy as np
    from scipy.sparse import csr_array

    found: dict[str, list[tuple[int, Hashable]]] = {name: [] for name in COUNTS}
    for number, (claim, values) in enumerate(sides.pairs):
        wanted = _classes(field, claim[VALUES].get(field.name))
        given = [] if values is None else _classes(field, values.get(field.name))
        found[WANTED] += [(number, each) for each in wanted]
        found[GIVEN] += [(number, each) for each in given]
        found[MATCHED] += [(number, each) for each in given if each in wanted]
    # Taken from the whole gold, so that all runs have the same columns.
    every = (_classes(field, claim[VALUES].get(field.name)) for claim in sides.wanted)
    places = {name: n for n, name in enumerate(dict.fromkeys(c for each in every for c in each))}
    units, columns = sides.units_of(claim for claim, _ in sides.pairs), {}
    for name, by_class in zip(COUNTS, BY_CLASS, strict=True):
        rows = units[np.array([number for number, _ in found[name]], int)]
        classes = np.array([places.get(each, -1) for _, each in found[name]], int)
        known = classes >= 0
        cells = np.ones(known.sum()), (rows[known], classes[known])
        columns[name] = np.bincount(rows, minlength=sides.size)
        columns[by_class] = csr_array(cells, shape=(sides.size, max(1, len(places))))
    return columns


def count_numbers(field: Field, sides: Sides) -> Columns:
    """A missing number has the largest error that the range allows, and tells nothing for r."""
    import numpy as np

    pairs = [pair for pair in sides.pairs if field.name in pair[0][VALUES]]
    claims, middle = [claim for claim, _ in pairs], (field.min + field.max) / 2
    given = np.array([(values or {}).get(field.name, np.nan) for _, values in pairs], float)
    wanted = np.array([claim[VALUES][field.name] for claim in claims], float)
    x, y = ((each - middle) / _width(field) for each in (given, wanted))
    errors, x = np.where(np.isnan(x), abs(y) + 0.5, x - y), np.nan_to_num(x)
    amounts = (None, errors**2, x, y, x * x, y * y, x * y)
    return dict(zip(MOMENTS, map(partial(sides.total, claims), amounts), strict=True))


def count_near_tuples(keys: MarkKeys, sides: Sides) -> Columns:
    """Marks that are equal but for their numbers are paired, the nearest first."""

    def credit(one: Claim, other: Claim) -> float:
        return keys.closeness(one[VALUES], other[VALUES])

    given, wanted = (_grouped(side, keys.beside_numbers) for side in (sides.given, sides.wanted))
    earned = [
        (other, credit(one, other))
        for key, marks in wanted.items()
        for one, other in _paired(given.get(key, []), marks, credit)
    ]
    listed = ([mark for marks in side.values() for mark in marks] for side in (given, wanted))
    return _credits(sides, earned, *listed)


def count_dimabsa(keys: MarkKeys, choices: Sequence[str], sides: Sides) -> Columns:
    """A gold tuple earns credit if exactly one of the run's has its strings and `choices`."""

    def key_of(claim: Claim) -> Key:
        parts = claim[SUBJECT], claim[TARGET], *map(claim[VALUES].get, choices)
        return claim[ID], *[None if part is None else str(part).lower() for part in parts]

    given = defaultdict(list)
    for claim in sides.given:
        given[key_of(claim)].append(claim[VALUES])
    earned = [
        (claim, keys.closeness(found[0], claim[VALUES]))
        for claim in sides.wanted
        if len(found := given.get(key_of(claim), [])) == 1
        and all(1 <= found[0].get(field.name, 1) <= 9 for field in keys.numbers)
    ]
    return _credits(sides, earned, sides.given, sides.wanted)


def _credits(sides: Sides, earned: list[tuple[Claim, float]], *listed: Iterable[Claim]) -> Columns:
    matched = sides.total((claim for claim, _ in earned), [credit for _, credit in earned])
    return dict(zip(COUNTS, (matched, *map(sides.total, listed)), strict=True))


def _grouped(claims: Iterable[Claim], key_of: Callable[[Claim], Key]) -> dict[Key, list[Claim]]:
    """A mark that is given twice counts once."""
    groups: dict[Key, list[Claim]] = defaultdict(list)
    for claim in claims:
        group = groups[key_of(claim)]
        if not any(c[VERDICT] == claim[VERDICT] and c[VALUES] == claim[VALUES] for c in group):
            group.append(claim)
    return groups


def _paired(
    given: Sequence[Claim], wanted: Sequence[Claim], likeness: Callable[[Claim, Claim], float]
) -> Iterable[tuple[Claim, Claim]]:
    if not given or len(given) == len(wanted) == 1:
        return zip(given, wanted, strict=False)
    ones, others = ([(0, number) for number in range(len(side))] for side in (given, wanted))
    found = partial_matches(ones, others, lambda a, b: likeness(given[a[1]], wanted[b[1]]))
    return [(given[one[1]], wanted[other[1]]) for one, other, _ in found]


def _classes(field: Field, value: Any) -> list[Hashable]:
    if field.type == CHOICE:
        return [] if value is None and field.required else [value]
    return list(value.items() if value and field.type == GRID else value or ())


def _hashable(field: Field, value: Any) -> Any:
    return value if field.type == CHOICE else frozenset(_classes(field, value))


def _width(field: Field) -> float:
    return field.max - field.min
