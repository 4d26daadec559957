"""Seeded, stratified sampling."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from baobian.errors import InputError, gettext_noop

MAX_STRATA = 1000
MAX_DRAWN = 200_000


class Stratum(NamedTuple):
    name: str
    available: int
    drawn: list[int]


def draw(members: Iterable[tuple[int, str, str]], size: int, seed: int) -> list[Stratum]:
    """Take up to `size` from each stratum. A member is (a number, its id, its stratum).

    The sample is the ids with the highest seeded hashes. So it depends neither on their order nor
    on a random generator, and a larger sample contains the smaller one.
    """
    available: Counter[str] = Counter()
    best: dict[str, list[tuple[bytes, int]]] = defaultdict(list)
    drawn = 0
    for number, key, stratum in members:
        available[stratum] += 1
        ranked = blake2b(f"{seed}:{key}".encode(), digest_size=8).digest(), number
        if available[stratum] > size:
            heapq.heappushpop(best[stratum], ranked)
            continue
        heapq.heappush(best[stratum], ranked)
        drawn += 1
        if len(available) > MAX_STRATA or drawn > MAX_DRAWN:
            raise InputError(
                gettext_noop(
                    "A sample can have at most %(documents)s documents, from at most %(strata)s "
                    "domains or media."
                ),
                documents=f"{MAX_DRAWN:,}",
                strata=f"{MAX_STRATA:,}",
            )
    return [
        Stratum(name, count, sorted(number for _, number in best[name]))
        for name, count in sorted(available.items())
    ]
