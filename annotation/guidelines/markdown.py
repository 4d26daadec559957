"""Markdown to HTML that is safe on any page, and plain text to Markdown."""

import re
from functools import lru_cache

from django.utils.safestring import SafeString

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# No images: an image on another server would reveal who reads the guideline, and when.
_TAGS = {
    *("h1", "h2", "h3", "h4", "h5", "h6", "p", "br", "hr", "blockquote", "pre", "code"),
    *("a", "em", "strong", "s", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"),
}


@lru_cache(maxsize=64)
def to_html(markdown: str) -> SafeString:
    """Raw HTML shows as typed, so that <target, phrase, polarity> needs no escaping."""
    import nh3  # Most requests need neither.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable("image")
    html = nh3.clean(
        parser.render(markdown),
        tags=_TAGS,
        attributes={"a": {"href", "title"}, "ol": {"start"}},
        url_schemes={"http", "https", "mailto"},
    )
    return SafeString(html)


def escape(text: str) -> str:
    """One line of Markdown that displays the text unchanged."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))
