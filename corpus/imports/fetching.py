"""Download a file or a feed, within limits of size and time."""

import gzip
import queue
import threading
import urllib.request
import zlib
from email.message import Message
from hashlib import sha256
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from io import BufferedIOBase, BytesIO
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source
from corpus.formats.limits import MAX_FILE_BYTES, MEGABYTE, size_error
from corpus.imports.replies import as_source

SECONDS = 120
_GZIP = b"\x1f\x8b"


class Fetched(NamedTuple):
    # None if the server says that the file has not changed.
    source: Source | None
    # For the next download's `known`: the conditional `headers`, and the `place` that they are for.
    validators: dict[str, Any]


def fetch(
    address: str,
    seconds: float = SECONDS,
    most_bytes: int = MAX_FILE_BYTES,
    known: dict[str, Any] | None = None,
) -> Fetched:
    """A socket's timeout restarts with each byte, so a thread limits the total time."""
    outcome: queue.SimpleQueue[Fetched | Exception] = queue.SimpleQueue()

    def download() -> None:
        try:
            outcome.put(_download(address, seconds, most_bytes, known or {}))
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
        except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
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


def _download(address: str, seconds: float, most_bytes: int, known: dict[str, Any]) -> Fetched:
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
    opener.addheaders = [("User-Agent", "Baobian"), ("Accept-Encoding", "gzip")]
    request = urllib.request.Request(
        quote(address, safe="%/:=&?~#+!$,;'@()*[]"), headers=known.get("headers", {})
    )
    try:
        reply = opener.open(request, timeout=seconds)
    except HTTPError as error:
        error.close()
        if error.code != HTTPStatus.NOT_MODIFIED or not known:
            raise
        if digest_of(error.url) == known["place"]:
            return Fetched(None, known)
        # The address now redirects to another file, whose date says nothing about the last one.
        return _download(address, seconds, most_bytes, {})
    with reply:
        if (reply.length or 0) > most_bytes:
            raise size_error(None, most_bytes)
        data = _read(reply, most_bytes)
        if reply.length:
            raise InputError(gettext_noop("The download was interrupted. Try again."))
    source = as_source(reply.url, reply.headers, _inflate(data, reply.headers, most_bytes))
    return Fetched(source, _validators(reply))


def _read(stream: BufferedIOBase, most_bytes: int) -> bytes:
    data = bytearray()
    while chunk := stream.read(MEGABYTE):
        data += chunk
        if len(data) > most_bytes:
            raise size_error(None, most_bytes)
    return bytes(data)


def _inflate(data: bytes, headers: Message, most_bytes: int) -> bytes:
    coding = headers.get("Content-Encoding", "").strip().lower()
    if coding in ("br", "compress", "deflate", "zstd"):
        message = gettext_noop("The server compressed the file with %(coding)s. Only gzip is read.")
        raise InputError(message, coding=coding)
    # A .gz file may be compressed again for the journey.
    for _ in range(2):
        if data.startswith(_GZIP):
            data = _read(gzip.GzipFile(fileobj=BytesIO(data)), most_bytes)
    return data


def _validators(reply: HTTPResponse) -> dict[str, Any]:
    headers = {"If-None-Match": reply.headers["ETag"]}
    # A file that was written in this very second may change again under the same date.
    if reply.headers["Last-Modified"] != reply.headers["Date"]:
        headers["If-Modified-Since"] = reply.headers["Last-Modified"]
    sendable = {
        name: value
        for name, value in headers.items()
        if isinstance(value, str) and value.isascii() and value.isprintable()
    }
    return {"headers": sendable, "place": digest_of(reply.url)} if sendable else {}


def digest_of(address: str) -> str:
    """The address itself may contain a key."""
    return sha256(address.encode(errors="replace")).hexdigest()
