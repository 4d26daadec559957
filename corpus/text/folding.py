"""Normalize script, width and case, for look-ups only.

Each character becomes exactly one, so an offset into a folded text holds in the original.
"""

import unicodedata
from collections import defaultdict
from functools import cache

_HAN = (range(0x3400, 0xA000), range(0xF900, 0xFB00), range(0x20000, 0x32400))
_FULL_WIDTH = (0x3000, *range(0xFF01, 0xFF5F), *range(0xFFE0, 0xFFE7))
_ALPHABETS = range(0x41, 0x530)
_CONVERSIONS = ("tw2s", "hk2s")


def fold(text: str) -> str:
    """Simplified, half-width and lower-case."""
    return text.translate(folding_table())


def spellings(character: str) -> str:
    """Every character that folds as this one does, in code point order."""
    folded = fold(character)
    return _spellings().get(folded, folded)


@cache
def folding_table() -> dict[int, str]:
    from opencc import OpenCC

    steps = {chr(code): chr(code).lower() for code in _ALPHABETS}
    steps |= {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _FULL_WIDTH}
    han = [chr(code) for block in _HAN for code in block]
    for conversion in _CONVERSIONS:
        # One on each line, so that no neighbour changes a character's reading.
        converted = OpenCC(conversion).convert("\n".join(han)).split("\n")
        steps |= {old: new for old, new in zip(han, converted, strict=True) if old != new}
    # Taiwan's table reads 么 as 幺, which would spoil every 什么 and 怎么.
    steps |= dict.fromkeys("么麼麽", "么")
    steps = {old: new for old, new in steps.items() if old != new and len(new) == 1}
    return {ord(character): _last_step(character, steps) for character in steps}


def _last_step(character: str, steps: dict[str, str]) -> str:
    """Ａ takes two steps to a. Where regions' tables disagree, the steps may form a cycle."""
    path = []
    while character in steps and character not in path:
        path.append(character)
        character = steps[character]
    return min(path[path.index(character) :]) if character in path else character


@cache
def _spellings() -> dict[str, str]:
    alike: dict[str, set[str]] = defaultdict(set)
    for code, folded in folding_table().items():
        alike[folded] |= {chr(code), folded}
    return {folded: "".join(sorted(characters)) for folded, characters in alike.items()}
