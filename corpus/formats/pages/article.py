"""The article of a page, among the blocks that are in no review."""

import re
from itertools import groupby

import trafilatura
from trafilatura.settings import Extractor

from corpus.formats.pages import words
from corpus.formats.pages.blocks import Block, Page, text_of
from corpus.formats.pages.lists import Entry, search, teasers
from corpus.formats.pages.words import Cue, Part

# Beside reviews, less than this is a shop's address or a notice.
_LEAST_BESIDE_REVIEWS = 50
_WINDOW = 3000
# trafilatura's second opinion takes quadratic time.
_MANY_NODES = 6000
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")


def find_article(page: Page, reviews: list[Entry]) -> list[Block]:
    """trafilatura says which lines belong to it. This takes the reviews out of the page's tree."""
    inside = {block for review in reviews for block in review.blocks}
    others = [entry for entries in search(page, teasers) for entry in entries]
    free = [block for block in page.blocks if not (block.is_taken or block in inside)]
    least = _LEAST_BESIDE_REVIEWS if reviews else 1
    if _length(free, is_strict=bool(reviews)) < least:
        return []
    for entry in (*others, *reviews):
        for node in entry.nodes:
            node.element.clear(keep_tail=True)
    found, place = words.squash(_main_text(page)), 0
    lines = []
    for _, group in groupby(free, lambda block: block.line):
        line = list(group)
        # The start is enough, since trafilatura may leave out a link or a button further on.
        text = words.squash(max((block.text for block in line), key=len))
        at = found.find(text[:20], max(0, place - _WINDOW), place + _WINDOW)
        if at >= 0:
            lines.append(line)
            place = at + len(text) if len(text) > 10 else place
    kept = [n for n, line in enumerate(lines) if _length(line, is_strict=True)]
    if not kept and not reviews:
        kept = [n for n, line in enumerate(lines) if _length(line, is_strict=False)]
    if not kept:
        return []
    first, last = kept[0], kept[-1]
    # A short opening or closing paragraph.
    while first and _is_paragraph(lines[first - 1]):
        first -= 1
    while last + 1 < len(lines) and _is_paragraph(lines[last + 1]):
        last += 1
    blocks = [b for line in lines[first : last + 1] for b in line if not _is_button(b)]
    return blocks if _length(blocks, is_strict=bool(reviews)) >= least else []


def _is_button(block: Block) -> bool:
    return block.part is Part.BUTTON and block.node.link is not None


def _is_paragraph(line: list[Block]) -> bool:
    block = line[0]
    is_running = block.part is Part.TEXT and block.node.tag in ("p", "li", "h2", "h3")
    return is_running and not _is_in_margin(block) and not words.REVIEWS_HEADING.search(block.text)


def _is_in_margin(block: Block) -> bool:
    """A wrapper may be called "has-sidebar", so a parent of many paragraphs does not count."""
    return any(node.cues & Cue.MARGIN and len(node.children) < 3 for node in block.node.upwards(2))


def _length(blocks: list[Block], *, is_strict: bool) -> int:
    return sum(
        len(block.text)
        for block in blocks
        if block.part is Part.TEXT
        and not _is_in_margin(block)
        and (not is_strict or (words.is_sentence(block.text) and block.node.tag != "h1"))
    )


def _main_text(page: Page) -> str:
    for cell in page.root.iter("td", "th"):
        # trafilatura would fill in every cell that these cover, though such cells hold no text.
        cell.attrib.pop("colspan", None)
        cell.attrib.pop("rowspan", None)
    options = Extractor(output_format="txt", comments=False, fast=len(page.nodes) > _MANY_NODES)
    # Below this it falls back on the whole page, and its default suits alphabetic text.
    options.min_extracted_size = 20
    return trafilatura.extract(page.root, options=options) or ""


def describe(page: Page, html: str) -> dict[str, str]:
    """The `title` and `url` that the page gives itself."""
    if not page.nodes:
        return {}

    def first(path: str) -> str:
        return " ".join(page.root.xpath(f"string({path})").split())[:500]

    heading = text_of([block for block in page.blocks if block.node.tag == "h1"])
    saved = _SAVED_FROM.search(html, 0, 2000)
    found = {
        "title": first("//meta[@property='og:title']/@content")
        or ("" if "\n" in heading else heading[:500])
        or first("//title"),
        "url": first("//link[@rel='canonical']/@href")
        or first("//meta[@property='og:url']/@content")
        or (saved[1] if saved else ""),
    }
    return {name: value for name, value in found.items() if value}
