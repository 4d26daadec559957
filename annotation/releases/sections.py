"""What the parts of a data card are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Summary = Mapping[str, Any]


@dataclass
class Section:
    title: str
    notes: Sequence[str] = ()
    head: Sequence[Any] = ()
    rows: Sequence[list[Any]] = ()


def named(names: Mapping[str, Any], values: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    return [(title, values[name]) for name, title in names.items() if name in values]


def counted(names: Mapping[str, Any], counts: Mapping[str, int]) -> list[list[str]]:
    return [[title, f"{count:,}"] for title, count in named(names, counts)]
