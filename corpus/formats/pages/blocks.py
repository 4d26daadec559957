"""A page as a tree of nodes, and its text as blocks in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

from lxml import etree, html

from baobian.errors import InputError, gettext_noop
from corpus.formats.pages import words
from corpus.formats.pages.separators import wrap_parts
from corpus.formats.pages.words import Cue, Part

_UNSEEN = {"head", "script", "style", "noscript", "template", "svg", "select", "textarea", "iframe"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "button", "cite", "code", "del", "em", "font", "i", "img"),
    *("ins", "label", "mark", "nobr", "q", "ruby", "s", "small", "span", "strike", "strong", "sub"),
    *("sup", "svgmtsi", "time", "tt", "u", "wbr"),
}
_EMPHASIS = ("b", "strong", "em", "font", "u", "mark")
_TAG_CUES = {"nav": Cue.MARGIN, "aside": Cue.MARGIN, "blockquote": Cue.EXTRA}
# Classes that differ between the members of one list, or say nothing.
_STATE = re.compile(
    r"odd|even|alt|first|last|active|on|cur|current|hot|top|hide|hidden|clearfix|cf|(?:is|ng)-.*"
    r"|.*\d{5}.*",
    re.IGNORECASE,
)
_EMOJI = re.compile(r"\[[^\[\]]{1,10}\]|[^\w\x00-\x7f]{1,8}")
_SPACES = re.compile(r"[\s\x00-\x08\u200b\ufeff]+")
_LONGEST_GAP = 20
# How far up the tree anything is looked for, so that deep pages cost no more.
REACH = 12


@dataclass(eq=False, slots=True)
class Node:
    element: Any
    parent: "Node | None"
    tag: str
    # The class that tells most about it.
    name: str
    # Its number among the siblings with its tag and name.
    index: int
    cues: int
    # The numbers of itself and of its last descendant, in page order.
    start: int
    end: int = 0
    link: str | None = None
    children: list["Node"] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)

    def holds(self, other: "Node") -> bool:
        return self.start <= other.start <= self.end

    def upwards(self, most: int = REACH) -> Iterator["Node"]:
        node: Node | None = self
        while node and most:
            yield node
            node, most = node.parent, most - 1


@dataclass(eq=False, slots=True)
class Block:
    node: Node
    text: str
    part: Part
    line: int
    number: int = 0
    # The spaces and signs between it and the next block of its line.
    gap: str = ""
    # Whether it is inside a review, as its text or not.
    is_taken: bool = False


@dataclass
class Page:
    root: Any
    # Each after its descendants.
    nodes: list[Node] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def parse(text: str, *, in_parts: bool = False) -> Page:
    """`in_parts` gives each text between <hr> or <br> a node."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    # Browsers go on reading after these.
    data = re.sub(rb"(?i)</(?:body|html)\s*>", b"", text.encode(errors="replace"))
    page = Page(etree.fromstring(data + b"<p></p>", parser))
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise InputError(
            gettext_noop("The page's tags are nested too deeply. Save it again from a browser.")
        )
    if page.root is not None:
        if in_parts:
            wrap_parts(page.root, _INLINE)
        _walk(page)
    return page


def text_of(blocks: list[Block]) -> str:
    lines = groupby(blocks, lambda block: block.line)
    texts = (_joined(list(line)) for _, line in lines)
    return "\n".join(filter(None, texts))


def _joined(line: list[Block]) -> str:
    closing = line[-1].gap.strip() if line[-1].gap.strip() in ")）]】" else ""
    return (
        "".join(block.text + block.gap for block in line[:-1]) + line[-1].text
    ).strip() + closing


def _walk(page: Page) -> None:
    line: list[Block] = []
    stack: list[tuple[Node, dict[tuple[str, str], int]]] = []
    count = 0

    def add(text: str | None, node: Node) -> None:
        if text and (line or not text.isspace()):
            text = _SPACES.sub(" ", text)
            line.append(Block(node, text, _part_of(text.strip(), node), len(page.blocks)))

    walker = etree.iterwalk(page.root, events=("start", "end"))
    for event, element in walker:
        if line and element.tag not in _INLINE and element.tag not in _UNSEEN:
            _end_line(page, line)
        if event == "start":
            node = _node(element, count := count + 1, *(stack[-1] if stack else (None, {})))
            stack.append((node, {}))
            if node.tag in _UNSEEN:
                walker.skip_subtree()
            elif node.parent and (drawn := _drawn_text(node)):
                add(drawn, node.parent)
            else:
                add(element.text, node)
        else:
            node, _ = stack.pop()
            node.end = count
            page.nodes.append(node)
            add(element.tail, node.parent or node)


