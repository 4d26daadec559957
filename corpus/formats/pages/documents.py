"""A page's documents, and the report of everything else on it."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain
from string import digits
from typing import Any

from corpus.formats.columns import NO_COLUMN
from corpus.formats.options import DUPLICATE, PAGE_PARTS, PAGE_TEXT, ReadState
from corpus.formats.pages import outline, words
from corpus.formats.pages.article import describe, find_article
from corpus.formats.pages.blocks import Block, Page, parse, text_of
from corpus.formats.pages.lists import Entry, find_lists
from corpus.formats.pages.reviews import Review, read_lists
from corpus.formats.pages.selecting import select_reviews
from corpus.formats.pages.words import Part

# Different people write a shorter text word for word.
_DISTINCTIVE = 15
_OTHER = "other"


def read_page_documents(
    html: str, own: dict[str, Any], state: ReadState
) -> Iterator[tuple[int, dict[str, Any]]]:
    """The article, under the id in `own`, and then the reviews."""
    selector = state.options.selector
    # Even with a selector, so that what it passes over is not taken for an article.
    page, lists = (parse(html), []) if selector == NO_COLUMN else _with_lists(html)
    about = describe(page, html)
    is_chosen = selector not in ("", NO_COLUMN)
    reviews = select_reviews(page, selector) if is_chosen else read_lists(lists)
    state.pages.has_reviews |= bool(reviews)
    fates = dict.fromkeys(page.blocks, _OTHER)
    records = []
    for review, key in _with_ids(reviews, about.get("title", "")):
        if key in state.pages.ids:
            state.leave_out(DUPLICATE, _line(review.body), review.text, key)
        else:
            columns = {**about, **review.columns, "page": own["id"]}
            records.append((_line(review.body), {**own, "id": key, "text": review.text, **columns}))
        fates |= dict.fromkeys(review.body, DUPLICATE if key in state.pages.ids else outline.REVIEW)
        for block, fate in ((review.author, outline.AUTHOR), (review.date, outline.DATE)):
            if block and fates[block] == _OTHER:
                fates[block] = fate
        state.pages.ids.add(key)
    article = find_article(page, [*chain(*lists), *(review.entry for review in reviews)])
    fates |= dict.fromkeys(article, outline.ARTICLE)
    if article or not reviews:
        records.insert(0, (1, {**own, "text": text_of(article), **about}))
    _report_the_rest(fates, state)
    if len(state.pages.outlines) < state.pages.outlines_wanted:
        state.pages.outlines.append(
            {"file": state.file, **outline.outline_of(page, reviews, fates)}
        )
    return iter(records)


def _with_lists(html: str) -> tuple[Page, list[list[Entry]]]:
    """<br> and <hr> part reviews only on a page that has no other list of them."""
    page = parse(html)
    lists = find_lists(page)
    if sum(map(len, lists)) < 2 and any(node.tag in ("br", "hr") for node in page.nodes):
        in_parts = parse(html, in_parts=True)
        found = find_lists(in_parts)
        if any(len(entries) > 1 for entries in found):
            return in_parts, found
    return page, lists


def _line(blocks: list[Block]) -> int:
    return blocks[0].node.element.sourceline or 1


def _with_ids(reviews: list[Review], title: str) -> Iterator[tuple[Review, str]]:
    """An id depends on the review and not on its file or place, which change as a list grows.

    A copy in another list of the page, as among the hot comments, gets the same id.
    """
    page = _digest(*(review.text for review in reviews))
    copies: Counter[object] = Counter()
    for review in reviews:
        author, written = review.columns.get("author", ""), review.columns.get("date", "")
        # "3 hours ago" is different each time the page is saved.
        date = written if words.HAS_YEAR.search(written) else ""
        # A shop gives many customers the same answer.
        asked = review.follows
        said = (author, review.text, asked.columns.get("author", "") + asked.text if asked else "")
        is_named, is_short = not words.ANONYMOUS.search(author), len(review.text) < _DISTINCTIVE
        where = (said, date, _list_of(review))
        copies[where] = 1 if is_named and written else copies[where] + 1
        number = str(copies[where])
        # With no name to tell one 好评 from another, the rest of its page does.
        context = (title if is_named else page) if is_short else ""
        yield review, _digest(*said, date, context, number)


def _list_of(review: Review) -> tuple[tuple[str, str], ...]:
    """The same for the replies under different comments, but not for the hot and the new ones."""
    above = list(review.entry.nodes[0].upwards(5))[1:]
    return tuple((node.name, node.element.get("id", "").rstrip(digits)) for node in above)


def _digest(*values: str) -> str:
    return "r" + blake2b("\0".join(values).encode(), digest_size=8).hexdigest()


def _report_the_rest(fates: dict[Block, str], state: ReadState) -> None:
    """Each passage has a row, since it may be a review that was missed. The rest share one."""
    parts = []
    for block, fate in fates.items():
        if fate == _OTHER and block.part is Part.TEXT and words.is_sentence(block.text):
            fates[block] = PAGE_TEXT
            state.leave_out(PAGE_TEXT, _line([block]), block.text.strip())
        elif fate == _OTHER:
            parts.append(block.text.strip())
    if parts:
        state.leave_out(PAGE_PARTS, None, " | ".join(parts))
