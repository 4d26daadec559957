"""What NLPCC's Weibo XML files share: posts of numbered sentences, labelled in attributes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, groupby
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from annotation.formats.files import line_chunks, shaped
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import count_lost
from annotation.formats.published import others
from annotation.kinds import Row
from baobian.errors import located
from corpus.formats import Source, line_of
from corpus.formats.safe_xml import iterate_xml

_NUMBERED = re.compile(r"(.+)-([0-9]+)", re.DOTALL)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# Given a sentence's record, the attributes of it and its post, the post's text and its start
# there. It takes out the attributes that it understands, and the rest become columns.
Labeller = Callable[[LabelRecord, dict[str, str], str, int], Row]
# Given a row, the post's text and the row's start there, it gives the sentence's attributes.
Describer = Callable[[Row, str, int], Mapping[str, object]]


def posts_in(source: Source) -> Iterator[Element]:
    with located(file=source.name):
        yield from iterate_xml(source.open())


def read_posts(source: Source, label: Labeller, options: ReadOptions) -> Iterator[LabelRecord]:
    for number, post in enumerate(posts_in(source), 1):
        with shaped(source, line_of(post)):
            if post.tag != "weibo":
                raise ValueError(f"<{post.tag}>")
        sentences = [(each, "".join(each.itertext())) for each in post.findall("sentence")]
        whole, start = "".join(text for _, text in sentences), 0
        shared: Row = {"post": post.get("id", "").strip() or str(number)}
        outside = "".join(filter(None, (post.text, *(child.tail for child in post))))
        if outside.strip() or not sentences:
            options.report.add("unread", f"{source.name}:{line_of(post)}", what="weibo")
        for child in post:
            if child.tag != "sentence":
                shared.setdefault(f"post_{child.tag}", []).append("".join(child.itertext()))
        for count, (element, text) in enumerate(sentences, 1):
            own = element.get("id", "").strip() or str(count)
            entry = LabelRecord(source.name, line_of(element), f"{shared['post']}-{own}", text, {})
            attributes = others(post.attrib | element.attrib, "id")
            with shaped(source, entry.line):
                columns = label(entry, attributes, whole, start)
            start += len(text)
            for child in element:
                entry.lose("unread", child.tag)
            yield entry._replace(columns=shared | {"sentence": own} | columns | attributes)


def write_posts(
    root: str,
    rows: Iterable[Row],
    writing: Writing,
    describe: Describer,
    describe_post: Callable[[Row], Mapping[str, object]] = lambda row: {},
) -> Iterator[bytes]:
    def place(row: Row) -> tuple[object, object]:
        if row.get("post") is not None:
            return row["post"], row.get("sentence")
        found = writing.numbered and _NUMBERED.fullmatch(row["id"])
        return (found[1], found[2]) if found else (row["id"], None)

    def lines() -> Iterator[str]:
        for key, same in groupby(rows, lambda row: place(row)[0]):
            post = list(same)
            whole, start = "".join(row["text"] for row in post), 0
            yield _tag("weibo", {"id": key, **describe_post(post[0])})
            for count, row in enumerate(post, 1):
                count_lost(row, writing, "note")
                writing.tally.add("controls", row["id"], bool(_NOT_XML.search(row["text"])))
                attributes = {"id": place(row)[1] or count, **describe(row, whole, start)}
                yield f"{_tag('sentence', attributes)}{_escaped(row['text'])}</sentence>"
                start += len(row["text"])
            yield "</weibo>"

    opening = ['<?xml version="1.0" encoding="UTF-8"?>', f"<{root}>"]
    return line_chunks(chain(opening, lines(), [f"</{root}>"]))


def _tag(name: str, attributes: Mapping[str, object]) -> str:
    pairs = "".join(f' {key}="{_escaped(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>"


def _escaped(value: object) -> str:
    return escape(_NOT_XML.sub(" ", str(value)), _ESCAPES)
