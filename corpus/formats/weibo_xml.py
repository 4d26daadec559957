"""The XML of the NLPCC 2012 and 2014 Weibo evaluations, and of COAE2016.

`read_rows` gives a row for each published sentence. Its id is `POST-SENTENCE`, from the file's own
ids, and its fields are:

- `document`: the post's id.
- `label`: positive, negative, mixed or none, or for NLPCC 2014 an emotion. It is absent where the
  sentence is unlabelled, or where no kind can hold the publisher's label.
- `source_label`: the label as published, such as OTHER, 感慨 or uncertain.
- `targets` (NLPCC 2012): `{target, target_span, polarity}`. The span is checked, and is null where
  the target stands in another sentence. With no phrases, these are not triples.
- `expressions`, `second_label` (NLPCC 2014) and `aspect`, `keywords` (COAE2016), as published.
  They have no offsets or polarity, so they are not marks.
"""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple, TextIO
from xml.etree.ElementTree import Element

from baobian.errors import InputError, gettext_noop
from corpus.formats.columns import Records
from corpus.formats.options import ReadState
from corpus.formats.safe_xml import iterate_xml, line_of

# A record's key for its sentences. It holds a NUL, so no column that can be stored has this name.
SENTENCES = "\0sentences"

_POLARITIES = {"POS": 1, "NEG": -1}
# In COAE2016, unlike COAE2011, 0 marks a neutral sentence.
_LABELS = {"POS": "positive", "NEG": "negative", "1": "positive", "-1": "negative", "0": "none"}


class GivenSentence(NamedTuple):
    line: int
    id: str
    start: int
    end: int
    fields: dict[str, Any]


_Sentences = Iterator[tuple[Element, dict[str, Any]]]


def read_published(stream: TextIO, state: ReadState) -> Records:
    for element in iterate_xml(stream):
        if element.tag == "weibo":
            record = {**element.attrib, "medium": "weibo"}
            sentences = _weibo_sentences(element)
        elif (
            element.tag == "DOC"
            and element.find("TEXT") is not None
            and not element.findtext("TEXT", "").strip()
        ):
            record = {"id": element.findtext("ID", "")}
            if published_label := element.findtext("REFERENCE/TASK[@ID='1']", "").strip():
                record["source_label"] = published_label
            sentences = _coae_sentences(element)
        else:
            raise InputError(
                gettext_noop(
                    "<%(tag)s> is not a document of NLPCC 2012, NLPCC 2014 or COAE2016. "
                    "Save other XML as CSV or JSONL."
                ),
                tag=element.tag,
                line=line_of(element),
            )
        state.leave_out_keys(_beside_text(element), line_of(element))
        yield line_of(element), {**record, **_join(sentences)}


def _beside_text(document: Element) -> Iterator[str]:
    """What is not stored with a document: labels, and elements such as <hashtag>."""
    for part in document:
        if part.tag == "sentence":
            yield from (name for name in part.attrib if name != "id")
        elif part.tag not in ("ID", "TEXT"):
            yield f"<{part.tag}>"


def _join(sentences: _Sentences) -> dict[str, Any]:
    """A document has a sentence on each line, since many end without punctuation."""
    texts: list[str] = []
    given: dict[str, GivenSentence] = {}
    start = 0
    for number, (element, fields) in enumerate(sentences, 1):
        text, key = _text(element), _id(element) or str(number)
        if not text.strip():
            continue
        if key in given or len(key) > 19:
            message = gettext_noop('The sentence id "%(id)s" is repeated or too long. Correct it.')
            raise InputError(message, id=key, line=line_of(element))
        given[key] = GivenSentence(line_of(element), key, start, start + len(text), fields)
        texts.append(text)
        start += len(text) + 1
    return {"text": "\n".join(texts), SENTENCES: tuple(given.values())}


def _weibo_sentences(post: Element) -> _Sentences:
    elements = post.findall("sentence")
    whole = "".join(map(_text, elements))
    start = 0
    for element in elements:
        end = start + len(_text(element))
        if "N" in (element.get("opinionated"), element.get("emotion_tag")):
            yield element, {"label": "none"}
        elif "emotion-1-type" in element.attrib:
            yield element, _emotion(element)
        elif published_label := element.get("polarity"):
            targets = list(targets_in(element.attrib, whole, start, end))
            is_mixed = {target["polarity"] for target in targets} >= {1, -1}
            label = _LABELS.get(published_label, "mixed" if is_mixed else None)
            yield element, {**_label_fields(label, published_label), "targets": targets}
        else:
            yield element, {}
        start = end


def _emotion(element: Element) -> dict[str, Any]:
    values = (value for name, value in element.items() if name.startswith("keyexpression"))
    return {
        "label": element.get("emotion-1-type"),
        "second_label": element.get("emotion-2-type", "none"),
        "expressions": [value for value in values if value not in ("", "null")],
    }


def targets_in(
    sentence: Mapping[str, str], post: str, start: int, end: int
) -> Iterator[dict[str, Any]]:
    """Published offsets count over the whole post. If they are wrong, use the nearest match."""
    for number in count(1):
        if not (word := sentence.get(f"target_word_{number}")):
            return
        stated = sentence.get(f"target_begin_{number}", "").strip()
        near = int(stated[:9]) if stated.isdecimal() else start
        matches = {post.find(word, near), post.rfind(word, 0, near + len(word))} - {-1}
        at = min(matches, key=lambda match: abs(match - near), default=-1)
        is_here = start <= at <= end - len(word)
        yield {
            "target": word,
            "target_span": [at - start, at - start + len(word)] if is_here else None,
            "polarity": _POLARITIES.get(sentence.get(f"target_polarity_{number}", ""), 0),
        }


def _coae_sentences(document: Element) -> _Sentences:
    aspects = {_id(e): _text(e) for e in document.iterfind("REFERENCE/TASK[@ID='2']/SENTENCE")}
    answers = {_id(e): e for e in document.iterfind("REFERENCE/TASK[@ID='3']/SENTENCE")}
    for element in document.iterfind("TEXT/SENTENCE"):
        fields: dict[str, Any] = {}
        if (answer := answers.get(_id(element))) is not None:
            published_label = answer.findtext("SENTIMENT", "").strip()
            fields = _label_fields(_LABELS.get(published_label), published_label)
            fields["keywords"] = answer.findtext("WORD", "").replace(",", " ").split()
            fields["aspect"] = aspects.get(_id(element), "").strip()
        yield element, fields


def _label_fields(label: str | None, published: str) -> dict[str, Any]:
    return {"label": label, "source_label": published} if label else {"source_label": published}


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _id(element: Element) -> str:
    return (element.get("id") or element.get("ID") or "").strip()
