"""Saved web pages, and RSS and Atom feeds."""

import io
import re
import warnings
from hashlib import blake2b
from typing import Any

from baobian.errors import InputError, gettext_noop
from corpus.formats.columns import NO_COLUMN, Records
from corpus.formats.decoding import unescape
from corpus.formats.limits import MAX_ID_LENGTH, MAX_PAGE_BYTES, size_error
from corpus.formats.options import ReadState
from corpus.formats.plain import named_after
from corpus.formats.safe_xml import ENTITIES_REFUSED
from corpus.formats.source import Source

_FEED_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF|atom:feed)[\s>]")
_FIRST_TAG = re.compile(r"<\w")
_LINE_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h\d|/tr|/blockquote)\b", re.IGNORECASE)
# feedparser has removed scripts and repaired the tags. An HTML5 parser is slow on deep nesting.
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[A-Za-z/!?][^<>]*>", re.DOTALL)


def read_page(source: Source, state: ReadState, own: dict[str, str] | None = None) -> Records:
    """The article, and each review or comment. `own` has the page's id and folder in a zip."""
    warnings.filterwarnings("ignore", "SOCKS support")  # trafilatura downloads nothing here.
    from corpus.formats.pages.documents import read_page_documents  # lxml and trafilatura are slow.

    if len(source.data) > MAX_PAGE_BYTES:
        raise size_error(None, MAX_PAGE_BYTES)
    html = state.read_page(source) if source.data else ""
    state.pages.count += 1
    yield from read_page_documents(html, named_after(source.name) | (own or {}), state)


def check_selector(selector: str) -> None:
    if selector and selector != NO_COLUMN:
        from corpus.formats.pages.selecting import compile_selector

        compile_selector(selector)


def check_selector_matched(state: ReadState) -> None:
    selector = state.options.selector
    if selector not in ("", NO_COLUMN) and not state.pages.has_reviews:
        message = gettext_noop(
            "The selector “%(selector)s” matches no text in a web page. "
            "Change it, or leave it empty."
        )
        raise InputError(message, selector=selector)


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
