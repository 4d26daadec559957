"""COAE-style sentence files, answer keys and run lines, and TREC's qrels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotation.formats.files import filled_lines, flatten, line_chunks, on_one_line, shaped
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import IGNORE
from annotation.formats.marks import count_lost, triples_of, with_labels
from annotation.kinds import RETRIEVAL, WORD, Row
from corpus.formats import Source, read_rows

KEY_LINE = re.compile(r"(?:[1-4]|2\.2)(?:\t[^\t]*){3,}\t\s*[+-]?[012]\s*")
CODES = {"positive": "1", "negative": "-1", "mixed": "0", "none": "2"}
# Never COAE's codes: trec_eval takes -1 as unjudged, and would rank "no opinion" highest.
GRADES = {"irrelevant": 0, "none": 1, "negative": 2, "mixed": 3, "positive": 4}
_LABELS = {code: label for label, code in CODES.items()}
_GOLD_TAG, NULL = "ANSWER", "NULL"
_NUMBERED = re.compile(r"(.+)-([0-9]+)", re.DOTALL)


def write_sentences(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return line_chunks(f"{flatten(row['id'])}\t{on_one_line(row, writing)}" for row in rows)


def write_qrels(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def lines() -> Iterator[str]:
        for row in rows:
            line = f"{row['topic']} 0 {row['id']} {GRADES.get(row.get('label', ''))}"
            if row.get("label") not in GRADES:
                writing.tally.add("labels", row["id"])
            elif len(line.split()) == 4:
                yield line
            else:
                writing.tally.add("spaced_ids", row["id"])

    return line_chunks(lines())


def write_key(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    ranks: Counter[tuple[str, str]] = Counter()

    def lines() -> Iterator[str]:
        for row in rows:
            count_lost(row, writing, "note")
            if row.get("label") not in (*CODES, "usable") and not triples_of(row):
                writing.tally.add("labels", row["id"])
                continue
            for cells in _key_lines(row, writing, ranks):
                yield "\t".join(map(flatten, cells))

    return line_chunks(lines())


def _key_lines(row: Row, writing: Writing, ranks: Counter) -> Iterator[Sequence[Any]]:
    tag = row.get("annotator", _GOLD_TAG)
    if writing.kind and writing.kind.name == RETRIEVAL.name:
        ranks[tag, row["topic"]] += 1
        yield 4, tag, row["topic"], row["id"], ranks[tag, row["topic"]], 1, CODES[row["label"]]
        return
    found = writing.numbered and _NUMBERED.fullmatch(row["id"])
    document, number = found.groups() if found else (row["id"], 1)
    if writing.kind and writing.kind.name == WORD.name:
        for word in row["words"]:
            yield 1, tag, document, word["word"], on_one_line(row, writing), word["polarity"]
        return
    if row.get("label"):
        yield 2, tag, document, number, CODES[row["label"]]
    for each in triples_of(row):
        yield 3, tag, document, number, each["target"] or NULL, each["phrase"], each["polarity"]


def parse_line(cells: list[str]) -> Row | None:
    """The fields of a line of an answer key or a run, or None if they fit no task's layout."""
    match cells:
        case "1", tag, document, word, context, code:
            row = {"word": word, "context": context, "polarity": code}
        case "2", tag, document, number, code:
            row = {"number": number, "label": code}
        case "3", tag, document, number, target, phrase, code:
            row = {"number": number, "target": target, "phrase": phrase, "polarity": code}
        case "4", tag, topic, document, _, score, code:
            row = {"topic": topic, "confidence": score, "label": code}
        case "2.2", document, _, entity, attribute, code:  # COAE2013's comparisons.
            tag = _GOLD_TAG
            row = {"target": entity if attribute == NULL else attribute, "polarity": code}
        case _:
            return None
    row["id"], row["tag"] = document, tag
    return row


def label_of(code: str) -> str | None:
    return _LABELS.get(code.removeprefix("+").removesuffix(".0"))


def read_key(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    """A sentence's lines need not be together. Marks are strings, found in the text later."""
    entries: dict[tuple[str, ...], LabelRecord] = {}
    for line, content in filled_lines(source):
        with shaped(source, line):
            cells = [cell.strip() for cell in content.strip().split("\t")]
            if not (fields := parse_line(cells)):
                raise ValueError(" ".join(cells))
            item, mark = _item_and_mark(fields)
            identity = tuple(item.values())
            if identity not in entries:
                key, text = item.pop("id"), item.pop("text", "")
                entries[identity] = LabelRecord(
                    source.name, line, key, text, item | {"strings": True}
                )
            entry, code = entries[identity], cells[-1]
            if mark is None:
                if "label" in entry.row:  # A second label may differ, so it is kept apart.
                    entry = entry._replace(line=line, row=dict(entry.row))
                    entries[*identity, str(line)] = entry
                with_labels(entry, [code], options, label_of(code))
            else:
                entry.row.setdefault("triples", []).append(mark | options.names.coded(code))
    return iter(entries.values())


def read_xml(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    """COAE2016's aspects and keywords have no offsets or polarity, so they become columns."""
    for line, key, text, _, fields in read_rows(source):
        columns = {name: fields[name] for name in ("aspect", "keywords") if fields.get(name)}
        entry = LabelRecord(source.name, line, key, text, {}, columns)
        if "label" in fields:
            entry = with_labels(entry, [fields["label"]], options)
        elif "source_label" in fields:
            entry = with_labels(entry, [fields["source_label"]], options, usual=IGNORE)
        yield entry


def _item_and_mark(fields: Row) -> tuple[Row, Row | None]:
    """The annotator and item that a line is about, and its mark if it has one."""
    by = {"annotator": "" if fields["tag"] == _GOLD_TAG else fields["tag"]}
    document = fields["id"]
    match fields:
        case {"word": word, "context": context}:
            return by | {"id": "", "text": context}, {"phrase": word}
        case {"topic": topic}:
            return by | {"topic": topic, "id": document}, None
        case {"number": number, "target": target, "phrase": phrase}:
            mark = {"target": None if target == NULL else target, "phrase": phrase}
            return by | _sentence(document, number), mark
        case {"number": number} if number.isdecimal():
            return by | _sentence(document, number), None
        case {"number": sentence}:  # COAE2015 gives the sentence's id in place of its number.
            return by | {"id": sentence}, None
    return {"id": document}, {"target": fields["target"]}


def _sentence(document: str, number: str) -> Row:
    """An unsplit document keeps its own id."""
    return {"id": f"{document}-{number}", "other_id": document if number == "1" else ""}
