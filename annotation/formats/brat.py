"""Reads brat's standoff files. A span of the type Sentence carries each sentence's id and label."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

import orjson

from annotation.formats.controls import VALUE, Control, with_controls
from annotation.formats.files import filled_lines, shaped, string
from annotation.formats.graphs import (
    PART,
    NamedSpan,
    Relation,
    with_graph,
)
from annotation.formats.inference import USUAL_SPANS
from annotation.formats.interface import LabelRecord, ReadOptions
from annotation.formats.marks import with_no_marks
from annotation.formats.offsets import SpanError, check_offsets
from annotation.kinds import Row
from annotation.kinds.answers import Span
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source, unpack

SENTENCE = "Sentence"
# The key of a note that holds the context columns.
CONTEXT = "(context)"
# On a sentence with neither a label nor marks, to tell it from one that nobody read.
ANSWERED = "Answered"
_MAX_LOSSES = 50


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    files = {PurePosixPath(each.name): each for each in unpack(source)}
    for path, file in files.items():
        if path.suffix == ".ann":
            if not (plain := files.get(path.with_suffix(".txt"))):
                raise InputError(
                    gettext_noop("There is no .txt file of the same name."), file=file.name
                )
            yield from _document(file, plain, options).entries(path)
        elif path.suffix != ".conf" and path.with_suffix(".ann") not in files:
            options.report.add("files", file.name)


def _document(standoff: Source, plain: Source, options: ReadOptions) -> "_Document":
    """brat counts a byte-order mark, but an editor may have added one afterwards."""
    with located(file=plain.name):
        text = string(plain.open().read())
    if plain.data.startswith(BOM_UTF8):
        with suppress(InputError):
            if not (shifted := _Document(standoff, text, options, shift=1)).wrong:
                return shifted
    return _Document(standoff, text, options)


class _Document:
    def __init__(self, source: Source, text: str, options: ReadOptions, shift: int = 0) -> None:
        self.source, self.text, self.options, self.shift = source, text, options, shift
        self.nodes: dict[str, NamedSpan] = {}
        self.lines: dict[str, int] = {}
        self.notes: dict[str, str] = {}
        self.columns: dict[str, Row] = defaultdict(dict)
        self.relations: dict[str, Relation] = {}
        self.events: dict[str, list[list[str]]] = {}
        self.attributes: dict[str, list[Control]] = defaultdict(list)
        self.split: list[int] = []
        self.wrong: list[SpanError] = []
        # What cannot be read: the ids that it is about, its line, the report's code and its name.
        self.lost: list[tuple[Sequence[Hashable], int, str, str]] = []
        for line, content in filled_lines(source) if source.data else ():
            with shaped(source, line):
                self._read_line(line, *content.split("\t", 2))
        if not self.wrong:
            self._join_events()
            self._place_attributes()

    def _read_line(self, line: int, key: str, body: str, rest: str = "") -> None:
        name, *parts = body.split()
        if key in self.lines and key[0] in "TRE":
            self.lost.append(([key], line, "unread", key))
            return
        self.lines[key] = line
        if key[0] == "T":
            try:
                self.nodes[key] = NamedSpan(*self._span(line, " ".join(parts), rest), name)
            except SpanError as error:
                error.file, error.line = self.source.name, line
                self.wrong.append(error)
        elif key[0] == "R":
            source, destination = (part.partition(":")[2] for part in parts)
            self.relations[key] = Relation(source, destination, name)
        elif key[0] == "E":
            self.events[key] = [list(part.rpartition(":")[::2]) for part in (name, *parts)]
        elif key[0] in "AM":
            self.lines.setdefault(parts[0], line)
            self.attributes[parts[0]].append(Control(name, " ".join(parts[1:]) or name))
        elif key[0] == "#":
            self._read_note(parts[0], rest.strip())
        else:
            self.lost.append((parts, line, "unread", name))

    def _span(self, line: int, offsets: str, shown: str) -> Span:
        pieces = [
            [max(int(n) - self.shift, 0) for n in piece.split()] for piece in offsets.split(";")
        ]
        start, end = check_offsets(self.text, min(pieces)[0], max(pieces)[1])
        if len(pieces) == 1:
            return check_offsets(self.text, start, end, shown.removeprefix("\ufeff"))
        joined = " ".join(self.text[first:last] for first, last in pieces)
        check_offsets(joined, 0, len(joined), shown.removeprefix("\ufeff"))
        self.split.append(line)
        return start, end

    def _join_events(self) -> None:
        """An event is a mark. Its trigger is the phrase, and its arguments are the other spans."""
        triggers = {key: parts[0][1] for key, parts in self.events.items()}
        further = {*USUAL_SPANS, *(span.name.lower() for span in self.options.kind.further_spans)}
        used = set(triggers.values())
        for key, (_, *arguments) in self.events.items():
            with shaped(self.source, self.lines[key]):
                self.nodes[key] = self.nodes[triggers[key]]
                self.attributes[key] += self.attributes[triggers[key]]
                for role, argument in arguments:
                    name = role.rstrip("0123456789").lower()
                    source, relation = argument, ""
                    if name in further:
                        used.add(argument)
                        source, relation = f"{key} {role}", PART
                        self.nodes[source] = self.nodes[argument]._replace(name=name)
                        self.lines[source] = self.lines[key]
                    self.relations[f"{key} {role}"] = Relation(source, key, relation)
        for key in used - {end for each in self.relations.values() for end in each[:2]}:
            if self.attributes.pop(key, None) and key not in triggers.values():
                self.lost.append(([key], self.lines[key], "unread", key))
            del self.nodes[key]

    def _place_attributes(self) -> None:
        """A relation may carry the polarity. Nothing else holds an attribute but a span."""
        for key, controls in self.attributes.items():
            for control in () if key in self.nodes else controls:
                relation, options = self.relations.get(key), control.options
                is_free = relation and not self.options.names.is_polarity(relation.name)
                if relation and is_free and self.options.names.is_polarity("".join(options)):
                    self.relations[key] = relation._replace(name=options[0])
                else:
                    about = relation[:2] if relation else ()
                    self.lost.append((about, self.lines.get(key, 1), "unread", control.name))

    def _read_note(self, key: str, note: str) -> None:
        values: Row = {"id": note}
        if note.startswith("{"):
            with suppress(orjson.JSONDecodeError):
                values = orjson.loads(note)
        self.notes[key] = string(values.pop("id", ""))
        self.columns[key].update(values.pop(CONTEXT, {}))
        self.attributes[key] += (Control(name, value, VALUE) for name, value in values.items())

    def entries(self, path: PurePosixPath) -> Iterator[LabelRecord]:
        found = sorted((node, key) for key, node in self.nodes.items() if node.name == SENTENCE)
        sentences = found or [(NamedSpan(0, len(self.text.rstrip()), SENTENCE), "")]
        if self.wrong:
            yield from self._failed(path, sentences)
            return
        starts = [node.start for node, _ in sentences]
        inside: list[dict[Hashable, NamedSpan]] = [{} for _ in sentences]
        sentence_of: dict[Hashable, int] = {}
        for key, (start, end, name, _) in self.nodes.items():
            if name != SENTENCE:
                index = sentence_of[key] = bisect_right(starts, start) - 1
                if index < 0 or end > sentences[index][0].end:
                    raise InputError(
                        gettext_noop("This span is not inside one sentence."),
                        file=self.source.name,
                        line=self.lines[key],
                    )
                first, attributes = starts[index], tuple(self.attributes[key])
                inside[index][key] = NamedSpan(start - first, end - first, name, attributes)
        relations = defaultdict(list)
        for key, relation in self.relations.items():
            index = sentence_of.get(relation.destination, 0)
            if sentence_of.get(relation.source, index) == index:
                relations[index].append(relation)
            else:
                line = self.lines[key.partition(" ")[0]]
                self.lost.append((relation[:2], line, "far_targets", relation.name))
        sentence_of |= {key: index for index, (_, key) in enumerate(found)}
        losses = self._losses(sentence_of)
        anywhere = losses.get(None, [])[:_MAX_LOSSES]
        for index, (sentence, key) in enumerate(sentences):
            lost = [*losses.get(index, ()), *anywhere]
            # A row that lost something is reported with the line of the loss.
            line = lost[0][0] if lost else self.lines.get(key, 1)
            text = self.text[sentence.start : sentence.end]
            name = self.notes.get(key, "") if key else path.stem
            row = {"file_owner": path.parent.name}
            if notes := [note for span in inside[index] if (note := self.notes.get(str(span)))]:
                row["note"] = "\n".join(notes)
            entry = LabelRecord(self.source.name, line, name, text, row, self.columns[key])
            for _, code, what in lost:
                entry.lose(code, what)
            with shaped(self.source, line):
                entry = with_graph(entry, inside[index], relations[index], self.options)
                entry = self._with_attributes(entry, self.attributes[key])
            yield with_no_marks(entry, self.options)

    def _failed(
        self, path: PurePosixPath, sentences: list[tuple[NamedSpan, str]]
    ) -> Iterator[LabelRecord]:
        """The text has changed since it was marked, so no span of this file can be trusted."""
        first = self.wrong[0]
        for sentence, key in sentences:
            name = self.notes.get(key, "") if key else path.stem
            text, row = self.text[sentence.start : sentence.end], {"file_owner": path.parent.name}
            entry = LabelRecord(
                self.source.name, first.line or 1, name, text, row, self.columns[key]
            )
            entry.fail("spans", first, self.options.report)
            yield entry

    def _losses(self, sentence_of: dict[Hashable, int]) -> dict[int | None, list[Any]]:
        """By sentence. What is about no span may belong to any, and is under None."""
        for line in self.split:
            self.options.report.add("split_spans", f"{self.source.name}:{line}")
        losses: dict[int | None, list[Any]] = defaultdict(list)
        for keys, *loss in self.lost:
            indexes: set[int | None] = {sentence_of[key] for key in keys if key in sentence_of}
            for index in indexes or {None}:
                losses[index].append(loss)
        return losses

    def _with_attributes(self, entry: LabelRecord, controls: list[Control]) -> LabelRecord:
        if any(each.name == ANSWERED for each in controls) and self.options.kind.marks_field:
            entry.row.setdefault("triples", [])
        return with_controls(entry, [c for c in controls if c.name != ANSWERED], self.options)
