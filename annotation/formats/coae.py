"""COAE-style sentence files and answer keys, and TREC's qrels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotation.formats.files import filled_lines, flatten, line_chunks, on_one_line, shaped, string
from annotation.formats.interface import Entry, ReadOptions, Writing
from annotation.formats.marks import count_lost, triples_of, with_labels
from annotation.kinds import RETRIEVAL, WORD, Row
from corpus.formats import Source

KEY_LINE = re.compile(r"(?:[1-4]|2\.2)(?:\t[^\t]*){3,}\t\s*[+-]?[012]\s*")
CODES = {"positive": "1", "negative": "-1", "mixed": "0", "none": "2"}
# Never COAE's codes: trec_eval takes -1 as unjudged, and would rank "no opinion" highest.
GRADES = {"irrelevant": 0, "none": 1, "negative": 2, "mixed": 3, "positive": 4}
_LABELS = {code: label for label, code in CODES.items()}
_GOLD_TAG, _NULL = "ANSWER", "NULL"
_NUMBERED = re.compile(r"(.+)-([0-9]+)", re.DOTALL)


def write_sentences(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return line_chunks(f"{flatten(row['id'])}\t{on_one_line(row, writing)}" for row in rows)


def write_qrels(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def lines() -> Iterator[str]:
        for row in rows:
            line = f"{row['topic']} 0 {row['id']} {GRADES[row['label']]}"
            if len(line.split()) == 4:
                yield line
            else:
                writing.tally.add("spaced_ids", row["id"])

    return line_chunks(lines())


def write_key(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    ranks: Counter[tuple[str, str]] = Counter()

    def lines() -> Iterator[str]:
        for row in rows:
            count_lost(row, writing, "note")
            if row["label"] not in (*CODES, "usable"):
                writing.tally.add("labels", row["id"])
                continue
            for cells in _key_lines(row, writing, ranks):
                yield "\t".join(map(flatten, cells))

    return line_chunks(lines())


def _key_lines(row: Row, writing: Writing, ranks: Counter) -> Iterator[Sequence[Any]]:
    tag = row.get("annotator", _GOLD_TAG)
    if writing.kind is RETRIEVAL:
        ranks[tag, row["topic"]] += 1
        yield 4, tag, row["topic"], row["id"], ranks[tag, row["topic"]], 1, CODES[row["label"]]
        return
    found = writing.numbered and _NUMBERED.fullmatch(row["id"])
    document, number = found.groups() if found else (row["id"], 1)
    if writing.kind is WORD:
        for word in row["words"]:
            yield 1, tag, document, word["word"], on_one_line(row, writing), word["polarity"]
        return
    yield 2, tag, document, number, CODES[row["label"]]
    for each in triples_of(row):
        yield 3, tag, document, number, each["target"] or _NULL, each["phrase"], each["polarity"]


def read_key(source: Source, reading: ReadOptions) -> Iterator[Entry]:
    """A sentence's lines need not be together. Marks are strings, found in the text later."""
    entries: dict[tuple[str, ...], Entry] = {}
    for line, content in filled_lines(source):
        with shaped(source, line):
            task, tag, *cells, code = (cell.strip() for cell in string(content).strip().split("\t"))
            about, mark = _read_cells(task, tag, cells)
            identity = tuple(map(str, about.values()))
            if identity not in entries:
                key, text = about.pop("id"), about.pop("text", "")
                entries[identity] = Entry(source.name, line, key, text, about | {"strings": True})
            entry = entries[identity]
            if mark is None:
                if "label" in entry.row:  # Said twice, and perhaps differently.
                    entry = entry._replace(line=line, row=dict(entry.row))
                    entries[*identity, str(line)] = entry
                with_labels(entry, [code], reading, _LABELS.get(code))
            else:
                entry.row.setdefault("triples", []).append(mark | reading.names.coded(code))
    return iter(entries.values())


def _read_cells(task: str, tag: str, cells: list[str]) -> tuple[Row, Row | None]:
    """Whom and which sentence a line is about, and the mark that it gives, if any."""
    by = {"annotator": "" if tag == _GOLD_TAG else tag}
    match task, cells:
        case "1", [_, word, context]:
            return by | {"id": "", "text": context}, {"phrase": word}
        case "2", [document, number] if number.isdecimal():
            return by | _sentence(document, number), None
        case "2", [_, sentence]:  # COAE2015.
            return by | {"id": sentence}, None
        case "2.2", [_, entity, attribute]:  # COAE2013's comparisons, with the run tag third.
            target = entity if attribute == _NULL else attribute
            return {"id": tag}, {"target": target}
        case "3", [document, number, target, phrase]:
            mark = {"target": None if target == _NULL else target, "phrase": phrase}
            return by | _sentence(document, number), mark
        case "4", [topic, document, _, _]:
            return by | {"topic": topic, "id": document}, None
    raise ValueError(" ".join([task, tag, *cells]))


def _sentence(document: str, number: str) -> Row:
    """An unsplit document keeps its own id."""
    return {"id": f"{document}-{number}", "other_id": document if number == "1" else ""}
