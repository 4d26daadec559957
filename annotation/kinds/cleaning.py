"""Check the parts of a raw answer, as a person, a file or a method gave them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Span
from annotation.kinds.fields import Names, SpanField, as_code
from annotation.kinds.placing import placings
from baobian.errors import InputError, gettext_noop

_LABEL_CODES = {"1": "positive", "+1": "positive", "-1": "negative"}
_POLARITIES = {"1": POSITIVE, "+1": POSITIVE, "-1": NEGATIVE, "0": NEUTRAL}


def clean_label(raw: object, labels: Collection[str]) -> str:
    if isinstance(raw, str) and raw in labels:
        return raw
    if (found := Names(labels).find(raw)) is not None:
        return str(found)
    label = _LABEL_CODES.get(as_code(raw), as_code(raw))
    if label in labels:
        return label
    if not labels:
        raise InputError(gettext_noop("This project has no labels, so not “%(label)s”."), label=raw)
    if label == "0":
        message = gettext_noop(
            "The label 0 means different things in different corpora. Write one of: %(labels)s."
        )
    else:
        message = gettext_noop("“%(label)s” is not a label here. Use one of: %(labels)s.")
    raise InputError(message, label=raw, labels=", ".join(labels))


def clean_polarity(raw: object, *, allow_neutral: bool) -> int:
    polarity = _POLARITIES.get(str(raw) if type(raw) is int else as_code(raw))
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


class SpanCleaner:
    """Reads the spans of one answer's marks. `NAME` or `NAME_span` is enough for each."""

    def __init__(self, text: str, *, guess: bool = False) -> None:
        self.text, self.guess = text, guess
        self._repeats: Counter[str] | None = None

    def clean(
        self, mark: Mapping[str, Any], parts: Iterable[SpanField]
    ) -> dict[str, tuple[str, Span | None]]:
        """The strings and spans that the mark has, by name, without spaces at the edges."""
        text, strings = self.text, {}
        found: dict[str, tuple[str, Span | None]] = {}
        for part in parts:
            name, span_key = part.name, f"{part.name}_span"
            string, span = mark.get(name), mark.get(span_key)
            if string is None and span is None:
                continue
            loose = string.strip() if part.outside and isinstance(string, str) else ""
            # A span that is given as null says that the string stands elsewhere.
            if loose and span is None and (span_key in mark or loose not in text):
                found[name] = loose, None
                continue
            if not (trimmed := check_span(text, string, span, name)):
                continue
            if span:
                start = text.index(trimmed, span[0])
                found[name] = trimmed, (start, start + len(trimmed))
            else:
                strings[name] = trimmed
        if strings:
            known = [span for _, span in found.values() if span]
            placed = self._place(mark, strings, known)
            found |= {name: (string, placed[name]) for name, string in strings.items()}
        return found

    def _place(
        self, mark: Mapping[str, Any], strings: dict[str, str], known: list[Span]
    ) -> dict[str, Span]:
        best, *others = ways = placings(self.text, strings, known)
        if not others:
            return best
        if not (self.guess or known or len(strings) > 1):
            ((name, string),) = strings.items()
            raise InputError(
                gettext_noop("“%(string)s” occurs more than once, so give “%(field)s” too."),
                string=string,
                field=f"{name}_span",
            )
        # A mark that is listed twice means two of the places.
        self._repeats = self._repeats or Counter()
        self._repeats[key := repr(mark)] += 1
        return ways[min(self._repeats[key], len(ways)) - 1]


def clean_span(text: str, mark: Mapping[str, Any], field: str) -> tuple[str, Span] | None:
    """One span that has no others to be near."""
    string, span = SpanCleaner(text).clean(mark, [SpanField(field)]).get(field, ("", None))
    return (string, span) if span else None


def length_of(mark: Mapping[str, Any], field: str) -> int:
    """How much `clean_span` would copy. What is malformed is left for it to refuse."""
    match mark.get(f"{field}_span"), mark.get(field):
        case [int(start), int(end)], _:
            return max(end - start, 0)
        case _, str(string):
            return len(string)
    return 0


def _not_in_text(string: str) -> InputError:
    return InputError(gettext_noop("“%(string)s” is not in the text."), string=string)
