"""Saved web pages, and RSS and Atom feeds."""

import io
import re
from hashlib import blake2b
from typing import Any

from baobian.errors import InputError, gettext_noop
from corpus.formats.columns import Records
from corpus.formats.decoding import unescape
from corpus.formats.limits import MAX_ID_LENGTH, MAX_PAGE_BYTES, size_error
from corpus.formats.options import ReadState
from corpus.formats.plain import named_after
from corpus.formats.safe_xml import ENTITIES_REFUSED
from corpus.formats.source import Source

# trafilatura would fill in every cell that these cover, though such cells hold no text.
_SPAN = re.compile(r"""\s(?:col|row)span\s*=(?=[^<>]{0,500}+>)""", re.IGNORECASE)

_FEED_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF|atom:feed)[\s>]")
_FIRST_TAG = re.compile(r"<\w")
_LINE_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h\d|/tr|/blockquote)\b", re.IGNORECASE)
# feedparser has removed scripts and repaired the tags. An HTML5 parser is slow on deep nesting.
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[A-Za-z/!?][^<>]*>", re.DOTALL)


def read_page(source: Source, state: ReadState) -> Records:
    """The main text and readers' comments, without menus and adverts."""
    import trafilatura
    from trafilatura.settings import Extractor

    if len(source.data) > MAX_PAGE_BYTES:
        raise size_error(None, MAX_PAGE_BYTES)
    record = {**named_after(source.name), "text": ""}
    html = state.read_page(source)
    options = Extractor(output_format="python", with_metadata=True)
    # Below this it falls back on the whole page, and its default suits alphabetic text.
    options.min_extracted_size = 20
    options.date_params["extensive_search"] = False
    if page := trafilatura.bare_extraction(_SPAN.sub(" data-span=", html), options=options):
        found = page if isinstance(page, dict) else page.as_dict()
        record["text"] = "\n".join(filter(None, (found["text"], found["comments"])))
        record |= {name: found[name] for name in ("title", "url") if found[name]}
    yield 1, record


def is_feed(start: str) -> bool:
    tag = _FIRST_TAG.search(start)
    return bool(tag and _FEED_ROOT.match(start, tag.start()))


def read_feed(source: Source, state: ReadState) -> Records:
    """An entry's number in the feed stands for its line."""
    import feedparser

    if len(source.data) > MAX_PAGE_BYTES:
        raise size_error(None, MAX_PAGE_BYTES)
    text = state.open(source).read()
    if "<!ENTITY" in text:
        raise InputError(ENTITIES_REFUSED)
    # A stream, because feedparser takes a string for an address or a path to open.
    try:
        feed = feedparser.parse(
            io.BytesIO(text.lstrip().encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            resolve_relative_uris=False,
        )
    except (
        OverflowError,
        ValueError,
        AssertionError,
    ):  # Such as &#xD800;, which is not a character.
        feed = {}
    if not feed.get("version") or not re.search(r"</(?:rss|(?:atom:)?feed|rdf:RDF)\s*>", text):
        raise InputError(gettext_noop("This is not a whole RSS or Atom feed."))
    state.is_feed, state.lines = True, len(feed["entries"]) or 1
    ids = set()
    for number, entry in enumerate(feed["entries"], 1):
        record = {name: entry[name] for name in ("title", "author", "link") if entry.get(name)}
        record |= {"published": entry["published"]} if entry.get("published") else {}
        # A link cannot be the id: the comments on one page may all share it.
        key = entry.get("id", "")
        if len(key) > MAX_ID_LENGTH:
            key = blake2b(key.encode(), digest_size=16).hexdigest()
        yield number, {**record, "id": "" if key in ids else key, "text": _text(entry)}
        ids.add(key)


def _text(entry: Any) -> str:
    parts = (*entry.get("content", ()), entry.get("summary_detail"), entry.get("title_detail"))
    for part in filter(None, parts):
        text: str = part["value"]
        if "html" in part["type"]:
            text = unescape(_TAG.sub("", _LINE_BREAK.sub(r"\n\g<0>", text)))
        if text.strip():
            return "\n".join(filter(None, map(str.strip, text.split("\n"))))
    return ""
