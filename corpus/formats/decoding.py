"""Bytes to text. chardet names the encoding, and the codecs read it as browsers do."""

import codecs
import html
import io
import re
from contextlib import suppress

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
# chardet looks only at the start of what it is given, and ASCII there tells it nothing.
_LEADING_ASCII = re.compile(rb"(?>[\t\n\r -~]{1024})*+")
_SAMPLE_BYTES = 64_000
# A guess stands with this confidence, and this many times that of the next. Where few bytes are
# beyond ASCII, wrong guesses score higher.
_NEEDED, _NEEDED_OF_FEW, _FEW_BYTES = (0.005, 2), (0.02, 4), 16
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

    sample = _sample(data)
    best, *others = chardet.detect_all(
        # chardet does not know Big5's €. This pair is as valid in every encoding.
        sample.replace(b"\xa3\xe1", b"\xa4\xe1"),
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_NAMES,
        no_match_encoding=None,
        compat_names=False,
    )
    is_few = len(sample.translate(None, bytes(range(128)))) < _FEW_BYTES
    least, lead = _NEEDED_OF_FEW if is_few else _NEEDED
    needed = max([least, *(lead * other["confidence"] for other in others)])
    # 小说 in GBK is also valid UTF-8, as С˵.
    has_two_readings = best["encoding"] == "utf-8" and len(data) < 100 and 0xC4 <= max(data) < 0xE0
    if best["encoding"] and best["confidence"] >= needed and not has_two_readings:
        found = _NAMES[best["encoding"]]
        return expected if is_few and {found, expected} == {"gb18030", "big5"} else found
    if expected:
        return expected
    closest = _closest(sample)
    if line := _first_bad_line(data, closest):
        raise InputError(_UNREADABLE, line=line)
    # Nor does it know GBK's, which it takes for a bad byte.
    if not best["encoding"] and closest == "gb18030" and b"\x80" in data:
        return closest
    raise InputError(_UNREADABLE if b"\0" in data else _UNCLEAR)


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


def _sample(data: bytes) -> bytes:
    start = match.end() if (match := _LEADING_ASCII.match(data)) else 0
    return data[start : start + _SAMPLE_BYTES + 1]


def _closest(sample: bytes) -> str:
    """chardet names no encoding for text with a bad byte, and its line depends on the encoding."""
    encodings = ("utf-16",) if b"\0" in sample else ("utf-8", "gb18030", "big5")
    return min(encodings, key=lambda each: sample.decode(each, "replace").count("\ufffd"))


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
