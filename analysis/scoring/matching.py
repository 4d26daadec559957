"""Match a run's keys with the gold's."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import NamedTuple

from analysis.scoring.measures import Array, Key


class Matches(NamedTuple):
    """Distinct keys, the run's best first; whether each is on the other side too; and its unit."""

    given: Array
    wanted: Array
    is_right: Array
    is_found: Array
    given_units: Array
    wanted_units: Array


def match(
    given: Iterable[Key], wanted: Iterable[Key], units_of: Callable[[Iterable[Key]], Array]
) -> Matches:
    import numpy as np

    # A run's keys lie scattered in memory, so each is looked up once, and a match gives its unit.
    run, gold = dict.fromkeys(given), dict.fromkeys(wanted)
    numbers = dict(zip(gold, range(len(gold)), strict=True))
    places = np.fromiter(map(numbers.get, run, repeat(-1)), int, len(run))
    keys, is_right = np.fromiter(run, object, len(run)), places >= 0
    is_found, given_units, wanted_units = np.zeros(len(gold), bool), places.copy(), units_of(gold)
    is_found[places[is_right]] = True
    given_units[is_right] = wanted_units[places[is_right]]
    given_units[~is_right] = units_of(keys[~is_right])
    return Matches(
        keys, np.fromiter(gold, object, len(gold)), is_right, is_found, given_units, wanted_units
    )
