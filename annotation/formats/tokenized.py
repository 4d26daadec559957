"""ASTE-V2 and SemEval-2022 task 10, whose tools split text at spaces."""

import ast
import re
from collections.abc import Iterable, Iterator

from annotation.formats.files import (
    array_chunks,
    filled_lines,
    json_objects,
    line_chunks,
    on_one_line,
    shaped,
    string,
)
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import POLARITIES, POLARITY_NAMES
from annotation.formats.marks import spans_of, triples_only
from annotation.formats.offsets import SPACE_TOKEN, Alignment, SpanError, check_offsets, tokens_of
from annotation.formats.published import lose_nested, others
from annotation.kinds import Row
from annotation.kinds.answers import Span
from baobian.errors import gettext_noop
from corpus.formats import Source

ASTE_LINE = re.compile(r"(.*)####\s*(\[[^#]*\])\s*")
_MAX_LIST_LENGTH = 200_000
_NEEDLESS_SPACE = re.compile(r"(?<=[^\0-\u2e7f]) +| +(?=[^\0-\u2e7f])")
_Pieces = list[Span]
_SEMEVAL = {"Source": "holder", "Target": "target", "Polar_expression": "phrase"}
# Its spans by name, the name of its polarity, and its other values.
_Opinion = tuple[dict[str, _Pieces], str, Row]
_USUAL_INTENSITY = "Standard"


def write_aste(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def line(row: Row, triples: list[Row]) -> str:
        listed = [
            (
                list(range(*triple["target_span"])),
                list(range(*triple["phrase_span"])),
                POLARITY_NAMES[triple["polarity"]][:3].upper(),
            )
            for triple in triples
        ]
        return f"{tokens_of(on_one_line(row, writing))}####{listed}"

    return line_chunks(line(*each) for each in triples_only(rows, writing, implicit=False))


def read_aste(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    for line, content in filled_lines(source):
        with shaped(source, line):
            spaced, listed = _aste_parts(content)
            tokens = dict(enumerate(token.span() for token in re.finditer(r"\S+", spaced)))
            entry = LabelRecord(source.name, line, "", spaced, {})
            opinions: list[_Opinion] = []
            with spans_of(entry, options):
                opinions = [
                    ({"target": _runs(tokens, target), "phrase": _runs(tokens, phrase)}, name, {})
                    for target, phrase, name in listed
                ]
            entry = _entry(entry, opinions, options)
        yield entry


def _aste_parts(content: str) -> tuple[str, list]:
    if not (found := ASTE_LINE.fullmatch(content)) or len(found[2]) > _MAX_LIST_LENGTH:
        raise ValueError("TEXT####[…]")
    try:
        return found[1], ast.literal_eval(found[2])
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(found[2]) from None


def _runs(tokens: dict[int, Span], indices: list[int]) -> _Pieces:
    """Some sets write -1 for an implicit target, and list only a span's first and last token."""
    if not tokens.keys() >= set(indices) - {-1}:
        message = gettext_noop("The span %(span)s is not within the text's %(length)s tokens.")
        raise SpanError(message, span=indices, length=len(tokens))
    spans = [tokens[index] for index in indices if index != -1]
    if len(spans) > 2 and max(indices) - min(indices) >= len(spans):
        return spans
    return [(min(spans)[0], max(spans)[1])] if spans else []


def write_semeval(rows: Iterable[Row], writing: Writing, *, spaced: bool = True) -> Iterator[bytes]:
    def record(row: Row, triples: list[Row]) -> Row:
        text = tokens_of(on_one_line(row, writing)) if spaced else row["text"]

        def pair(span: Span | None) -> list[list[str]]:
            if not span:
                return [[], []]
            start, end = (2 * span[0], 2 * span[1] - 1) if spaced else span
            return [[text[start:end]], [f"{start}:{end}"]]

        opinions = [
            {
                **{name: pair(triple.get(f"{key}_span")) for name, key in _SEMEVAL.items()},
                "Polarity": POLARITY_NAMES[triple["polarity"]].title(),
                "Intensity": triple.get("intensity", _USUAL_INTENSITY),
            }
            for triple in triples
        ]
        return {"sent_id": row["id"], "text": text, "opinions": opinions}

    return array_chunks(record(*each) for each in triples_only(rows, writing, implicit=True))


def read_semeval(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    """An intensity that is always Standard says nothing, and is what an export writes."""
    entries = []
    for line, record in json_objects(source):
        with shaped(source, line):
            key, text = string(record.get("sent_id")), string(record["text"])
            columns = others(record, "sent_id", "text", "opinions")
            entry = LabelRecord(source.name, line, key, text, {}, columns)
            opinions = []
            with spans_of(entry, options):
                opinions = [_opinion(text, each) for each in record["opinions"] if text.strip()]
            lose_nested(entry, columns, options)
            entries.append(_entry(entry, opinions, options, keeps_spaces=True))
    marks = [mark for entry in entries for mark in entry.row["triples"]]
    is_constant = all(mark["intensity"] in (None, _USUAL_INTENSITY) for mark in marks)
    if is_constant and "intensity" not in options.kind.mark_keys:
        for mark in marks:
            del mark["intensity"]
    return iter(entries)


def _opinion(text: str, given: Row) -> _Opinion:
    spans = {key: _pieces(text, *given[name]) for name, key in _SEMEVAL.items() if name in given}
    values = others(given, "Polarity", "Intensity", *_SEMEVAL)
    return spans, given["Polarity"], values | {"intensity": given.get("Intensity")}


def _pieces(text: str, strings: list[str], offsets: list[str]) -> _Pieces:
    spans = [[int(number) for number in each.split(":")] for each in offsets]
    pairs = zip(spans, strings, strict=True)
    return [check_offsets(text, start, end, piece) for (start, end), piece in pairs]


def _entry(
    entry: LabelRecord,
    opinions: list[_Opinion],
    options: ReadOptions,
    *,
    keeps_spaces: bool = False,
) -> LabelRecord:
    """Take out the spaces that only separate tokens."""
    text = entry.text
    if len(text) % 2 and not text[1::2].strip():
        text = text[::2].replace(SPACE_TOKEN, " ")
    elif not keeps_spaces:
        text = _NEEDLESS_SPACE.sub("", text)
    alignment = Alignment(entry.text, text)

    def joined(pieces: _Pieces) -> list[int] | None:
        options.report.add("split_spans", entry.place, len(pieces) > 1)
        return list(alignment.move(min(pieces)[0], max(pieces)[1])) if pieces else None

    triples = [
        {f"{key}_span": joined(pieces) for key, pieces in spans.items() if pieces}
        | {"polarity": polarity, **values}
        for spans, name, values in opinions
        if (polarity := POLARITIES.get(options.names.polarity(name) or "")) is not None
    ]
    return entry._replace(text=text, row=entry.row | {"triples": triples})
