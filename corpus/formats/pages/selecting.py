"""The user's CSS selector, and the one that a click on a block stands for."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import takewhile
from typing import Any

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector

from baobian.errors import InputError, gettext_noop
from corpus.formats.pages import words
from corpus.formats.pages.blocks import Block, Node, Page
from corpus.formats.pages.lists import Entry, shape
from corpus.formats.pages.reviews import Review, read_lists, review_of
from corpus.formats.pages.words import Part

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
_MOST_AROUND = 60


@lru_cache(16)
def compile_selector(selector: str) -> Any:
    try:
        compiled = CSSSelector(selector, translator="html")
        compiled(etree.Element("p"))
    except (SelectorError, etree.XPathError, ValueError, RecursionError, AssertionError):
        raise _bad_selector(selector) from None
    return compiled


def _bad_selector(selector: str) -> InputError:
    message = gettext_noop(
        "“%(selector)s” is not a CSS selector that can be used. Write one such as div.comment."
    )
    return InputError(message, selector=selector)


def select_reviews(page: Page, selector: str) -> list[Review]:
    """It may match whole reviews, or just their texts."""
    try:
        elements = set(compile_selector(selector)(page.root)) if page.nodes else set()
    except etree.XPathError:
        raise _bad_selector(selector) from None
    owners: dict[Node | None, Node | None] = {}
    for node in reversed(page.nodes):
        owners[node] = node if node.element in elements else owners.get(node.parent)
    inside: dict[Node, list[Block]] = defaultdict(list)
    for block in page.blocks:
        if owner := owners[block.node]:
            inside[owner].append(block)
    lists: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for node, blocks in inside.items():
        lists[shape(node)].append(Entry([node], blocks))
    around = _Surroundings(page, inside)
    reviews: list[Review] = []
    for entries in lists.values():
        if 2 * sum(map(_has_byline, entries)) > len(entries):
            bodies = [(review.entry, review.body) for review in read_lists([entries])]
        else:
            bodies = [(entry, _written(entry)) for entry in entries]
        for entry, body in bodies:
            wider = around.widen(entry) if entry.nodes[0] in inside else entry
            own = set(body)
            names = [b for b in wider.blocks[:3] if b not in own and _may_be_name(b)]
            reviews += filter(None, [review_of(wider, body, names)])
    return sorted(reviews, key=lambda review: review.body[0].number)


def _has_byline(entry: Entry) -> bool:
    return entry.has(Part.TEXT) and any(
        block.part in (Part.DATE, Part.NAME)
        or (block.part is Part.BUTTON and not words.MORE.fullmatch(block.text))
        for block in entry.blocks
    )


def _may_be_name(block: Block) -> bool:
    return block.part in (Part.TEXT, Part.LINK) and words.is_name(block.text.strip())


def _written(entry: Entry) -> list[Block]:
    """Without buttons and quotations, unless there is nothing else."""

    def is_quoted(block: Block) -> bool:
        inner = takewhile(lambda node: node not in entry.nodes, block.node.upwards())
        return any(node.cues & words.Cue.EXTRA for node in inner)

    own = [block for block in entry.blocks if not is_quoted(block)] or entry.blocks
    return [block for block in own if block.part is not Part.BUTTON] or own


class _Surroundings:
    """Where the author and date of a chosen text are."""

    def __init__(self, page: Page, inside: dict[Node, list[Block]]) -> None:
        self.page = page
        self.matches: Counter[Node | None] = Counter()
        self.spans: dict[Node, tuple[int, int]] = {}
        for node in page.nodes:
            self.matches[node] += node in inside
            self.matches[node.parent] += self.matches[node]
            ends = [block.number for block in node.blocks]
            ends += (end for child in node.children for end in self.spans.get(child, ()))
            if ends:
                self.spans[node] = min(ends), max(ends)

    def widen(self, entry: Entry) -> Entry:
        wider = entry
        for node in list(entry.nodes[0].upwards(8))[1:]:
            first, last = self.spans[node]
            is_signed = wider.has(Part.DATE) and wider.has(Part.NAME)
            if is_signed or self.matches[node] > 1 or last - first > _MOST_AROUND:
                break
            if node.tag != "body" and node.parent:
                wider = Entry([node], self.page.blocks[first : last + 1])
        return wider


def selector_for(block: Block, entry: Entry | None) -> str:
    """Matches the blocks in the same place of every review. `entry` is its review, if known."""
    path = list(takewhile(lambda node: node.tag != "html", block.node.upwards()))
    if not path:
        return "html"
    tops = entry.nodes if entry else []
    top = next((node for node in path if node in tops), None) or max(path, key=_likeness)
    # Paragraphs and emphasis are parts of one text.
    while path[0] is not top and not path[0].name and _is_part(path[0], path[1]):
        del path[0]
    steps, is_inside, names = [], True, 0
    for node in path:
        is_inside = is_inside and node is not top
        step = node.tag if _IDENTIFIER.fullmatch(node.tag) else "*"
        if _IDENTIFIER.fullmatch(node.name):
            step, names = f"{step}.{node.name}", names + 1
        elif is_inside and node.parent and step != "*":
            same = [child for child in node.parent.children if child.tag == node.tag]
            step += f":nth-of-type({same.index(node) + 1})" if len(same) > 1 else ""
        elif node is top and len(tops) > 1 and node.parent:
            step += f":nth-child({len(tops)}n+{node.parent.children.index(node) % len(tops) + 1})"
        steps.append(step)
        if names > 1 or (names and not is_inside):
            break
    return " > ".join(reversed(steps))


def _is_part(node: Node, parent: Node) -> bool:
    inner = parent.children[:50]
    is_plain = node.tag in ("p", "b", "strong", "em", "font")
    return is_plain and bool(parent.cues & words.Cue.CONTENT) and not any(c.name for c in inner)


def _likeness(node: Node) -> tuple[bool, int]:
    """How many siblings are built like it. A list's members have parts, if any do."""
    siblings = node.parent.children[:200] if node.parent else []
    start = [child.tag for child in node.children[:2]]
    count = sum(
        shape(other) == shape(node) and [child.tag for child in other.children[:2]] == start
        for other in siblings
    )
    return count > 1 and bool(start), count
