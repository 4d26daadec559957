"""COAE2013's comparative sentences: a corpus, and an answer key with a line for each side."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from annotation.formats.files import filled_lines, flatten, line_chunks, on_one_line, shaped
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import triples_only
from annotation.formats.published import NULL, count_phrases, data_files, two_files, unless_null
from annotation.formats.sample import Sample
from annotation.kinds import Kind, Row
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_TASK, _TAG = "2.2", "XXX"
_ANSWER = re.compile(r"\s*2\.2\s*(?:\t[^\t]*){4}\t\s*[+-]?[01]\s*")
_SENTENCE = re.compile(r"([^\t]+)\t(.*)\t\s*([01])\s*")


def recognizes(sample: Sample) -> bool:
    return any(map(_ANSWER.fullmatch, sample.lines))


def suits(kind: Kind) -> bool:
    return "entity" in kind.mark_keys and not kind.needs_phrase


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    """The key may come alone. A comparative sentence that it lacks stays unlabelled."""
    files = data_files(source, options, _has_tabs)
    keys = [each for each in files if recognizes(Sample(each))]
    entries: dict[str, LabelRecord] = {}
    for file in files:
        for entry in () if file in keys else _sentences(file):
            if entries.setdefault(entry.id, entry).text != entry.text:
                message = gettext_noop("Two texts have the id “%(id)s”. Give each its own.")
                raise InputError(message, id=entry.id, file=entry.file, line=entry.line)
    for file in keys:
        for line, content in _lines(file):
            with shaped(file, line):
                _, key, _, entity, aspect, code = map(str.strip, content.strip().split("\t"))
                entry = entries.get(key) or LabelRecord("", 0, key, "", {})
                if not entry.row.get("triples"):
                    entry = entry._replace(file=file.name, line=line, row={"triples": []})
                    entries[key] = entry
                marks = entry.row["triples"]
                mark = {"entity": unless_null(entity), "target": unless_null(aspect)}
                marks.append(mark | options.names.coded(code) | {"order": len(marks) + 1})
    return iter(entries.values())


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    """Without any title above them."""
    return dropwhile(lambda each: each[1].strip().count("\t") < 2, filled_lines(source))


def _has_tabs(sample: Sample) -> bool:
    return any(line.count("\t") > 1 for line in sample.lines)


def _sentences(source: Source) -> Iterator[LabelRecord]:
    for line, content in _lines(source):
        with shaped(source, line):
            if not (found := _SENTENCE.fullmatch(content)):
                raise ValueError("ID, TEXT, 0|1")
        key, text, is_comparative = found.groups()
        row: Row = {"triples": []} if is_comparative == "0" else {}
        yield LabelRecord(source.name, line, key.strip(), text, row)


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def sentence(row: Row) -> str:
        return f"{flatten(row['id'])}\t{on_one_line(row, writing)}\t{int(bool(row['triples']))}"

    def answers(rows: Iterable[Row]) -> Iterator[str]:
        for row in rows:
            count_phrases(row, row["triples"], writing)
            for mark in sorted(row["triples"], key=lambda mark: mark.get("order") or 1e9):
                strings = mark.get("entity") or NULL, mark["target"] or NULL
                yield "\t".join(map(flatten, (_TASK, row["id"], _TAG, *strings, mark["polarity"])))

    kept = (row for row, _ in triples_only(rows, writing, implicit=True))
    writers = {
        "corpus.txt": lambda rows: line_chunks(map(sentence, rows)),
        "answers.txt": lambda rows: line_chunks(answers(rows)),
    }
    return two_files(kept, writers)
