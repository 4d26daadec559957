"""Partial credit for strings that share characters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from analysis.scoring.measures import Key


def character_overlap(one: str | None, other: str | None) -> float:
    """The characters in common, as a share of the mean length."""
    if one == other:
        return 1.0
    if not (one and other):
        return 0.0
    rest = other
    for character in one:
        rest = rest.replace(character, "", 1)
    return 2 * (len(other) - len(rest)) / (len(one) + len(other))


def string_similarity(given: Key, wanted: Key) -> float:
    return character_overlap(given[1], wanted[1])


def span_similarity(given: Key, wanted: Key) -> float:
    """For keys of id, phrase, polarity and target. Both strings must share something."""
    phrase = character_overlap(given[1], wanted[1])
    target = phrase and character_overlap(given[3], wanted[3])
    return target and (phrase + target) / 2


def triple_similarity(given: Key, wanted: Key) -> float:
    return span_similarity(given, wanted) if given[2] == wanted[2] else 0.0


def partial_matches(
    given: Iterable[Key], wanted: Iterable[Key], similarity: Callable[[Key, Key], float]
) -> Iterator[tuple[Key, Key, float]]:
    """Pair keys of one id, the most similar first, and use none twice."""
    by_id = defaultdict(list)
    for key in wanted:
        by_id[key[0]].append(key)
    pairs = [
        (key, other, credit)
        for key in given
        for other in by_id.get(key[0], ())
        if (credit := similarity(key, other))
    ]
    pairs.sort(key=lambda pair: -pair[2])
    used_given, used_wanted = set(), set()
    for key, other, credit in pairs:
        if key not in used_given and other not in used_wanted:
            used_given.add(key)
            used_wanted.add(other)
            yield key, other, credit
