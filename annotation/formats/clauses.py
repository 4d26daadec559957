"""Join phrases to targets where a file has no arrows between them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise, product

from annotation.kinds.answers import Span

_CLAUSE_END = re.compile(r"[，。！？；!?;…\n]|[,.](?![0-9])")


def pairs_in_clauses(
    text: str, targets: Mapping[Hashable, Span], phrases: Mapping[Hashable, Span]
) -> Iterator[tuple[Hashable, Hashable]]:
    """A clause with several of each gives pairs only if they alternate."""
    ends, spans = [found.end() for found in _CLAUSE_END.finditer(text)], {**targets, **phrases}
    clauses = defaultdict(list)
    for key in sorted(spans, key=spans.__getitem__):
        clauses[bisect_right(ends, spans[key][0])].append(key)
    for keys in clauses.values():
        own = [key for key in keys if key in targets], [key for key in keys if key in phrases]
        if 1 in map(len, own):
            yield from product(*own)
        elif len(keys) % 2 == 0 and all(
            (a in targets) != (b in targets) for a, b in pairwise(keys)
        ):
            yield from zip(*own, strict=True)
