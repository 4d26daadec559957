"""The lists in a preview, of documents or of labels, that say how the file was read."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

ENCODING_TITLES = {
    "utf-8": "UTF-8",
    "gb18030": "GBK / GB18030",
    "big5": "Big5",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
SEPARATOR_TITLES = {
    "tab": _("Tab character"),
    "comma": _("Comma (,)"),
    "semicolon": _("Semicolon (;)"),
    "bar": _("Vertical bar (|)"),
    "chinese-comma": _("Chinese comma (，)"),
    "chinese-semicolon": _("Chinese semicolon (；)"),
    "none": _("None (one column)"),
}
QUOTING_TITLES = {"csv": _("Enclose cells"), "none": _("Are part of the text")}


def after_automatic(detected: object, titles: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """The first choice leaves it to the reader, and names what that found."""
    first = gettext("Automatic")
    if detected:
        first = gettext("Automatic: %(choice)s") % {"choice": detected}
    return [("", first), *titles.items()]
