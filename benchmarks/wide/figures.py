"""The figures taken so far, and the table made of them."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import orjson

PAGE_SECONDS, SEARCH_SECONDS = 0.2, 1


class Measurement(NamedTuple):
    part: str
    name: str
    wall: float
    cpu: float
    mebibytes: float = 0
    # The URL and method, command or kind of job that it stands for.
    covers: str = ""
    fault: str = ""

    @property
    def is_slow(self) -> bool:
        limit = SEARCH_SECONDS if "q=" in self.name or "search=" in self.name else PAGE_SECONDS
        return self.part == "request" and self.wall > limit

    @property
    def cells(self) -> str:
        memory = f"{self.mebibytes:5.0f} MiB" if self.mebibytes else ""
        return f"{self.wall:8.3f} s{self.cpu:8.3f} CPU{memory:9}"

    def __str__(self) -> str:
        verdict = f"  FAILED {self.fault}" if self.fault else "  SLOW" * self.is_slow
        return f"{self.cells} {self.part} {self.name}{verdict}"


def append(path: Path, items: int, figure: Measurement) -> None:
    with path.open("ab") as file:
        file.write(orjson.dumps([items, *figure]) + b"\n")


def latest(path: Path) -> dict[int, dict[tuple[str, str], Measurement]]:
    """By size, and then by part and name."""
    found: dict[int, dict[tuple[str, str], Measurement]] = defaultdict(dict)
    for items, *values in map(orjson.loads, path.read_bytes().splitlines()):
        figure = Measurement(*values)
        found[items][figure.part, figure.name] = figure
    return found


def print_table(path: Path, sizes: list[int], slowest: int) -> None:
    """Each part's slowest at the largest size that has it, with the other sizes beside."""
    found = latest(path)
    largest = {key: each for size in sorted(sizes) for key, each in found[size].items()}
    for part in dict.fromkeys(part for part, _ in largest):
        own = sorted(
            (each for each in largest.values() if each.part == part), key=lambda f: -f.wall
        )
        print("\n" + "".join(f"{size:>25,} items" for size in sizes), f"{part}s: {len(own)}")
        for figure in own[:slowest] if part == "request" else own:
            beside = (found[size].get((part, figure.name)) for size in sizes)
            cells = "".join(f"{each.cells if each else '':31}" for each in beside)
            print(cells, figure.name, "SLOW" * figure.is_slow)
