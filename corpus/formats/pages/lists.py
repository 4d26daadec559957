"""Find the parts of a page that each hold one review.

A list of reviews is a run of like siblings, each with a text and signs of who wrote it and when.
The tree is searched from its leaves, so that replies are taken before the comment around them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from corpus.formats.pages import words
from corpus.formats.pages.blocks import Block, Node, Page
from corpus.formats.pages.separators import BETWEEN_BREAKS, BETWEEN_RULES
from corpus.formats.pages.words import Cue, Part

# Anything with more blocks is not one review. The bound also keeps the search linear.
_MOST_BLOCKS = 400
_MOST = 0.6
_HEADLINE = 8
# Longer than a rank or a room type.
_PHRASE = 10
# Longer than a shop's address or a notice.
_INTRODUCTION = 30
# An item with more is a section of an article.
_FEW_BLOCKS = 3
_PLURAL = re.compile(r"comments|reviews|(?:comment|review)[-_]?list", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4")
_ANSWER = re.compile("回[复覆应]|有用|[Rr]eply")
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False)
class Entry:
    """One node, or several siblings, with the blocks that no entry inside it has taken."""

    nodes: list[Node]
    blocks: list[Block]

    def has(self, *parts: Part) -> bool:
        return any(block.part in parts for block in self.blocks)

    @property
    def has_sentence(self) -> bool:
        return any(b.part is Part.TEXT and words.is_sentence(b.text) for b in self.blocks)


# Given a node's children, the lists among them.
Finder = Callable[[Page, list[Entry]], Iterator[list[Entry]]]


def find_lists(page: Page) -> list[list[Entry]]:
    """From the surest kind of list to the least sure, each among what the others left."""
    lists = [found for finder in (_alike, _in_turns) for found in search(page, finder)]
    known = {shape(entries[0].nodes[0]) for entries in lists if entries[0].nodes[0].name}

    def like_known(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
        for child in children:
            has_byline = child.has(Part.DATE, Part.NAME) and child.has(Part.TEXT)
            if has_byline and shape(child.nodes[0]) in known and _place(child.nodes[0]) >= 0:
                yield [child]

    for finder in (like_known, _bare, _alone)[0 if known else 1 :]:
        lists += search(page, finder)
    return lists or _whole_page(page)


def search(page: Page, finder: Finder) -> Iterator[list[Entry]]:
    free: dict[Node, list[Block] | None] = {}
    for node in page.nodes:
        blocks = [block for block in node.blocks if not block.is_taken]
        below = [(child, free.pop(child)) for child in node.children if child in free]
        children = [Entry([child], own) for child, own in below if own]
        for entries in finder(page, children) if children else ():
            for entry in entries:
                for block in entry.blocks:
                    block.is_taken = True
            yield entries
        blocks += (block for child in children for block in child.blocks if not block.is_taken)
        if len(blocks) > _MOST_BLOCKS or any(own is None for _, own in below):
            free[node] = None
        elif blocks:
            free[node] = sorted(blocks, key=_number) if node.blocks and children else blocks


def shape(node: Node) -> tuple[str, str]:
    return node.tag, _DIGITS.sub("", node.name)


def _number(block: Block) -> int:
    return block.number


def _groups(children: list[Entry]) -> list[list[Entry]]:
    groups = defaultdict(list)
    for child in children:
        node = child.nodes[0]
        groups[node.tag if node.tag in ("li", "tr") else shape(node)].append(child)
    return list(groups.values())


def _alike(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
    for group in _groups(children):
        node = group[0].nodes[0]
        if len(group[0].blocks) + len(group) < 3:
            continue
        is_reply = node.name and any(
            above.name == node.name and above is not node for above in node.upwards(5)
        )
        if is_reply and node.cues & Cue.REVIEW and len(group) == 1:
            if group[0].has(Part.NAME, Part.DATE) and group[0].has(Part.TEXT):
                yield group
        elif len(group) > 1 and (entries := _reviews_among(page, group)):
            yield entries


def _in_turns(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
    """A byline and its text as siblings, as in <dt> and <dd>, or in two rows of a table."""
    if len(children) < 4:
        return
    for part in (Part.DATE, Part.NAME):
        marks = [
            n for n, child in enumerate(children) if child.has(part) and not child.has_sentence
        ]
        if len(marks) < 2:
            continue
        if all(any(words.DATE.search(b.text) for b in child.blocks) for child in children):
            return  # Each has its own byline.
        length = min(b - a for a, b in pairwise(marks))
        lead = _lead(children, marks, length)
        starts = [mark - lead for mark in marks]
        runs = (children[a:b] for a, b in pairwise([*starts, starts[-1] + length]))
        group = [
            Entry([c.nodes[0] for c in run], [block for c in run for block in c.blocks])
            for run in runs
        ]
        group = [entry for entry in group if len(entry.blocks) <= _MOST_BLOCKS]
        if length > 1 and (entries := _reviews_among(page, group)):
            yield entries
            return


def _lead(children: list[Entry], marks: list[int], length: int) -> int:
    """How many siblings before a byline belong to it: the fewest that make both ends fit."""
    shapes = [shape(child.nodes[0]) for child in children]
    for lead in range(min(length, marks[0] + 1, 5)):
        first, last = marks[0] - lead, marks[-1] - lead
        if shapes[first : first + length] == shapes[last : last + length]:
            return lead
    return 0


def teasers(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
    """Lists of other pages, each with a headline and perhaps a summary."""
    for group in _groups(children):
        node = group[0].nodes[0]
        is_list = len(group) > 1 and node.tag != "p"
        are_linked = is_list and all(entry.blocks[0].part is not Part.TEXT for entry in group)
        if are_linked and all(map(_is_teaser, group)) and not _is_in_article(node):
            yield group


def _reviews_among(page: Page, group: list[Entry]) -> list[Entry]:
    written = [entry for entry in group if entry.has(Part.TEXT) and len(entry.blocks) > 1]
    if len(written) < 2 or (place := _place(written[0].nodes[0])) < 0:
        return []

    def mostly(test: Callable[[Entry], bool]) -> bool:
        return sum(map(test, written)) >= max(2, _MOST * len(written))

    is_cued = place > 0 or _follows_heading(page, written[0])
    has_date = mostly(lambda entry: entry.has(Part.DATE))
    has_button = mostly(lambda entry: entry.has(Part.BUTTON))
    has_name = mostly(lambda entry: entry.has(Part.NAME))
    has_sentence = any(entry.has_sentence for entry in written)
    may_have_name = has_name or mostly(_has_short_lead)
    if is_cued + has_date + has_button + may_have_name < 2:
        return []
    # Where every text is as short as 好评, the other signs must be plain.
    if not has_sentence and (is_cued + has_date + has_name < 2 or not may_have_name):
        return []
    if not (is_cued or has_button or has_name) and _is_in_article(written[0].nodes[0]):
        return []
    if place == 0 and mostly(_is_teaser):
        return []
    sentences = sum(entry.has_sentence for entry in written)
    if not (has_date or has_button or has_name) and sentences < max(2, len(written) / 5):
        return []
    signs = [
        part
        for part, is_usual in (
            (Part.DATE, has_date),
            (Part.BUTTON, has_button),
            (Part.NAME, has_name),
        )
        if is_usual
    ]
    return [entry for entry in group if len(entry.blocks) > 1 and (not signs or entry.has(*signs))]


def _bare(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
    """Texts and nothing else, which the page itself calls reviews."""
    for group in _groups(children):
        node = group[0].nodes[0]
        if not (written := _texts_among(group)) or (node.tag == "p" and not node.name):
            continue
        is_line = node.name in (BETWEEN_BREAKS, BETWEEN_RULES)
        if is_line and not _is_called_reviews(page, written[0]):
            continue
        place = _place(node)
        is_item = place >= 0 and not _is_in_article(node) and _follows_heading(page, written[0])
        is_item = is_item or (place > 0 and (node.tag == "li" or bool(node.cues & Cue.REVIEW)))
        if is_item:
            yield written


def _texts_among(group: list[Entry]) -> list[Entry]:
    written = [entry for entry in group if entry.has(Part.TEXT)]
    if len(written) < 2 or 2 * sum(entry.has_sentence for entry in written) < len(written):
        return []
    is_mixed = len({entry.has(Part.DATE) for entry in written}) > 1
    if is_mixed or any(map(_is_teaser, written)):
        return []
    # A review may be just 赞 or 666.
    return [entry for entry in group if entry.has(Part.TEXT) or len(entry.blocks) == 1]


def _is_called_reviews(page: Page, first: Entry) -> bool:
    """Lines may be the paragraphs of an article or of one review, so the sign must be plain."""
    number, parent = first.blocks[0].number, first.nodes[0].parent
    before = page.blocks[max(0, number - 2) : number]
    return bool(parent and _PLURAL.search(f"{parent.name} {parent.element.get('id')}")) or any(
        block.node.tag in _HEADINGS[1:] and words.REVIEWS_HEADING.search(block.text)
        for block in before
    )


def _whole_page(page: Page) -> list[list[Entry]]:
    """Bare texts that nothing calls reviews, on a page with no article for them to belong to."""
    prose = [
        block
        for block in page.blocks
        if block.part is Part.TEXT
        and words.is_sentence(block.text)
        and block.node.tag not in _HEADINGS
        and _place(block.node) >= 0
    ]
    total = sum(len(block.text) for block in prose)
    counted = set(prose)

    def finder(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
        for group in _groups(children):
            node = group[0].nodes[0]
            if node.tag != "li" or node.name == BETWEEN_BREAKS or len(group) < 3:
                continue
            own = sum(len(b.text) for entry in group for b in entry.blocks if b in counted)
            # Numbered steps, and a list that a sentence announces.
            is_part = any(above.tag in ("ol", "article") for above in node.upwards())
            number = group[0].blocks[0].number
            before = page.blocks[max(0, number - 1) : number]
            is_part |= any(block.text.rstrip().endswith((":", "：")) for block in before)
            is_short = all(len(entry.blocks) <= _FEW_BLOCKS for entry in group)
            if own and total - own < _INTRODUCTION and is_short and not is_part:
                yield from filter(None, [_texts_among(group)])

    return list(search(page, finder))


def _alone(page: Page, children: list[Entry]) -> Iterator[list[Entry]]:
    """The one review of a last page. With no list to go by, more signs are needed."""
    for child in children:
        if len(child.blocks) < 2 or not child.has(Part.TEXT):
            continue
        node, has_date = child.nodes[0], child.has(Part.DATE)
        has_name = child.has(Part.NAME) or _has_short_lead(child)
        has_button = child.has(Part.BUTTON)
        if not (has_name and (has_date or (has_button and child.has(Part.NAME)))):
            continue
        if (place := _place(node)) < 0 or any(b.node.tag == "h1" for b in child.blocks):
            continue
        has_text = child.has_sentence or (
            child.has(Part.NAME) and any(_is_content(block) for block in child.blocks)
        )
        is_answerable = any(b.part is Part.BUTTON and _ANSWER.search(b.text) for b in child.blocks)
        is_cued = place > 0 or _follows_heading(page, child)
        is_plain = has_date and is_answerable
        has_text |= is_plain and sum(block.part is Part.TEXT for block in child.blocks) > 1
        has_text |= has_date and any(map(_is_phrase, child.blocks[1:]))
        if has_text and (place or not _is_teaser(child)) and (is_cued or is_plain):
            yield [child]


def _is_phrase(block: Block) -> bool:
    return block.part is Part.TEXT and len(block.text.strip()) >= _PHRASE


def _is_content(block: Block) -> bool:
    return block.part is Part.TEXT and (
        block.node.tag == "p" or any(node.cues & Cue.CONTENT for node in block.node.upwards(2))
    )


def _place(node: Node) -> int:
    """1 among the reviews, -1 in the page's margins, and 0 if class names do not tell."""
    near = list(node.upwards(4))
    if any(above.tag in ("aside", "nav") for above in near):
        return -1
    for above in near:
        if above.cues & Cue.MARGIN:
            return -1
        if above.cues & Cue.REVIEW:
            return 1
    return 0


