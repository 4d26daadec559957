"""Find where the strings of a mark stand, when a file, a run or a model gives no offsets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from annotation.kinds.answers import Span

# Only so many places are tried each way, so that a text of one repeated character is quick.
_MAX_OCCURRENCES = 20
_PAUSE = re.compile(r"[，。！？；,.!?;\s]")


def placings(text: str, strings: Mapping[str, str], known: Sequence[Span]) -> list[dict[str, Span]]:
    """The ways to place a mark's strings, the most compact first. All must occur in the text.

    `known` are the mark's other spans. A string that occurs twice takes the place nearest them.
    """
    firsts = ((text.find(string), string) for string in strings.values())
    certain = [*known, *((at, at + len(each)) for at, each in firsts if at == text.rfind(each))]
    found = {name: list(_occurrences(text, string, certain)) for name, string in strings.items()}
    first = min(found, key=lambda name: len(found[name]) == 1)
    ranked = []
    for place in found[first]:
        placed, others = {first: place}, [*certain, place]
        for name in found:
            if name != first:
                placed[name] = min(found[name], key=lambda span: _cost(text, span, others))
        spans = [*known, *placed.values()]
        cost = sum(_cost(text, span, spans[:index]) for index, span in enumerate(spans))
        ranked.append((cost, placed))
    return [placed for _, placed in sorted(ranked, key=lambda each: each[0])]


def _occurrences(text: str, string: str, known: Sequence[Span]) -> Iterator[Span]:
    """In order: those around the first known span, or else the first ones."""
    middle = known[0][0] if known else 0
    before = islice(_starts_before(text, string, middle), _MAX_OCCURRENCES)
    after = islice(_starts_from(text, string, middle), _MAX_OCCURRENCES)
    return ((start, start + len(string)) for start in sorted([*before, *after]))


def _starts_from(text: str, string: str, start: int) -> Iterator[int]:
    while (start := text.find(string, start)) >= 0:
        yield start
        start += 1


def _starts_before(text: str, string: str, start: int) -> Iterator[int]:
    while (start := text.rfind(string, 0, start + len(string) - 1)) >= 0:
        yield start


def _cost(text: str, span: Span, others: Sequence[Span]) -> float:
    """The gaps to the other spans. Of two equal gaps, the one within a clause is nearer."""
    cost = 0.0
    for other in others:
        start, end = min(span[1], other[1]), max(span[0], other[0])
        # The 好 inside the target 好运 is seldom the one meant.
        cost += end - start if start <= end else len(text)
        cost += 0.5 * bool(_PAUSE.search(text, start, min(end, start + 50)))
    return cost
