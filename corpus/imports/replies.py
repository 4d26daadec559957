"""The format and encoding of a download, from its address, its headers and its first bytes."""

import codecs
import re
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from baobian.errors import InputError, gettext_noop
from corpus.formats import SUFFIXES, TABLE_SUFFIXES, Source
from corpus.formats.decoding import encoding_named
from corpus.formats.source import suffix_of
from corpus.formats.web import is_feed

_JSON = (".json", ".jsonl", ".ndjson")
_XML = (".xml", ".rss", ".atom")
_PAGES = (".html", ".htm")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
# The suffix that each type means, and then the others that servers send with it.
_TYPES = {
    "text/plain": (".txt", *SUFFIXES),
    "text/csv": (".csv", ".tsv"),
    "application/csv": (".csv", ".tsv"),
    "text/tab-separated-values": (".tsv",),
    "text/html": _PAGES,
    "application/xhtml+xml": _PAGES,
    "text/xml": _XML,
    "application/xml": _XML,
    "application/rss+xml": _XML,
    "application/atom+xml": _XML,
    "application/json": _JSON,
    "text/json": _JSON,
    "application/jsonl": (".jsonl",),
    "application/x-ndjson": (".jsonl",),
    "application/zip": (".zip", *_WORKBOOKS),
    "application/x-zip-compressed": (".zip", *_WORKBOOKS),
    "application/vnd.ms-excel": (".xls", *_WORKBOOKS),
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": _WORKBOOKS,
}
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKUP = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<")
_PAGE = re.compile(rb"<!doctype html|<html|<head|<body", re.IGNORECASE)


def as_source(address: str, headers: Message, data: bytes) -> Source:
    name = PurePosixPath(headers.get_filename() or unquote(urlsplit(address).path)).name
    name = "".join(filter(str.isprintable, name))[-150:].removesuffix(".gz") or "index"
    suffix = _suffix(suffix_of(name), headers.get_content_type(), data[:2000])
    # As in a browser, a byte-order mark overrides the header. A zip's files have their own.
    is_declared = not data.startswith((*_MARKS, *_BINARY))
    encoding = encoding_named(headers.get_content_charset("")) if is_declared else ""
    return Source(name if suffix == suffix_of(name) else name + suffix, data, encoding)


def _suffix(named: str, declared: str, start: bytes) -> str:
    """The declared type decides, unless it is a default that the bytes contradict."""
    if _MARKUP.match(start):
        if is_feed(start.decode("latin-1")):
            return ".xml"
        if declared == "text/html" and named in (*TABLE_SUFFIXES, ".zip") and _PAGE.search(start):
            raise InputError(
                gettext_noop(
                    "The server sent a web page instead of the file. "
                    "It may be a page for signing in. Give the address of the file itself."
                )
            )
        if declared == "text/html" and named not in _PAGES and not _PAGE.search(start):
            return named if named in SUFFIXES else ".html"
    elif declared == "text/html" and named not in _PAGES:
        declared = "text/plain"
    if declared == "application/vnd.ms-excel" and not start.startswith(_BINARY):
        declared = "text/csv"  # What Windows calls a CSV file.
    fitting = _TYPES.get(declared, (named,))
    return named if named in fitting else fitting[0]