def _is_in_article(node: Node) -> bool:
    """Beside running paragraphs, as a table or a timeline is."""
    return any(
        sum(
            child.tag == "p" and any(words.is_sentence(block.text) for block in child.blocks)
            for child in above.children[:40]
        )
        > 1
        for above in list(node.upwards(4))[1:]
        if above.tag != "body"
    )


def _follows_heading(page: Page, entry: Entry) -> bool:
    first = entry.blocks[0].number
    return any(
        block.part in (Part.TEXT, Part.BUTTON)
        and block.node.link is None
        and len(block.text) < 20
        and not words.is_sentence(block.text)
        and words.REVIEWS_HEADING.search(block.text)
        for block in page.blocks[max(0, first - 6) : first]
    )


def _has_short_lead(entry: Entry) -> bool:
    """Something beside the text that could be a name."""
    texts = [b for b in entry.blocks if b.part in (Part.TEXT, Part.LINK)]
    if any(b.part is Part.DATE and words.beside_date(b.text) for b in entry.blocks):
        return True
    return len(texts) > 1 and any(
        words.is_name(b.text.strip()) and b.node.tag not in ("h1", "h2", "h3")
        for b in (texts[0], texts[-1])
    )


def _is_teaser(entry: Entry) -> bool:
    """A headline that links to another page, with its summary."""
    for block in entry.blocks:
        if block.part is Part.LINK and len(text := block.text.strip()) >= _HEADLINE:
            is_heading = any(node.tag in _HEADINGS for node in block.node.upwards(3))
            if not text.isascii() and (is_heading or not entry.has(Part.NAME) or len(text) > 14):
                return not text.startswith(("#", "@"))
        elif block.part is Part.TEXT and words.is_sentence(block.text):
            break
    return False
