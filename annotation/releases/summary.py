"""A release's counts, its pseudonyms, and how it differs from the last one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from random import SystemRandom
from sys import intern
from typing import Any

from annotation.kinds import Kind, Row
from annotation.kinds.fields import NUMBER, Field
from annotation.releases.columns import MODEL_KEYS, row_key, subject_key

_TOP_COUNT = 30

CHANGES = ("added", "removed", "changed", "moved")


class GoldCounts:
    """The counts on a data card. Rows must be in corpus order, so a document's are consecutive."""

    def __init__(self, kind: Kind) -> None:
        self.marks_field = kind.marks_field or ""
        self.fields = [_FieldCounts(field) for field in kind.fields]
        self.mark_fields = [_FieldCounts(field) for field in kind.mark_fields]
        self.span_names = [span.name for span in kind.mark_spans] if kind.spans else []
        self.spans: Counter[tuple[str, str]] = Counter()
        self.rows: Counter[tuple[str, ...]] = Counter()
        self.marks: Counter[tuple[str, int]] = Counter()
        self.characters: Counter[str] = Counter()
        self.documents: Counter[str] = Counter()
        self.all_documents = 0
        self.document = None
        self.document_splits: set[str] = set()

    def add(self, row: Row) -> None:
        split = row["split"]
        label = row.get("label") or ""
        self.rows[split, label, row["domain"], row["medium"], row["basis"]] += 1
        self.characters[split] += len(row["text"])
        if row["document"] != self.document:
            self.document, self.document_splits = row["document"], set()
            self.all_documents += 1
        if split not in self.document_splits:
            self.document_splits.add(split)
            self.documents[split] += 1
        for field in self.fields:
            field.add(split, row)
        for mark in row.get(self.marks_field, ()):
            self.marks[split, mark["polarity"]] += 1
            for field in self.mark_fields:
                field.add(split, mark)
            for name in filter(mark.get, self.span_names):
                self.spans[split, name] += 1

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
            "labels": {label: counts for label, counts in labels.items() if label},
            "fields": {each.field.name: each.summary() for each in self.fields},
            "mark_fields": {each.field.name: each.summary() for each in self.mark_fields},
            "spans": _by_split(self.spans, 1),
            "polarities": _by_split(self.marks, 1),
            "domains": _most_common(domains),
            "media": _most_common(media),
            "bases": {basis: counts.total() for basis, counts in bases.items()},
        }


class VoterCounts:
    """Who answered the gold's rows. The answers to one row must be consecutive."""

    def __init__(self) -> None:
        self.people: Counter[str] = Counter()
        self.suggested = self.untimed = 0
        # By the values of `MODEL_KEYS`.
        self.answered: Counter[tuple[str | None, ...]] = Counter()
        self.helped: Counter[tuple[str | None, ...]] = Counter()
        # Rows, by their number of people and whether a model answered too.
        self.rows: Counter[tuple[int, bool]] = Counter()
        self.key: Hashable = None
        self.voters = 0, False

    def add_gold(self, row: Row) -> None:
        self.rows[0, False] += 1
        if vote := row.get("model_vote"):
            self.helped[tuple(vote.values())] += 1

    def add_answer(self, key: Hashable, row: Row, *, is_timed: bool) -> None:
        """The editor times every answer."""
        people, has_model = self.voters if key == self.key else (0, False)
        self.rows[people, has_model] -= 1
        if vote := row.get("model_vote"):
            self.answered[tuple(vote.values())] += 1
        else:
            self.people[row["annotator"]] += 1
            self.suggested += row["suggested"]
            self.untimed += not is_timed
        self.key, self.voters = key, (people + (not vote), has_model or bool(vote))
        self.rows[self.voters] += 1

    def summary(self) -> dict[str, Any]:
        return {
            "answers": self.people.total(),
            "annotators": len(self.people),
            "suggested": self.suggested,
            "untimed": self.untimed,
            "voters": sorted([*voters, count] for voters, count in self.rows.items() if count),
            "models": [
                dict(zip(MODEL_KEYS, key, strict=True), answers=count, helped=self.helped[key])
                for key, count in self.answered.most_common()
            ],
        }


class _FieldCounts:
    def __init__(self, field: Field) -> None:
        self.field = field
        # By split, cell and value.
        self.counts: Counter[tuple[str, Any, Any]] = Counter()

    def add(self, split: str, holder: Row) -> None:
        for cell, value in self.field.cells(holder[self.field.name]).items():
            self.counts[split, cell, value] += 1

    def summary(self) -> dict[str, Any]:
        """By split: a number's count, sum and range, or else how often each option is used."""
        if self.field.type == NUMBER:
            numbers: dict[str, dict[str, float]] = {}
            for (split, _, value), count in self.counts.items():
                new = {"count": 0, "sum": 0, "min": value, "max": value}
                found = numbers.setdefault(split, new)
                found["count"] += count
                found["sum"] += count * value
                found["min"], found["max"] = min(found["min"], value), max(found["max"], value)
            return numbers
        if not self.field.rows:
            return _by_split(self.counts, 2 if None in self.field.cell_names else 1)
        rows: dict[str, dict[Any, int]] = defaultdict(dict)
        for key, count in self.counts.items():
            rows[key[1]][key] = count
        return {row: _by_split(counts, 2) for row, counts in rows.items()}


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
        # As text, because the numbers -1 and -2 have the same hash.
        label, marks, values = kind.load(row).key
        return hash((row["text"], label, frozenset(map(repr, marks)), repr(values)))

    def change(row: Row, what: str) -> Row:
        return identity_of(kind, row) | {"change": what}

    before = {row_key(kind, row): (answer(row), intern(row["split"])) for row in old()}
    for row in new:
        if not (was := before.pop(row_key(kind, row), None)):
            yield change(row, "added")
            continue
        if was[0] != answer(row):
            yield change(row, "changed")
        if was[1] != row["split"]:
            yield change(row, "moved")
    if before:
        yield from (change(row, "removed") for row in old() if row_key(kind, row) in before)


def identity_of(kind: Kind, row: Row) -> Row:
    return {name: row[name] for name in ("id", subject_key(kind)) if name in row}
