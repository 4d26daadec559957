"""Download a file or a feed, within limits of size and time."""

import queue
import threading
import urllib.request
from http.client import HTTPException, HTTPResponse
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from baobian.errors import InputError, gettext_noop, located
from corpus.formats import SUFFIXES, Source
from corpus.formats.limits import MAX_FILE_BYTES, MEGABYTE, size_error
from corpus.formats.source import suffix_of
from corpus.formats.web import is_feed

SECONDS = 120
_SUFFIXES = {
    "text/plain": ".txt",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "text/html": ".html",
    "text/xml": ".xml",
    "application/xml": ".xml",
    "application/rss+xml": ".xml",
    "application/atom+xml": ".xml",
    "application/json": ".json",
    "application/jsonl": ".jsonl",
    "application/x-ndjson": ".jsonl",
    "application/zip": ".zip",
    "application/vnd.ms-excel": ".xls",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
}


def fetch(address: str, seconds: float = SECONDS, most_bytes: int = MAX_FILE_BYTES) -> Source:
    """A socket's timeout restarts with each byte, so a thread limits the total time."""
    outcome: queue.SimpleQueue[Source | Exception] = queue.SimpleQueue()

    def download() -> None:
        try:
            outcome.put(_download(address, seconds, most_bytes))
        except Exception as error:
            outcome.put(error)

    with located(file=public_form(address)):
        threading.Thread(target=download, daemon=True).start()
        try:
            if isinstance(result := outcome.get(timeout=seconds), Exception):
                raise result
        except (queue.Empty, TimeoutError):
            message = gettext_noop("The download took more than %(seconds)s seconds.")
            raise InputError(message, seconds=seconds) from None
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(gettext_noop("The download failed: %(cause)s"), cause=error) from None
    return result


def public_form(address: str) -> str:
    """The address without its query, which may contain a key. Only HTTP(S) is accepted."""
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc:
            return f"{parts.scheme}://{parts.netloc}{parts.path}"
    except ValueError:
        pass
    raise InputError(gettext_noop("Give an http or https address, without a name and password."))


def _download(address: str, seconds: float, most_bytes: int) -> Source:
    # Not the default opener, which would follow a redirect to FTP.
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(),
        urllib.request.UnknownHandler(),
        urllib.request.HTTPRedirectHandler(),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    opener.addheaders = [("User-Agent", "Baobian")]
    with opener.open(quote(address, safe="%/:=&?~#+!$,;'@()*[]"), timeout=seconds) as reply:
        if (reply.length or 0) > most_bytes:
            raise size_error(None, most_bytes)
        data = bytearray()
        while chunk := reply.read(MEGABYTE):
            data += chunk
            if len(data) > most_bytes:
                raise size_error(None, most_bytes)
        if reply.length:
            raise InputError(gettext_noop("The download was interrupted. Try again."))
        return Source(_name(reply, bytes(data[:2000])), bytes(data))


def _name(reply: HTTPResponse, start: bytes) -> str:
    """The suffix chooses the reader, and many addresses have none."""
    name = PurePosixPath(reply.headers.get_filename() or unquote(urlsplit(reply.url).path)).name
    name = "".join(filter(str.isprintable, name))[-150:] or "index"
    if is_feed(start.decode("latin-1")):
        return f"{name.removesuffix('.xml')}.xml"
    if suffix_of(name) in SUFFIXES:
        return name
    return name + _SUFFIXES.get(reply.headers.get_content_type(), "")