def _end_line(page: Page, line: list[Block]) -> None:
    first = len(page.blocks)
    for block in _merge(line):
        if len(line) > 1 and words.is_separator(block.text):
            if len(page.blocks) > first:
                page.blocks[-1].gap = (page.blocks[-1].gap + block.text)[:_LONGEST_GAP]
            continue
        block.number = len(page.blocks)
        page.blocks.append(block)
        block.node.blocks.append(block)
    line.clear()


def _drawn_text(node: Node) -> str:
    """An emoji's name. Dianping draws some characters as pictures, and the gap must show."""
    if node.tag == "img" and _EMOJI.fullmatch(name := node.element.get("alt", "")):
        return str(name)
    return "□" if node.tag == "svgmtsi" and not node.element.text else ""


def _node(element: Any, number: int, parent: Node | None, seen: dict[tuple[str, str], int]) -> Node:
    tag, classes = str(element.tag), element.get("class", "")
    name = next((name for name in classes.split() if not _STATE.fullmatch(name)), "")
    index = seen[tag, name] = seen.get((tag, name), 0) + 1
    names = f"{classes} {element.get('id', '')} {element.get('itemprop', '')}"
    cues = 0 if tag in ("html", "body") else words.cues_in(names) | _TAG_CUES.get(tag, 0)
    node = Node(element, parent, tag, name, index, cues, number)
    if parent:
        parent.children.append(node)
    if tag in ("a", "button"):
        node.link = element.get("href", "")
    elif parent and parent.link is not None:
        node.link = parent.link
    return node


def _part_of(text: str, node: Node) -> Part:
    part = words.part_of(text)
    if node.tag == "button":
        return Part.BUTTON
    if node.link is not None and words.PROFILE.search(node.link) and words.is_name(text):
        is_name = part is Part.TEXT or (len(text) > 4 and text.isdecimal())
        return Part.NAME if is_name and not text.startswith("@") else part
    if node.cues & Cue.DATE and words.BARE_DATE.fullmatch(text):
        return Part.DATE
    if part is not Part.TEXT:
        return part
    is_named = any(above.cues & Cue.NAME for above in node.upwards(2 if node.tag in _INLINE else 1))
    if is_named and words.is_name(text):
        return Part.NAME
    return Part.TEXT if node.link is None else Part.LINK


def _merge(line: list[Block]) -> Iterator[Block]:
    """Links and emphasis inside a text belong to it. A name before it or a button after do not."""
    if len(line) == 1:
        yield from (piece for piece in line if not piece.text.isspace())
        return
    hosts = {piece.node for piece in line if piece.part is Part.TEXT}

    def host_of(piece: Block) -> Node | None:
        host = None
        for node in piece.node.upwards():
            host = node if node in hosts else host
            if node.tag not in _INLINE:
                break
        return host

    for host, group in groupby(line, host_of):
        pieces = list(group)
        start, stop = _own_text(pieces, host) if host else (0, 0)
        yield from pieces[:start]
        if host and start < stop:
            text = "".join(piece.text for piece in pieces[start:stop])
            own = text.lstrip(" :：") if start or pieces[0] is not line[0] else text
            yield Block(host, text[: len(text) - len(own)], Part.LABEL, pieces[0].line)
            yield Block(host, own, Part.TEXT, pieces[0].line)
        yield from pieces[stop:]


def _own_text(pieces: list[Block], host: Node) -> tuple[int, int]:
    start, stop = 0, len(pieces)
    for number, piece in enumerate(islice(pieces, REACH)):
        after = pieces[number + 1].text.lstrip() if number + 1 < stop else ""
        text = piece.text.strip()
        has_colon = after.startswith((":", "：")) or text.endswith((":", "："))
        is_speaker = piece.part is Part.LINK and has_colon and words.is_name(text)
        if piece.node is not host and (is_speaker or piece.part is Part.NAME):
            piece.part, start = Part.NAME, number + 1
        elif piece.node is not host and piece.part is Part.DATE and not after.startswith("，"):
            start = number + 1
        elif piece.part in (Part.TEXT, Part.LINK) or text == "回复":
            break
    for number in range(stop - 1, start, -1):
        piece = pieces[number]
        is_apart = piece.part in (Part.BUTTON, Part.DATE) or (
            piece.part is Part.LABEL and piece.node.name and piece.node.link is None
        )
        is_stressed = piece.node.tag in _EMPHASIS and not piece.node.name and not piece.node.link
        if piece.node is not host and is_apart and not is_stressed:
            stop = number
        elif not words.is_separator(piece.text) or (
            stop == len(pieces) and not words.MORE.fullmatch(pieces[number - 1].text)
        ):
            if not piece.text.isspace():
                break
        elif stop < len(pieces) and piece.text.strip() in "(（[|":
            stop = number
    return start, stop
