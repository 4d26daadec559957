"""What a format may lose of any project. A test holds each format's list to its writer."""

from collections.abc import Callable, Collection

from annotation.kinds import Kind
from annotation.kinds.answers import VOID
from baobian.errors import gettext_noop

LOSSES = {
    "ids": gettext_noop("ids"),
    "texts": gettext_noop("the texts"),
    "offsets": gettext_noop("offsets"),
    "phrases": gettext_noop("phrases"),
    "implicit": gettext_noop("implicit targets"),
    "labels": gettext_noop("labels that do not follow from the marks"),
    "void": gettext_noop("void sentences"),
    "reasons": gettext_noop("reasons for void"),
    "breaks": gettext_noop("line breaks"),
    "domains": gettext_noop("domains"),
    "columns": gettext_noop("the corpus's other columns"),
    "bases": gettext_noop("the basis of gold"),
    "seats": gettext_noop("seats"),
    "notes": gettext_noop("notes"),
    "suggestions": gettext_noop("the suggestions shown"),
}
# What only Baobian's own rows and a few tools keep.
ABOUT = ("domains", "columns", "bases")
_LIST = gettext_noop("%(list)s, %(item)s")
_SENTENCE = gettext_noop("%(list)s.")


def at_stake(what: str, kind: Kind | None) -> set[str]:
    """The losses that can happen to this export."""
    found = {"ids", "texts", "breaks", "domains", "columns"}
    if kind and what in ("gold", "judgments"):
        found |= {"bases"} if what == "gold" else {"seats", "notes", "suggestions"}
        found |= {"void", "reasons"} if VOID in kind.labels else set()
        found |= {"offsets", "phrases"} if kind.marks_field else set()
        found |= {"implicit", "labels"} if kind.has_targets else set()
    return found


def sentence_of(losses: Collection[str], translate: Callable[[str], str] = str) -> str:
    listed = ""
    for title in (translate(title) for name, title in LOSSES.items() if name in losses):
        listed = translate(_LIST) % {"list": listed, "item": title} if listed else title
    return listed and translate(_SENTENCE) % {"list": listed[0].upper() + listed[1:]}
