"""Reads brat's standoff files. A span of the type Sentence carries each sentence's id and label."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import orjson

from annotation.formats.controls import VALUE, Control, with_controls
from annotation.formats.files import filled_lines, shaped, string
from annotation.formats.graphs import (
    NamedSpan,
    Relation,
    with_graph,
)
from annotation.formats.interface import LabelRecord, ReadOptions
from annotation.formats.marks import with_no_marks
from annotation.formats.offsets import check_offsets
from annotation.kinds import Row
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source, unpack
from corpus.formats.decoding import open_text

SENTENCE = "Sentence"
# The key of a note that holds the context columns.
CONTEXT = "(context)"


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    files = {PurePosixPath(each.name): each for each in unpack(source)}
    for path, standoff in files.items():
        if path.suffix == ".ann":
            if not (plain := files.get(path.with_suffix(".txt"))):
                raise InputError(
                    gettext_noop("There is no .txt file of the same name."), file=standoff.name
                )
            with located(file=plain.name):
                text = string(open_text(plain.data).read())
            yield from _Document(standoff, text, options).entries(path)


class _Document:
    def __init__(self, source: Source, text: str, options: ReadOptions) -> None:
        self.source, self.text, self.options = source, text, options
        self.nodes: dict[str, NamedSpan] = {}
        self.lines: dict[str, int] = {}
        self.notes: dict[str, str] = {}
        self.columns: dict[str, Row] = defaultdict(dict)
        self.relations: list[Relation] = []
        self.attributes: dict[str, list[Control]] = defaultdict(list)
        for line, content in filled_lines(source) if source.data else ():
            with shaped(source, line):
                self._read_line(line, *content.split("\t", 2))

    def _read_line(self, line: int, key: str, body: str, rest: str = "") -> None:
        name, *parts = body.split()
        if key[0] == "T":
            pieces = [[int(n) for n in piece.split()] for piece in " ".join(parts).split(";")]
            start, end = check_offsets(self.text, min(pieces)[0], max(pieces)[1])
            if len(pieces) == 1:
                check_offsets(self.text, start, end, rest)
            else:
                joined = " ".join(self.text[first:last] for first, last in pieces)
                check_offsets(joined, 0, len(joined), rest)
                self.options.report.add("split_spans", f"{self.source.name}:{line}")
            self.nodes[key], self.lines[key] = NamedSpan(start, end, name), line
        elif key[0] == "R":
            source, destination = (part.partition(":")[2] for part in parts)
            self.relations.append(Relation(source, destination, name))
        elif key[0] in "AM":
            self.attributes[parts[0]].append(Control(name, parts[1] if parts[1:] else name))
        elif key[0] == "#":
            self._read_note(parts[0], rest.strip())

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
        for relation in self.relations:
            index = sentence_of.get(relation.destination, 0)
            if sentence_of.get(relation.source, index) == index:
                relations[index].append(relation)
            else:
                self.options.report.add("far_targets", self.source.name)
        for index, (sentence, key) in enumerate(sentences):
            line, text = self.lines.get(key, 1), self.text[sentence.start : sentence.end]
            name = self.notes.get(key, "") if key else path.stem
            entry = LabelRecord(
                self.source.name,
                line,
                name,
                text,
                {"file_owner": path.parent.name},
                self.columns[key],
            )
            with shaped(self.source, line):
                entry = with_graph(entry, inside[index], relations[index], self.options)
                entry = with_controls(entry, self.attributes[key], self.options)
            yield with_no_marks(entry, self.options)
