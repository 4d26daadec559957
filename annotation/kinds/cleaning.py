"""Check the parts of a raw answer, as a person, a file or a method gave them."""

from collections.abc import Collection, Mapping
from typing import Any

from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Span
from baobian.errors import InputError, gettext_noop

_LABEL_CODES = {"1": "positive", "+1": "positive", "-1": "negative"}
_POLARITIES = {"1": POSITIVE, "+1": POSITIVE, "-1": NEGATIVE, "0": NEUTRAL}


def clean_label(raw: object, labels: Collection[str]) -> str:
    label = _as_code(raw)
    label = _LABEL_CODES.get(label, label)
    if label in labels:
        return label
    if label == "0":
        message = gettext_noop(
            "The label 0 means different things in different corpora. Write one of: %(labels)s."
        )
    else:
        message = gettext_noop("“%(label)s” is not a label here. Use one of: %(labels)s.")
    raise InputError(message, label=raw, labels=", ".join(labels))


def clean_polarity(raw: object, *, allow_neutral: bool) -> int:
    polarity = _POLARITIES.get(_as_code(raw))
    if polarity is None:
        raise InputError(gettext_noop("Polarity must be 1 or -1, not “%(value)s”."), value=raw)
    if polarity == NEUTRAL and not allow_neutral:
        raise InputError(gettext_noop("This project allows no neutral marks: use 1 or -1."))
    return polarity


def check_span(
    text: str, string: object, span: object, field: str = "", allow_blank: bool = False
) -> str | None:
    """Check a marked string, its span or both against the text.

    Returns the marked text without spaces at its edges, or None if neither is given. `field`
    names the mark's part in messages.
    """
    if string is not None and not isinstance(string, str):
        raise InputError(gettext_noop("“%(field)s” must be text."), field=field)
    match span:
        case None:
            if not string:
                return None
            if (trimmed := string.strip()) not in text:
                raise _not_in_text(string)
        case [start, end] if type(start) is type(end) is int and 0 <= start < end <= len(text):
            found = text[start:end]
            if string is not None and string != found:
                message = gettext_noop("The span %(span)s reads “%(found)s”, not “%(string)s”.")
                raise InputError(message, span=[start, end], found=found, string=string)
            trimmed = found.strip()
        case _ if field:
            message = gettext_noop(
                "“%(field)s” must be [start, end] within 0 to %(length)s, not %(span)s."
            )
            raise InputError(message, field=f"{field}_span", length=len(text), span=span)
        case _:
            message = gettext_noop(
                "The span %(span)s is not within the text's %(length)s characters."
            )
            raise InputError(message, span=span, length=len(text))
    if not (trimmed or allow_blank):
        raise InputError(gettext_noop("“%(field)s” holds only spaces."), field=field)
    return trimmed


def clean_span(text: str, mark: Mapping[str, Any], field: str) -> tuple[str, Span] | None:
    """Read `field` and `field_span`, either of which is enough, without spaces at the edges."""
    string: Any = mark.get(field)
    span = mark.get(f"{field}_span")
    if not (trimmed := check_span(text, string, span, field)):
        return None
    start = text.index(trimmed, span[0] if span else _locate(text, string, field))
    return trimmed, (start, start + len(trimmed))


def length_of(mark: Mapping[str, Any], field: str) -> int:
    """How much `clean_span` would copy. What is malformed is left for it to refuse."""
    match mark.get(f"{field}_span"), mark.get(field):
        case [int(start), int(end)], _:
            return max(end - start, 0)
        case _, str(string):
            return len(string)
    return 0


def _as_code(raw: object) -> str:
    """Spreadsheets and data frames write 1 as 1.0, and people vary case and spacing."""
    return str(raw).strip().lower().removesuffix(".0")


def _locate(text: str, string: str, field: str) -> int:
    start = text.find(string)
    if start < 0:
        raise _not_in_text(string)
    if text.find(string, start + 1) >= 0:
        raise InputError(
            gettext_noop("“%(string)s” occurs more than once, so give “%(field)s” too."),
            string=string,
            field=f"{field}_span",
        )
    return start


def _not_in_text(string: str) -> InputError:
    return InputError(gettext_noop("“%(string)s” is not in the text."), string=string)
