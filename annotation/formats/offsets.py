"""Offsets as other tools count them: in UTF-16 units, or in text with spaces put in."""

import re
from bisect import bisect_left
from zlib import crc32

from annotation.kinds.answers import Span
from annotation.kinds.cleaning import check_span
from baobian.errors import InputError, gettext_noop

# Stands for a space where spaces separate tokens, as in SentencePiece.
SPACE_TOKEN = "▁"
# Stored openings depend on this.
OPENING_LENGTH = 32
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_VISIBLE = re.compile(rf"[^\s{SPACE_TOKEN}]")
_SPACE = re.compile(r"\s")


class SpanError(InputError):
    """Offsets that do not fit their text. They cost their row, and not the file."""


def to_utf16(text: str, offset: int) -> int:
    return offset + len(_WIDE.findall(text, 0, offset))


def from_utf16(text: str, offset: int) -> int | None:
    """None inside a character, or outside the text."""
    point = offset
    for wide in _WIDE.finditer(text):
        if wide.start() >= point:
            break
        point -= 1
        if wide.start() == point:
            return None
    return point if 0 <= point <= len(text) else None


def without_spaces(text: str) -> str:
    """What two copies of a text must share to be the same."""
    return "".join(text.replace(SPACE_TOKEN, "").split())


def opening_of(text: str, length: int = OPENING_LENGTH) -> int:
    """A number that two copies of a text share, by which the database can look for them."""
    return crc32(without_spaces(text)[:length].encode(errors="replace")) >> 1


def whole(value: object) -> int:
    """Spreadsheets and data frames write 7 as "7" or 7.0."""
    if type(value) is int:
        return value
    if not (digits := str(value).strip().removesuffix(".0")).isdecimal():
        raise SpanError(gettext_noop("The offset “%(value)s” is not a whole number."), value=value)
    return int(digits)


def check_offsets(text: str, start: int, end: int, string: str | None = None) -> Span:
    """Other tools change the spaces in the strings that they quote, so those may differ."""
    is_same = string is None or without_spaces(string) == without_spaces(text[start:end])
    try:
        check_span(text, None if is_same else string, [start, end], allow_blank=True)
    except InputError as error:
        raise SpanError.from_json(error.to_json()) from None
    return start, end


def tokens_of(text: str) -> str:
    """A token for each character, which keeps every Chinese boundary."""
    return " ".join(_SPACE.sub(SPACE_TOKEN, text))


class Alignment:
    """Moves spans between two copies of a text that differ only in their spaces."""

    def __init__(self, old: str, new: str) -> None:
        self.old = [each.start() for each in _VISIBLE.finditer(old)]
        self.new = [each.start() for each in _VISIBLE.finditer(new)]

    def move(self, start: int, end: int) -> Span:
        first, last = bisect_left(self.old, start), bisect_left(self.old, end) - 1
        if first > last:
            raise SpanError(gettext_noop("“%(field)s” holds only spaces."), field=[start, end])
        return self.new[first], self.new[last] + 1
