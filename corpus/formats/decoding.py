"""Bytes to text. chardet names the encoding, and the codecs read it as browsers do."""

import codecs
import html
import io
import re
from contextlib import suppress
from itertools import chain, filterfalse, islice

from baobian.errors import InputError, gettext_noop

# What a user may choose. GB18030 includes GBK and GB2312.
ENCODINGS = ("utf-8", "gb18030", "gbk", "big5", "utf-16", "utf-16-le", "utf-16-be")
_NAMES = {
    **{name: name for name in ENCODINGS},
    **dict.fromkeys(("gbk", "gb2312"), "gb18030"),
    **dict.fromkeys(("big5hkscs", "cp950"), "big5"),
    "utf-8-sig": "utf-8",
}
_CODECS = {"big5": "big5hkscs", "gbk": "gb18030", "utf-8": "utf-8-sig"}
# Where Python's Big5 table differs from that of Windows and browsers.
_BIG5_SIGNS = dict(zip("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡", strict=True))
# At least ten bytes beyond ASCII, and on to a space or a comma, so that no character is cut.
_PASSAGE = re.compile(rb"[\x80-\xff](?=[@-\xff]{3})(?:[\x01-\x7f]{0,8}+[\x80-\xff]){9}[0-9@-\xff]*")
_PASSAGES = 50
# A guess is sure when it scores this much above so many times the others.
_DOUBT, _LEAD = 0.04, 3
# Under 100 bytes with no Chinese as UTF-8, as 小说 in GBK, which chardet is sure is С˵.
_TOO_SHORT = re.compile(
    rb"(?=.{,99}[\xc4-\xdf])(?:[\x01-\x7f]|[\xc2-\xdf][\x80-\xbf]){,99}", re.DOTALL
)
# A page with more bad characters than this, or than this share of its bytes, is not merely cut.
_CUT_CHARACTERS, _CUT_SHARE = 10, 0.002
_OVERLONG_REFERENCE = re.compile(r"&#[0-9]{100,};?")
_CHUNK = 1 << 20
_UNREADABLE = gettext_noop(
    "This is not readable as UTF-8, GBK, Big5 or UTF-16 text. Save the file as UTF-8."
)
_NOT_AS_CHOSEN = gettext_noop("This is not readable as %(encoding)s. Choose another encoding.")
_UNCLEAR = gettext_noop(
    "The text is too short or too unusual to tell its encoding. "
    "Choose the encoding, or save the file as UTF-8 with a byte-order mark (CSV UTF-8 in Excel)."
)


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Python's tables lack a few characters that Windows writes, such as €."""
    if isinstance(error, UnicodeDecodeError):
        pair = error.object[error.start : error.start + 2]
        if error.encoding == "gb18030" and pair[0] == 0x80:
            return "€", error.start + 1
        if error.encoding == "big5hkscs":
            with suppress(UnicodeError):
                return pair.decode("cp950"), error.start + 2
    raise error


def _read_or_replace(error: UnicodeError) -> tuple[str | bytes, int]:
    try:
        return _read_as_windows(error)
    except UnicodeError:
        return codecs.replace_errors(error)


codecs.register_error(_STRICT := "baobian.strict", _read_as_windows)
codecs.register_error(_REPLACE := "baobian.replace", _read_or_replace)


def encoding_named(charset: str) -> str:
    """The one of ENCODINGS that a page or a server means. "" for any other, often a default."""
    try:
        return _NAMES.get(codecs.lookup(charset.lower().removeprefix("x-")).name, "")
    except (LookupError, ValueError):
        return ""


def detect_encoding(data: bytes, expected: str = "") -> str:
    """`expected`, which a page declares or a zip's other files have, settles a doubt."""
    if data.isascii() and b"\0" not in data:  # Nothing to tell apart.
        return "utf-8"
    import chardet  # Most requests never need it.

    # chardet rules an encoding out for one € or bad byte, so passages follow the whole.
    passages = (match[0] for match in islice(_PASSAGE.finditer(data), _PASSAGES))
    for sample in filterfalse(_TOO_SHORT.fullmatch, chain([data], passages)):
        best, *others = chardet.detect_all(
            sample,
            ignore_threshold=True,
            max_bytes=len(sample),
            include_encodings=_NAMES,
            no_match_encoding=None,
            compat_names=False,
        )
        doubt = _DOUBT + _LEAD * sum(other["confidence"] for other in others)
        if best["encoding"] and best["confidence"] >= doubt:
            return _NAMES[best["encoding"]]
    if not expected:
        raise InputError(_UNREADABLE if b"\0" in data else _UNCLEAR)
    return expected


def open_text(data: bytes, encoding: str = "", *, is_chosen: bool = False) -> io.TextIOWrapper:
    """Lines end at CR, LF or CRLF only, and keep their ends."""
    encoding = encoding or detect_encoding(data)
    codec = _CODECS.get(encoding, encoding)
    stream = io.TextIOWrapper(io.BytesIO(data), codec, _STRICT, newline="")
    try:
        while stream.read(_CHUNK):  # Decode it all first, so that no reader meets a decoding error.
            pass
    except UnicodeError:
        message = _NOT_AS_CHOSEN if is_chosen else _UNREADABLE
        raise InputError(message, encoding=encoding, line=_first_bad_line(data, encoding)) from None
    if encoding == "big5":
        return open_text(_decode(data, encoding).encode(), "utf-8")
    stream.seek(0)
    return stream


def decode_page(data: bytes, encoding: str, *, is_chosen: bool = False) -> str:
    """Sites shorten titles by bytes. As in a browser, half a character becomes U+FFFD."""
    text = _decode(data, encoding)
    if text.count("\ufffd") <= max(_CUT_CHARACTERS, _CUT_SHARE * len(data)):
        return text
    return open_text(data, encoding, is_chosen=is_chosen).read()


def _decode(data: bytes, encoding: str) -> str:
    text = data.decode(_CODECS.get(encoding, encoding), _REPLACE)
    for sign, meant in _BIG5_SIGNS.items() if encoding == "big5" else ():
        text = text.replace(sign, meant)
    return text


def _first_bad_line(data: bytes, encoding: str) -> int | None:
    try:
        data.decode(_CODECS.get(encoding, encoding), _STRICT)
    except UnicodeDecodeError as error:
        before = _decode(bytes(error.object[: error.start]), encoding)
        return 1 + before.count("\n") + before.count("\r") - before.count("\r\n")
    return None


def unescape(text: str) -> str:
    """HTML's character references. Python would refuse a very long number."""
    return html.unescape(_OVERLONG_REFERENCE.sub("\ufffd", text))
