"""Writes doccano's JSON Lines, and the names that PaddleNLP's UIE gives things in them."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

from annotation.formats.controls import as_names, controls_of
from annotation.formats.doccano import MARKS_LABEL, SENTENCE_LABEL
from annotation.formats.files import line_chunks
from annotation.formats.graphs import Graph, NamedSpan, Relation, graph_of
from annotation.formats.interface import CODE_POINTS, UTF16, Writing
from annotation.formats.marks import count_lost, triples_of, triples_only
from annotation.formats.offsets import to_utf16
from annotation.kinds import SENTENCE, Kind, Row
from annotation.kinds.answers import NEUTRAL, VOID, label_from_polarities
from baobian.errors import gettext_noop
from baobian.writing import jsonl_chunks

_UIE_POLARITIES = {1: "正向", -1: "负向", NEUTRAL: "中性"}
_UIE_LABELS = {"positive": "正向", "negative": "负向"}


def has_relations(kind: Kind) -> bool:
    return kind.has_targets or bool(kind.mark_fields)


def advice(kind: Kind) -> str:
    if not kind.marks_field:
        return gettext_noop("Import it into a Text Classification project, as JSONL.")
    if has_relations(kind):
        return gettext_noop(
            "Import it as JSONL(Relation) into a Sequence Labeling project that has relations and "
            "allows overlapping spans. A sentence's label and fields cannot be edited there."
        )
    return gettext_noop(
        "Import it as JSONL into a Sequence Labeling project that allows overlapping spans. "
        "A sentence's label and fields cannot be edited there."
    )


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    """doccano reads rows into a data frame, and fails on the gap that a missing key leaves."""
    rest, kind = iter(rows), writing.kind
    if not (first := next(rest, None)):
        return
    keys = ["domain", *(key for key in ("topic", "candidate") if key in first), *writing.context]
    keys += ["reason"] if kind and VOID in kind.labels else []
    keys += ["annotator", "seat", "note"] if kind and "annotator" in first else []
    records = (
        {"id": row["id"], "text": row["text"], **_answer(row, writing)}
        | {key: "" if row.get(key) is None else row[key] for key in keys}
        for row in chain([first], rest)
    )
    if (scheme := kind or writing.scheme) and has_relations(scheme):
        # JSONL(Relation) offers no choice of encoding, and guesses wrongly where there are emoji.
        yield from line_chunks(map(json.dumps, records))
    else:
        yield from jsonl_chunks(records)


def _answer(row: Row, writing: Writing) -> Row:
    if not (kind := writing.kind):
        is_joined = writing.scheme and has_relations(writing.scheme)
        return {"label": []} | ({"entities": [], "relations": []} if is_joined else {})
    labels = [row["label"]] if row.get("label") else []
    labels += (name for control in controls_of(kind.fields, row) for name in as_names(control))
    if not kind.marks_field:
        return {"label": labels}
    spans = _spans(row["text"], graph_of(row, kind, has_attributes=False), writing.offsets or UTF16)
    implied = {MARKS_LABEL: label_from_polarities(mark["polarity"] for mark in triples_of(row))}
    if has_relations(kind):
        return {"label": labels, **spans, **implied}
    listed = [[e["start_offset"], e["end_offset"], e["label"]] for e in spans["entities"]]
    return {"label": listed, SENTENCE_LABEL: labels, **implied}


def write_uie(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    records = _uie_labels if writing.kind and writing.kind.name == SENTENCE.name else _uie_triples
    return jsonl_chunks(records(rows, writing))


def _uie_labels(rows: Iterable[Row], writing: Writing) -> Iterator[Row]:
    for row in rows:
        count_lost(row, writing, "note")
        if label := _UIE_LABELS.get(row.get("label", "")):
            yield {"id": row["id"], "text": row["text"], "label": [label]}
        else:
            writing.tally.add("labels", row["id"])


def _uie_triples(rows: Iterable[Row], writing: Writing) -> Iterator[Row]:
    for row, triples in triples_only(rows, writing, implicit=False):
        graph = Graph()
        for triple in triples:
            (start, end), (first, last) = triple["target_span"], triple["phrase_span"]
            target = NamedSpan(start, end, f"评价维度##{_UIE_POLARITIES[triple['polarity']]}")
            source = graph.shared(target)
            destination = graph.shared(NamedSpan(first, last, "观点词"))
            graph.relations.append(Relation(source, destination, "观点词"))
        # UIE's own scripts are Python, and count code points.
        spans = _spans(row["text"], graph, writing.offsets or CODE_POINTS)
        yield {"id": row["id"], "text": row["text"], **spans}


def _spans(text: str, graph: Graph, offsets: str) -> Row:
    shifted = offsets == UTF16 and to_utf16(text, len(text)) != len(text)
    return {
        "entities": [
            {
                "id": key,
                "label": name,
                "start_offset": to_utf16(text, start) if shifted else start,
                "end_offset": to_utf16(text, end) if shifted else end,
            }
            for key, (start, end, name, _) in enumerate(graph.nodes, 1)
        ],
        "relations": [
            {"id": key, "from_id": source, "to_id": destination, "type": name}
            for key, (source, destination, name) in enumerate(graph.relations, 1)
        ],
    }
