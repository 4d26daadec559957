"""The names and order of a corpus's columns, as `Corpus.column_names` keeps them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

# JSON rows may each have keys of their own. Any further ones are stored, but not listed.
MAX_NAMES = 1000


def merge_names(names: list[str], of_row: Iterable[str]) -> None:
    """Add a row's new names, each before the known name that follows it in the row."""
    known = set(names)
    new: list[str] = []
    for name in of_row:
        if name not in known:
            if len(names) + len(new) < MAX_NAMES:
                new.append(name)
        elif new:
            at = names.index(name)
            names[at:at], new = new, []
    names += new


def arranger(names: Sequence[str]) -> Callable[[dict[str, Any]], dict[str, Any]]:
    """A function that puts a document's columns in this order."""
    ranks = {name: rank for rank, name in enumerate(names)}

    @lru_cache(256)
    def order_of(keys: tuple[str, ...]) -> tuple[str, ...]:
        """Empty if they are in order already."""
        order = tuple(sorted(keys, key=lambda key: ranks.get(key, len(ranks))))
        return () if order == keys else order

    def arrange(columns: dict[str, Any]) -> dict[str, Any]:
        order = order_of(tuple(columns))
        return {name: columns[name] for name in order} if order else columns

    return arrange
