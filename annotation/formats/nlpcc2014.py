"""NLPCC 2013's and 2014's emotions. Key expressions and a post's emotions are kept as columns."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import with_labels
from annotation.formats.published import lose_keys
from annotation.formats.sample import Sample
from annotation.formats.weibo import posts_in, read_posts, write_posts
from annotation.kinds import EMOTION, Row
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_POST = {"emotion-type1": "post_label", "emotion-type2": "post_label2"}
_OF_ANSWER = ("emotion", "polarity", "target")
_EXPRESSION, _NO_EXPRESSION = "keyexpression", "null"


def recognizes(sample: Sample) -> bool:
    posts = islice(posts_in(sample.source), 100) if sample.suffix == ".xml" else ()
    names = (name for post in posts for each in post.iter() for name in each.attrib)
    return any(name.startswith(("emotion", _EXPRESSION)) for name in names)


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    return read_posts(source, partial(_label, options=options), options)


def _label(entry: LabelRecord, attributes: dict[str, str], *_: object, options: ReadOptions) -> Row:
    # 2013's names come first.
    flag = attributes.pop("emotion_tag", "") or attributes.pop("opinionated", "")
    columns: Row = {"post_label": attributes.pop("emotion-type", None)}
    columns |= {key: attributes.pop(name) for name, key in _POST.items() if name in attributes}
    first, second = attributes.pop("emotion-1-type", ""), attributes.pop("emotion-2-type", "none")
    if first or flag.upper() == "N":
        with_labels(entry, [first or "none"], options)
    elif flag:
        raise InputError(gettext_noop("“%(field)s” needs a value."), field="emotion-1-type")
    if second not in ("", "none"):
        entry.row["label2"] = second
    if names := [name for name in attributes if name.startswith(_EXPRESSION)]:
        given = map(attributes.pop, names)
        columns["expressions"] = [each for each in given if each not in ("", _NO_EXPRESSION)]
    lose_keys(
        entry, {k: v for k, v in attributes.items() if k.startswith(_OF_ANSWER) and v != "none"}
    )
    return {name: value for name, value in columns.items() if value is not None}


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def kept() -> Iterator[Row]:
        for row in rows:
            if row.get("label") in EMOTION.labels:
                yield row
            else:
                writing.tally.add("labels", row["id"])

    return write_posts("TestData", kept(), writing, _describe, _describe_post)


def _describe_post(row: Row) -> Row:
    return {name: row[key] for name, key in _POST.items() if row.get(key)}


def _describe(row: Row, *_: object) -> Row:
    attributes = {"opinionated": "N"}
    if row["label"] != "none" or row.get("label2"):
        attributes = {"opinionated": "Y", "emotion-1-type": row["label"]}
        attributes["emotion-2-type"] = row.get("label2") or "none"
    if isinstance(expressions := row.get("expressions"), list):
        for number, each in enumerate(expressions or [_NO_EXPRESSION], 1):
            attributes[f"{_EXPRESSION}{number}"] = each
    return attributes
