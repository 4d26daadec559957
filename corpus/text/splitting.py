"""Cutting a document into sentences. docs/reference/importing.md states the rules.

Repeats that could backtrack far are possessive or bounded, which keeps the time linear. A
possessive group is also atomic: otherwise Python 3.11.2 keeps what its failed round consumed.
"""

import re
import unicodedata
from collections.abc import Iterator

from baobian.errors import ConflictError, InputError, gettext_noop

SPLIT_MODES = ("auto", "lines", "none")
MAX_SENTENCE_LENGTH = 300

Span = tuple[int, int]


def _combining_marks(start: int, stop: int) -> str:
    return "".join(c for c in map(chr, range(start, stop)) if unicodedata.category(c)[0] == "M")


# Whatever belongs to the character before it: marks, joiners, skin tones and flag tags. The
# look-ahead spares most characters the slow search of a class beyond the basic plane.
_EXTENDER = (
    rf"(?:[{_combining_marks(0x300, 0x10000)}\u200c]|\u200d\S?|(?=[\U00010000-\U000e01ef])"
    rf"[{_combining_marks(0x10000, 0x1F000)}\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef])"
)
_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_SPACE = rf"[^\S{_BREAKS}]"
# Spelled out, as a class without \s is matched much faster.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_HAN = r"\u3400-\u9fff"
_STOPS = "。｡！？!?"
_CLOSERS = r"”’」』）)】\]》〉〕］｝}"
_PAUSES = "，,、；;：:"
_EMOJI = r"\u203c\u2049\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"

_REPOST = "//@"
_QUERY = r"\?[A-Za-z_][A-Za-z0-9_.%\[\]-]{0,40}+="
# Where _PLAIN ends inside an address: after a scheme or www, or at a host or port that has a path.
_ADDRESS_SIGN = (
    r"(?<=[A-Za-z]):(?=//|[0-9]{2,5}+/)|\.(?:(?<=www\.)"
    r"|(?=(?:[A-Za-z]{2,24}+|中国|[0-9]{1,3}+\.[0-9]{1,3}+\.[0-9]{1,3}+)(?::[0-9]{2,5})?/))(?:中国)?"
)
# The last choice is the middle of an e-mail address.
_ADDRESS = (
    rf"(?:{_ADDRESS_SIGN}|(?={_QUERY}))(?:(?!{_REPOST})[!-~])*[A-Za-z0-9/=#&%]"
    r"|\.[A-Za-z0-9._+-]{1,64}+@[A-Za-z0-9-]{1,63}+\.(?=[A-Za-z0-9])"
)
_TITLE = rf"《[^《》{_BREAKS}]{{1,80}}+》|〈[^〈〉{_BREAKS}]{{1,80}}+〉"
_PARENTHESIS = rf"[（(][^（()）{_BREAKS}]{{1,40}}+(?<!。)[）)]"
# A short quotation inside a clause, as in 一句“真棒！”就够了. Speech follows a pause or a verb.
_QUOTED_WORDS = (
    rf"(?<=[{_HAN}])(?<![说道问喊說問])[“「][^“”「」。{_BREAKS}]{{1,20}}+[”」](?=[{_HAN}])"
)
_ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Jr Sr No Co Inc Ltd Corp vs Vs VS etc Fig Vol"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word})" for word in _ABBREVIATIONS.split())
_FULL_STOP = (
    rf"(?:(?<=[{_HAN}{_CLOSERS}])[.．](?![.．A-Za-z])"
    rf"|(?<=[A-Za-z0-9%][A-Za-z%])(?a:{_NOT_ABBREVIATED})\.(?=[”’)]?{_SPACE}++[A-Z“{_HAN}])"
    rf"|(?<=[a-z] \d\d\d\d)\.(?={_SPACE}++[A-Z]))"
)
_ELLIPSIS = r"(?:[…⋯]++|\.{3,}+(?![A-Za-z0-9]))"
# After only a word or two, as in 这个……还行, an ellipsis is a hesitation.
_SOFT_END = rf"(?=[.．…⋯])(?:(?<=[^{_STOPS}{_PAUSES}.…⋯“「]{{4}}){_ELLIPSIS}|{_FULL_STOP})"
_EMOTICON = rf"\[[{_HAN}A-Za-z]{{1,8}}+\]"
# What stays with the sentence after its stop.
_TAIL = (
    rf"(?>(?![{_HAN}]){_SPACE}*+(?:[{_STOPS}{_CLOSERS}…⋯~～{_EMOJI}]|[.．](?![A-Za-z0-9])"
    rf"|{_EMOTICON}|{_EXTENDER})|[\"'](?!\S))*+"
)
_PLAIN = rf"[^{_SPACES}{_STOPS}.．…⋯:/《〈（(“「]*+"
_UP_TO_STOP = (
    rf"{_PLAIN}(?>(?=[^{_STOPS.replace('?', '')}])(?:{_SPACE}++(?=\S)(?!{_REPOST})"
    rf"|(?=[:.?])(?:{_ADDRESS})|{_TITLE}|{_PARENTHESIS}|{_QUOTED_WORDS}"
    rf"|(?!{_SOFT_END}|{_REPOST})[^\s?]){_PLAIN})*+"
    rf"(?>(?:[{_STOPS}]|{_SOFT_END}){_TAIL})?+"
)
# A comma after the stop, as in “真好！”，他说, shows that the sentence goes on.
_SENTENCE = re.compile(
    rf"(?=\S)(?>{_REPOST})?+{_UP_TO_STOP}(?>(?={_SPACE}*+[{_PAUSES}]){_UP_TO_STOP})*+"
)
_STRAIGHT_QUOTES = re.compile(rf'"([^"{_BREAKS}]*+)"')
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")

