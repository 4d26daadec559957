"""NLPCC 2012's opinion targets. Offsets count over the whole post, and include the end.

Two columns keep what an answer has no place for: `source_label` tells NEU from OTHER, and
`target_offsets` has the targets' order and which mention in another sentence was meant.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import IGNORE
from annotation.formats.marks import with_labels
from annotation.formats.published import count_phrases
from annotation.formats.sample import Sample
from annotation.formats.weibo import posts_in, read_posts, write_posts
from annotation.kinds import Kind, Row
from annotation.kinds.answers import label_from_polarities
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source
from corpus.formats.weibo_xml import targets_in

_LABELS = {"POS": "positive", "NEG": "negative"}
_CODES = {label: code for code, label in _LABELS.items()}
_POLARITIES = {1: "POS", -1: "NEG", 0: "OTHER"}
_NEITHER = ("NEU", "OTHER")
_PARTS = ("word", "begin", "end", "polarity")
_OFFSETS = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def recognizes(sample: Sample) -> bool:
    posts = islice(posts_in(sample.source), 1) if sample.suffix == ".xml" else ()
    return any(post.tag == "weibo" for post in posts)


def suits(kind: Kind) -> bool:
    return not (kind.needs_phrase or kind.further_spans)


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    return read_posts(source, partial(_label, options=options), options)


def _label(
    entry: LabelRecord, attributes: dict[str, str], post: str, start: int, *, options: ReadOptions
) -> Row:
    marks = list(targets_in(attributes, post, start, start + len(entry.text)))
    offsets = []
    for number, mark in enumerate(marks, 1):
        _, begin, end, code = (attributes.pop(f"target_{part}_{number}", "") for part in _PARTS)
        offsets.append(f"{begin.strip()}-{end.strip()}")
        if code not in _NEITHER:
            mark |= options.names.coded(code)
    for name in attributes:
        if name.startswith("targe"):
            entry.lose("unread", name)
    is_opinion, code = attributes.pop("opinionated", ""), attributes.pop("polarity", "").strip()
    if is_opinion.upper() == "N" and not (marks or code):
        with_labels(entry, ["none"], options)
    elif code in _NEITHER:
        # Only where marks need no phrase can an opinion that is neither be told from none.
        usual = "none" if suits(options.kind) else IGNORE
        is_mixed = label_from_polarities(mark["polarity"] for mark in marks) == "mixed"
        with_labels(entry, ["mixed"] if is_mixed else [code], options, None if is_mixed else usual)
        marks = marks if "label" in entry.row else []
    elif code:
        with_labels(entry, [code], options, _LABELS.get(code))
    elif is_opinion and not marks:
        raise InputError(gettext_noop("“%(field)s” needs a value."), field="polarity")
    if marks:
        entry.row["triples"] = marks
    columns = {"target_offsets": " ".join(offsets), "source_label": code * (code in _NEITHER)}
    return {name: value for name, value in columns.items() if value}


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def kept() -> Iterator[Row]:
        for row in rows:
            if row.get("label") == "void":
                writing.tally.add("labels", row["id"])
            else:
                yield row

    return write_posts("Result", kept(), writing, partial(_describe, writing=writing))


def _describe(row: Row, post: str, start: int, *, writing: Writing) -> Row:
    marks = row.get("triples") or []
    count_phrases(row, marks, writing)
    label = row.get("label") or label_from_polarities(mark["polarity"] for mark in marks)
    stated = row.get("source_label") if row.get("source_label") in _NEITHER else None
    if label == "none" and not (marks or stated):
        return {"opinionated": "N"}
    attributes: Row = {"opinionated": "Y", "polarity": _CODES.get(label) or stated or "OTHER"}
    named = [mark for mark in marks if mark["target"]]
    writing.tally.add("implicit", row["id"], len(marks) - len(named))
    for number, (word, begin, polarity) in enumerate(_placed(row, named, post, start), 1):
        end = begin + len(word) - 1 if begin >= 0 else begin
        values = zip(_PARTS, (word, begin, end, _POLARITIES[polarity]), strict=True)
        attributes |= {f"target_{part}_{number}": value for part, value in values}
    return attributes


def _placed(row: Row, marks: list[Row], post: str, start: int) -> Iterator[tuple[str, int, int]]:
    """As published, where that still fits the answer. A word that is not in the post is at -1."""
    rest = list(marks)
    for found in _OFFSETS.finditer(str(row.get("target_offsets") or "")):
        begin, word = int(found[1]), post[int(found[1]) : int(found[2]) + 1]
        at = begin + len(word) - len(word.lstrip()) - start
        span = [at, at + len(word.strip())]
        is_here = at >= 0 and span[1] <= len(row["text"])
        for mark in rest:
            if (mark["target"], mark["target_span"]) == (word.strip(), span if is_here else None):
                rest.remove(mark)
                yield word, begin, mark["polarity"]
                break
    for mark in rest:
        word, span = mark["target"], mark["target_span"]
        begin = start + span[0] if span else post.rfind(word, 0, start)
        if begin < 0:
            begin = post.find(word, start + len(row["text"]))
        yield word, begin, mark["polarity"]
