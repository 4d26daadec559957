"""brat's standoff files. A span of the type Sentence carries each sentence's id and label."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from pathlib import PurePosixPath

from annotation.formats.files import filled_lines, on_one_line, shaped, string, zip_chunks
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import POLARITY_NAMES
from annotation.formats.marks import (
    NamedSpan,
    Relation,
    count_lost,
    triples_of,
    with_graph,
    with_labels,
    with_no_marks,
)
from annotation.formats.offsets import check_offsets
from annotation.kinds import Row
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source, unpack
from corpus.formats.decoding import open_text

SENTENCES_PER_FILE = 100
_SENTENCE = "Sentence"
_CONFIGURATION = """[entities]
Sentence
Target
Phrase

[relations]
Opinion\tArg1:Target, Arg2:Phrase
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
Polarity\tArg:Phrase, Value:Positive|Negative|Neutral
"""


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return zip_chunks(_files(rows, writing))


def _files(rows: Iterable[Row], writing: Writing) -> Iterator[tuple[str, str]]:
    labels = f"Label\tArg:Sentence, Value:{'|'.join(writing.kind.labels)}\n" if writing.kind else ""
    yield "annotation.conf", _CONFIGURATION + labels
    pending: dict[str, list[Row]] = defaultdict(list)
    numbers = count(1)
    for row in rows:
        folder = row.get("annotator", "")
        pending[folder].append(row)
        if len(pending[folder]) == SENTENCES_PER_FILE:
            yield from _pair(folder, next(numbers), pending.pop(folder), writing)
    for folder, rest in pending.items():
        yield from _pair(folder, next(numbers), rest, writing)


def _pair(folder: str, number: int, rows: list[Row], writing: Writing) -> list[tuple[str, str]]:
    texts: list[str] = []
    lines: list[str] = []
    offset, keys = 0, count(1)

    def add_span(name: str, start: int, end: int) -> int:
        key = next(keys)
        lines.append(f"T{key}\t{name} {offset + start} {offset + end}\t{texts[-1][start:end]}\n")
        return key

    for row in rows:
        count_lost(row, writing, "reason", "note")
        texts.append(text := on_one_line(row, writing))
        key = add_span(_SENTENCE, len(text) - len(text.lstrip()), len(text.rstrip()))
        lines.append(f"#{key}\tAnnotatorNotes T{key}\t{' '.join(row['id'].splitlines())}\n")
        if writing.kind:
            lines.append(f"A{key}\tLabel T{key} {row['label']}\n")
        targets: dict[tuple[int, ...], int] = {}
        for triple in triples_of(row):
            key = add_span("Phrase", *triple["phrase_span"])
            lines.append(f"A{key}\tPolarity T{key} {POLARITY_NAMES[triple['polarity']].title()}\n")
            if span := tuple(triple["target_span"] or ()):
                targets[span] = targets.get(span) or add_span("Target", *span)
                lines.append(f"R{key}\tOpinion Arg1:T{targets[span]} Arg2:T{key}\n")
        offset += len(text) + 1
    # A user name may be all dots.
    stem = PurePosixPath(folder if folder.strip(".") else "_" * len(folder), f"{number:06}")
    return [(f"{stem}.txt", "\n".join(texts) + "\n"), (f"{stem}.ann", "".join(lines))]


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
        self.relations: list[Relation] = []
        self.attributes: dict[str, list[str]] = defaultdict(list)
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
            self.attributes[parts[0]].append(parts[1] if parts[1:] else name)
        elif key[0] == "#":
            self.notes[parts[0]] = rest.strip()

    def entries(self, path: PurePosixPath) -> Iterator[LabelRecord]:
        found = sorted((node, key) for key, node in self.nodes.items() if node.name == _SENTENCE)
        sentences = found or [(NamedSpan(0, len(self.text.rstrip()), _SENTENCE), "")]
        starts = [node.start for node, _ in sentences]
        inside: list[dict[Hashable, NamedSpan]] = [{} for _ in sentences]
        sentence_of: dict[Hashable, int] = {}
        for key, (start, end, name, _) in self.nodes.items():
            if name != _SENTENCE:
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
                self.source.name, line, name, text, {"file_owner": path.parent.name}
            )
            with shaped(self.source, line):
                entry = with_graph(entry, inside[index], relations[index], self.options)
                entry = with_labels(entry, self.attributes[key], self.options)
            yield with_no_marks(entry, self.options)
