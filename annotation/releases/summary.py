"""A release's counts, its pseudonyms, and how it differs from the last one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import SystemRandom
from sys import intern
from typing import Any

from annotation.kinds import Kind, Row
from annotation.releases.columns import row_key

_TOP_COUNT = 30

CHANGES = ("added", "removed", "changed", "moved")


class GoldCounts:
    """The counts on a data card. Rows must be in corpus order, so a document's are consecutive."""

    def __init__(self, kind: Kind) -> None:
        self.marks_field = kind.marks_field or ""
        self.rows: Counter[tuple[str, ...]] = Counter()
        self.marks: Counter[tuple[str, int]] = Counter()
        self.characters: Counter[str] = Counter()
        self.documents: Counter[str] = Counter()
        self.all_documents = 0
        self.document = None
        self.document_splits: set[str] = set()

    def add(self, row: Row) -> None:
        split = row["split"]
        self.rows[split, row["label"], row["domain"], row["medium"], row["basis"]] += 1
        self.characters[split] += len(row["text"])
        if row["document"] != self.document:
            self.document, self.document_splits = row["document"], set()
            self.all_documents += 1
        if split not in self.document_splits:
            self.document_splits.add(split)
            self.documents[split] += 1
        for mark in row.get(self.marks_field, ()):
            self.marks[split, mark["polarity"]] += 1

    def summary(self) -> dict[str, Any]:
        splits, labels, domains, media, bases = (_by_split(self.rows, n) for n in range(5))
        return {
            "rows": self.rows.total(),
            "documents": self.all_documents,
            "sizes": {
                "rows": {split: counts.total() for split, counts in splits.items()},
                "documents": self.documents,
                "characters": self.characters,
            },
            "labels": labels,
            "polarities": _by_split(self.marks, 1),
            "domains": _most_common(domains),
            "media": _most_common(media),
            "bases": {basis: counts.total() for basis, counts in bases.items()},
        }


def _by_split(counts: Mapping[Any, int], place: int) -> dict[str, Counter[str]]:
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for key, count in counts.items():
        table[str(key[place])][key[0]] += count
    return dict(table)


def _most_common(table: dict[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    """All others are summed in a last entry with an empty name."""
    named = sorted(filter(None, table), key=lambda name: (-table[name].total(), name))[:_TOP_COUNT]
    rest: Counter[str] = Counter()
    for name in table.keys() - named:
        rest.update(table[name])
    return [(name, table[name]) for name in named] + ([("", rest)] if rest else [])


def extend_pseudonyms(known: Mapping[str, str], members: Iterable[str]) -> dict[str, str]:
    """New members are shuffled, because the order in which people joined would identify them."""
    new = sorted(set(members) - set(known))
    SystemRandom().shuffle(new)
    return {**known, **{member: f"A{number}" for number, member in enumerate(new, len(known) + 1)}}


def differences(kind: Kind, old: Callable[[], Iterable[Row]], new: Iterable[Row]) -> Iterator[Row]:
    """Answers are compared as votes are, so the same answer on another basis is no change."""

    def answer(row: Row) -> int:
        return hash((row["text"], kind.load(row).key))

    before = {row_key(row): (answer(row), intern(row["split"])) for row in old()}
    for row in new:
        if not (was := before.pop(row_key(row), None)):
            yield _change(row, "added")
            continue
        if was[0] != answer(row):
            yield _change(row, "changed")
        if was[1] != row["split"]:
            yield _change(row, "moved")
    if before:
        yield from (_change(row, "removed") for row in old() if row_key(row) in before)


def _change(row: Row, what: str) -> Row:
    return {name: row[name] for name in ("id", "topic", "candidate") if name in row} | {
        "change": what
    }