_LAST_PAUSES = [
    re.compile(rf".*{pause}(?!\s*{_EXTENDER})(?=\s*[^\s{_STOPS}{_CLOSERS}{_PAUSES}])")
    for pause in ("[；;…]", r"(?:，|,(?!\d))", r"[^\s\u200d](?=\s)", "[、：]")
]
_CHARACTER = rf"(?:[\U0001f1e6-\U0001f1ff]{{2}}|\s*+\S)(?>\s*+{_EXTENDER})*+"
_FORCED_PIECE = re.compile(
    rf"(?>{_CHARACTER}){{1,{MAX_SENTENCE_LENGTH}}}+"
    rf"(?>(?=[!-~{_STOPS}{_CLOSERS}{_PAUSES}]){_CHARACTER}){{0,30}}+"
)
_VISIBLE = re.compile(r"\S")


def split_text(text: str, mode: str = "auto") -> list[Span]:
    """Each sentence's offsets, in code points with the end excluded."""
    if mode == "auto":
        return _split_sentences(text)
    if mode == "lines":
        return [line.span() for line in _LINE.finditer(text)]
    if mode == "none":
        return [(0, len(text))] if text and not text.isspace() else []
    raise ValueError(f"mode must be one of {SPLIT_MODES}, not {mode!r}")


def sentence_id(document_id: str, number: int, mode: str) -> str:
    """The public id of a document's sentence. Numbers count from 1."""
    return document_id if mode == "none" else f"{document_id}-{number}"


def _split_sentences(text: str) -> list[Span]:
    if '"' in text:
        # Only pairing tells whether a straight quote opens or closes. The length stays the same.
        text = _STRAIGHT_QUOTES.sub(r"“\1”", text)
    spans = [sentence.span() for sentence in _SENTENCE.finditer(text)]
    if len(text) > MAX_SENTENCE_LENGTH and any(
        end - start > MAX_SENTENCE_LENGTH for start, end in spans
    ):
        return [piece for start, end in spans for piece in _shorten(text, start, end)]
    return spans


def _shorten(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE_LENGTH:
        cut = _find_cut(text, start, end)
        rest = _VISIBLE.search(text, cut, end)
        if rest is None:
            break
        yield start, cut
        start = rest.start()
    yield start, end


def _find_cut(text: str, start: int, end: int) -> int:
    """After the strongest pause that leaves a piece of fair length, or else between characters."""
    for last_pause in _LAST_PAUSES:
        if found := last_pause.match(
            text, start + MAX_SENTENCE_LENGTH // 3, start + MAX_SENTENCE_LENGTH
        ):
            return found.end()
    piece = _FORCED_PIECE.match(text, start, end)
    return piece.end() if piece else end


def join_at(spans: list[Span], offset: int) -> list[Span]:
    """Join the sentence that starts at this offset in the document to the one before it."""
    for index in range(1, len(spans)):
        if spans[index][0] == offset:
            return [
                *spans[: index - 1],
                (spans[index - 1][0], spans[index][1]),
                *spans[index + 1 :],
            ]
    raise ConflictError(
        gettext_noop("No sentence follows another at offset %(offset)s."), offset=offset
    )


def cut_at(text: str, spans: list[Span], offset: int) -> list[Span]:
    """Start a new sentence at this offset. Spaces at the cut belong to neither."""
    for index, (start, end) in enumerate(spans):
        if start < offset < end and offset in dict(characters(text, (start, end))):
            left, right = text[start:offset].rstrip(), text[offset:end].lstrip()
            if left and right:
                halves = [(start, start + len(left)), (end - len(right), end)]
                return [*spans[:index], *halves, *spans[index + 1 :]]
    raise InputError(
        gettext_noop("Offset %(offset)s is not between two characters of a sentence."),
        offset=offset,
    )


def characters(text: str, span: Span) -> list[tuple[int, str]]:
    """What a reader sees as one character, such as a compound emoji, each with its offset."""
    import regex  # Most requests never need it.

    return [(match.start(), match[0]) for match in regex.compile(r"\X").finditer(text, *span)]
