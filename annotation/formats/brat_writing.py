"""Writes brat's standoff files. What no attribute can hold goes into a note, as JSON."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath

import orjson

from annotation.formats.brat import ANSWERED, CONTEXT, SENTENCE
from annotation.formats.controls import Control, controls_of, row_control
from annotation.formats.files import on_one_line, zip_chunks
from annotation.formats.graphs import (
    IMPLICIT,
    PART,
    pieces_of,
    span_aliases,
)
from annotation.formats.interface import Writing
from annotation.formats.label_names import POLARITY_NAMES
from annotation.formats.marks import count_lost, triples_of
from annotation.kinds import Kind, Row
from annotation.kinds.answers import Span
from annotation.kinds.fields import CHOICE, GRID, Field

SENTENCES_PER_FILE = 100
# What stock brat takes in annotation.conf.
_NAME = re.compile(r"(?!(?:Label|Polarity|Answered)$)[A-Za-z0-9_-]+")
_OPTION = re.compile(r"[^\s,|:<>]+")
_CONFIGURATION = """[entities]
Sentence
Target
Phrase
{entities}
[relations]
Opinion\tArg1:Target, Arg2:Phrase
{relations}<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
Polarity\tArg:{heads}, Value:Positive|Negative|Neutral
Answered\tArg:Sentence
"""


class _Layout:
    """The names that a scheme's spans and choices have in brat."""

    def __init__(self, kind: Kind | None) -> None:
        self.kind = kind
        self.types = {
            name: name if _NAME.fullmatch(name) and name != SENTENCE else alias
            for alias, name in (span_aliases(kind) if kind else {}).items()
        }
        labels = kind.labels if kind else ()
        self.on_sentences = _choices(kind.fields if kind else ())
        if labels and all(map(_OPTION.fullmatch, labels)):
            self.on_sentences["Label"] = "|".join(labels)
        self.on_marks = _choices(kind.mark_fields if kind else ())

    def configuration(self) -> str:
        implicit = [IMPLICIT] if self.kind and not self.kind.needs_phrase else []
        heads = "|".join(["Phrase", "Target", IMPLICIT] if implicit else ["Phrase"])
        parts = "|".join(self.types.values())
        start = _CONFIGURATION.format(
            entities="".join(f"{name}\n" for name in (*implicit, *self.types.values())),
            relations=f"{PART}\tArg1:{parts}, Arg2:{heads}\n" if parts else "",
            heads=heads,
        )
        return start + "".join(
            f"{name}\tArg:{owner}, Value:{options}\n"
            for owner, choices in ((SENTENCE, self.on_sentences), (heads, self.on_marks))
            for name, options in choices.items()
        )


def _choices(fields: Iterable[Field]) -> dict[str, str]:
    choices: dict[str, str] = {}
    for field in fields:
        options = [str(option.name) for option in field.options]
        if field.type in (CHOICE, GRID) and all(map(_OPTION.fullmatch, options)):
            names = [row_control(field, row.name) for row in field.rows] or [field.name]
            choices |= dict.fromkeys(filter(_NAME.fullmatch, names), "|".join(options))
    return choices


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return zip_chunks(_files(rows, writing))


def _files(rows: Iterable[Row], writing: Writing) -> Iterator[tuple[str, str]]:
    layout = _Layout(writing.kind or writing.scheme)
    yield "annotation.conf", layout.configuration()
    pending: dict[str, list[Row]] = defaultdict(list)
    numbers = count(1)

    def pair(folder: str, rows: list[Row]) -> list[tuple[str, str]]:
        standoff = _Standoff(layout, writing)
        for row in rows:
            count_lost(row, writing, "reason", "note")
            standoff.add(row, on_one_line(row, writing))
        # A user name may be all dots.
        safe = folder if folder.strip(".") else "_" * len(folder)
        stem = PurePosixPath(safe, f"{next(numbers):06}")
        return [(f"{stem}.txt", "".join(standoff.texts)), (f"{stem}.ann", "".join(standoff.lines))]

    for row in rows:
        folder = row.get("annotator", "")
        pending[folder].append(row)
        if len(pending[folder]) == SENTENCES_PER_FILE:
            yield from pair(folder, pending.pop(folder))
    for folder, rest in pending.items():
        yield from pair(folder, rest)


class _Standoff:
    def __init__(self, layout: _Layout, writing: Writing) -> None:
        self.layout, self.kind, self.context = layout, writing.kind, writing.context
        self.texts: list[str] = []
        self.lines: list[str] = []
        self.offset = 0
        self.keys: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))

    def add(self, row: Row, text: str) -> None:
        self.texts.append(text + "\n")
        whole = len(text) - len(text.lstrip()), len(text.rstrip())
        key, kind = self._span(SENTENCE, *whole), self.kind
        controls = [Control("Label", row["label"])] if kind and row.get("label") else []
        controls += controls_of(kind.fields, row) if kind else ()
        note = self._attributes(key, controls, self.layout.on_sentences)
        if kind and kind.marks_field and not (row.get("label") or triples_of(row)):
            self._line("A", f"{ANSWERED} {key}")
        if self.context:
            note[CONTEXT] = {name: row.get(name) for name in self.context}
        name = " ".join(row["id"].splitlines())
        is_plain = not (note or name.startswith("{"))
        self._note(key, name if is_plain else {"id": row["id"], **note})
        targets: dict[Span, str] = {}
        for triple in triples_of(row) if kind else ():
            assert kind
            head, target, parts = pieces_of(triple, kind, whole)
            key = self._span(head.name, head.start, head.end)
            self._line("A", f"Polarity {key} {POLARITY_NAMES[triple['polarity']].title()}")
            self._note(key, self._attributes(key, head.attributes, self.layout.on_marks))
            if target:
                targets[target] = targets.get(target) or self._span("Target", *target)
                self._line("R", f"Opinion Arg1:{targets[target]} Arg2:{key}")
            for part in parts:
                source = self._span(self.layout.types[part.name], part.start, part.end)
                self._line("R", f"{PART} Arg1:{source} Arg2:{key}")
        self.offset += len(text) + 1

    def _attributes(self, key: str, controls: Iterable[Control], choices: dict[str, str]) -> Row:
        """Gives back those that no attribute holds."""
        rest = {}
        for name, value, _ in controls:
            if name in choices:
                self._line("A", f"{name} {key} {value}")
            else:
                rest[name] = value
        return rest

    def _note(self, key: str, note: str | Row) -> None:
        if note:
            text = note if isinstance(note, str) else orjson.dumps(note).decode()
            self._line("#", f"AnnotatorNotes {key}\t{text}")

    def _span(self, name: str, start: int, end: int) -> str:
        place = f"{self.offset + start} {self.offset + end}"
        return self._line("T", f"{name} {place}\t{self.texts[-1][start:end]}")

    def _line(self, letter: str, body: str) -> str:
        key = f"{letter}{next(self.keys[letter])}"
        self.lines.append(f"{key}\t{body}\n")
        return key
