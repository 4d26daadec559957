"""Turn texts that have only <hr> or <br> between them into a list's items."""

import re
from collections.abc import Collection
from typing import Any

# The items' classes.
BETWEEN_RULES, BETWEEN_BREAKS = "between-rules", "between-breaks"
# A page may hold these, but lxml refuses to store them.
_CONTROL = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def wrap_parts(root: Any, inline: Collection[str]) -> None:
    for parent in root.xpath("//*[hr or br[2]]"):
        if parent.tag not in inline:
            _wrap(parent, {*inline, "br", "p"})


def _wrap(parent: Any, inner: Collection[str]) -> None:
    """The strongest separator counts: a rule, an empty line or a line break."""
    children = list(parent)
    breaks = [child for child in children if child.tag == "br"]
    rules = {child for child in children if child.tag == "hr"}
    ends = rules or set(filter(_starts_empty_line, breaks)) or set(breaks)

    def new_item(before: Any, side: str) -> Any:
        item = parent.makeelement("li", {"class": BETWEEN_RULES if rules else BETWEEN_BREAKS})
        item.sourceline = before.sourceline or 1
        item.text = _CONTROL.sub(" ", getattr(before, side) or "")
        setattr(before, side, None)
        return item

    parent.insert(0, item := new_item(parent, "text"))
    for child in children:
        if child in ends or child.tag not in inner:
            child.addnext(item := new_item(child, "tail"))
        else:
            item.append(child)


def _starts_empty_line(element: Any) -> bool:
    following = element.getnext()
    return following is not None and following.tag == "br" and not (element.tail or "").strip()
