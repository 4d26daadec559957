"""Bytes to text."""

import codecs
import html
import io
import re

from baobian.errors import InputError, gettext_noop

# What a user may choose. GB18030 includes GBK and GB2312.
ENCODINGS = ("utf-8", "gb18030", "gbk", "big5", "utf-16", "utf-16-le", "utf-16-be")
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "gb18030", "big5", "utf-16", "utf-16-le", "utf-16-be")
# Big5 files come from Windows, whose table differs from chardet's choice at ～ and ￥.
_CODECS = {"big5": "cp950", "gbk": "gb18030", "utf-8": "utf-8-sig"}
_SHOWN_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "big5hkscs": "big5"}
# chardet looks only at the start of what it is given, and ASCII there tells it nothing.
_LEADING_ASCII = re.compile(rb"(?>[\t\n\r -~]{1024})*+")
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")
_SAMPLE_BYTES = 200_000
_SIMILAR_ENCODINGS = {"gb18030": "big5", "big5": "gb18030"}
_FEW_BYTES = 100
_CHUNK = 1 << 20
_UNREADABLE = gettext_noop(
    "This is not readable as UTF-8, GBK, Big5 or UTF-16 text. Save the file as UTF-8."
)
_NOT_AS_CHOSEN = gettext_noop("This is not readable as %(encoding)s. Choose another encoding.")


def encoding_named(charset: str) -> str:
    """The one of ENCODINGS that a page or a server means. "" for any other, often a default."""
    try:
        name = codecs.lookup(charset.lower().removeprefix("x-")).name
    except (LookupError, ValueError):
        return ""
    name = {"gb2312": "gb18030", "gbk": "gb18030", "cp950": "big5", **_SHOWN_AS}.get(name, name)
    return name if name in ENCODINGS and "ascii" not in charset.lower() else ""


def detect_encoding(data: bytes, folder_encoding: str = "") -> str:
    """A very short file does not show its encoding, so that of its folder's files helps."""
    import chardet  # Most requests never need it.

    excluded = []
    if folder_encoding in _SIMILAR_ENCODINGS and len(data) < _FEW_BYTES:
        excluded.append(_SIMILAR_ENCODINGS[folder_encoding])
        # In UTF-8 these bytes would hold no Chinese: 小说 in GBK reads as С˵.
        if max(data, default=0) < 0xE0:
            excluded.append("utf-8")
    start = match.end() if (match := _LEADING_ASCII.match(data)) else 0
    encoding = chardet.detect(
        data[start : start + _SAMPLE_BYTES + 1],
        max_bytes=_SAMPLE_BYTES,
        include_encodings=[name for name in _DETECTED if name not in excluded],
        no_match_encoding=folder_encoding if folder_encoding in _SIMILAR_ENCODINGS else "utf-8",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise InputError(_UNREADABLE)
    return _SHOWN_AS.get(encoding, encoding)


def open_text(data: bytes, encoding: str = "", *, is_chosen: bool = False) -> io.TextIOWrapper:
    """Lines end at CR, LF or CRLF only, and keep their ends."""
    encoding = encoding or detect_encoding(data)
    codec = _CODECS.get(encoding, encoding)
    stream = io.TextIOWrapper(io.BytesIO(data), codec, newline="")
    try:
        while stream.read(_CHUNK):  # Decode it all first, so that no reader meets a decoding error.
            pass
    except UnicodeError:
        message = _NOT_AS_CHOSEN if is_chosen else _UNREADABLE
        raise InputError(message, encoding=encoding, line=_bad_line(data, codec)) from None
    stream.seek(0)
    return stream


def _bad_line(data: bytes, codec: str) -> int | None:
    try:
        data.decode(codec)
    except UnicodeDecodeError as error:
        return bytes(error.object[: error.start]).decode(codec, "replace").count("\n") + 1
    return None


def unescape(text: str) -> str:
    """HTML's character references. Python would refuse a very long number."""
    return html.unescape(_OVERLONG_REFERENCE.sub("\ufffd", text))
