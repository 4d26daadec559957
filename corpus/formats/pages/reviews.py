"""Tell a review's text from its author, date and buttons, by comparing the entries of its list."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from corpus.formats.pages import words
from corpus.formats.pages.blocks import Block, Node, text_of
from corpus.formats.pages.lists import Entry, shape
from corpus.formats.pages.words import Cue, Part

# Where a block is in its entry: each node's tag, class and index, from the top.
_Slot = tuple[tuple[str, str, int], ...]
# The same without indexes, and ending at the last node that has a class.
_Box = tuple[tuple[str, str], ...]


@dataclass(eq=False)
class Review:
    entry: Entry
    body: list[Block]
    text: str
    author: Block | None
    date: Block | None
    columns: dict[str, str]
    # For a shop's answer or a later addition: the review that it follows.
    follows: "Review | None" = None


def read_lists(lists: list[list[Entry]]) -> list[Review]:
    """In page order. Lists of one shape are compared together, as replies come a few at a time."""
    pooled: dict[object, list[Entry]] = defaultdict(list)
    for entries in lists:
        node = entries[0].nodes[0]
        above = takewhile(lambda node: not node.name, node.upwards(4))
        pooled[tuple(map(shape, node.upwards(len(list(above)) + 1)))] += entries
    reviews = [review for entries in pooled.values() for review in _Layout(entries).reviews()]
    return sorted(reviews, key=lambda review: review.body[0].number)


def review_of(entry: Entry, body: list[Block], names: list[Block]) -> Review | None:
    """`names` may hold the author, if nothing is marked as a name."""
    text, columns, own = text_of(body), {}, set(body)
    rest = [block for block in entry.blocks if block not in own]
    date = _date_among(rest)
    author = next((block for block in rest if block.part is Part.NAME), None)
    name = author.text if author else ""
    if not name and date and date.number < body[0].number and not names:
        name = words.beside_date(date.text)
    if not name and names:
        author, name = names[0], names[0].text
    for lead in (text, *(block.text.strip() for block in rest if block.part is Part.TEXT)):
        if match := words.REPLY_LEAD.match(lead):
            name, text = match[1] or name, text[match.end() :] if lead is text else text
    text = text.lstrip(":： ") if author and author.line == body[0].line else text
    if match := words.ADDRESSEE.match(text):
        text = text[match.end() :]
    if name := name.strip(" :：|"):
        columns["author"] = name
    if date:
        columns["date"] = match[0] if (match := words.DATE.search(date.text)) else date.text.strip()
    whole = words.TRAILING_MORE.sub("", text).rstrip(" (（")
    has_more = whole != text or any(words.MORE.fullmatch(block.text) for block in rest)
    if has_more and words.ELLIPSIS.search(whole):
        columns["shortened"] = "1"
    return Review(entry, body, whole, author, date, columns) if whole else None


def _date_among(blocks: list[Block]) -> Block | None:
    """Not when its author joined, or stayed at the hotel, if there is another."""

    def doubt(block: Block) -> int:
        before = labels.get(block.number - 1, "")
        return any(word in before + block.text for word in ("注册", "入住", "登录", "出游", "购买"))

    labels = {block.number: block.text for block in blocks if block.part is Part.TEXT}
    labels = {number: text for number, text in labels.items() if len(text) < 8}
    return min((block for block in blocks if block.part is Part.DATE), key=doubt, default=None)


class _Layout:
    """What the entries of a list have in common."""

    def __init__(self, entries: list[Entry], is_reply: bool = False) -> None:
        self.entries, self.is_reply = entries, is_reply
        self.slots: dict[Block, _Slot] = {}
        self.boxes: dict[Block, _Box] = {}
        self.cues: dict[Block, int] = {}
        filled: dict[_Slot, list[Block]] = defaultdict(list)
        for entry in entries:
            for block in entry.blocks:
                self._locate(block, entry)
                filled[self.slots[block]].append(block)
            self._drop_shortened_copies(entry)
        scores = {slot: self._score(blocks) for slot, blocks in filled.items()}
        self.main = max(scores, key=scores.__getitem__)
        self.box = self.boxes[filled[self.main][0]]
        # Slots for a name, a room type or a rank: mostly filled, and never with a sentence.
        self.fields = {
            slot
            for slot, blocks in filled.items()
            if slot != self.main and len(blocks) >= max(2, len(entries) / 2) and _is_field(blocks)
        }
        self.variety = {slot: len({b.text for b in filled[slot]}) for slot in self.fields}

    def reviews(self) -> Iterator[Review]:
        for entry in self.entries:
            if not (first := self._first_block(entry)):
                continue
            replies = [] if self.is_reply else self._split_replies(entry, first)
            body = self._body(entry, first)
            if review := review_of(entry, body, self._names(entry, body)):
                yield review
            for reply in replies:
                for found in _Layout([reply], is_reply=True).reviews():
                    found.follows = review
                    yield found

    def _locate(self, block: Block, entry: Entry) -> None:
        path = list(takewhile(lambda node: node not in entry.nodes, block.node.upwards()))[::-1]
        slot = [(node.tag, node.name, min(node.index, 6)) for node in path]
        if len(entry.nodes) > 1:
            number, top = next((n, t) for n, t in enumerate(entry.nodes) if t.holds(block.node))
            slot.insert(0, (top.tag, top.name, number))
        box = [step[:2] for step in slot]
        while box and not box[-1][1]:
            box.pop()
        # A node's lines may be a name and then a text, with only <br> between them.
        if not path and block is entry.blocks[0]:
            slot.append(("", "", 0))
        self.slots[block], self.boxes[block], self.cues[block] = tuple(slot), tuple(box), 0
        for node in path:
            self.cues[block] |= node.cues

    def _drop_shortened_copies(self, entry: Entry) -> None:
        """Pages hold both the start of a long review and, hidden, the whole."""
        boxes: dict[_Box, list[Block]] = defaultdict(list)
        for block in entry.blocks:
            if block.part is Part.TEXT:
                boxes[self.boxes[block] or self.slots[block]].append(block)  # type: ignore[index]
        for blocks in boxes.values() if len(boxes) > 1 else ():
            if words.ELLIPSIS.search(blocks[-1].text):
                start = words.squash(text_of(blocks))
                others = (words.squash(text_of(b)) for b in boxes.values() if b is not blocks)
                if len(start) > 5 and any(other.startswith(start[:-1]) for other in others):
                    for block in blocks:
                        block.part = Part.LABEL

    def _score(self, blocks: list[Block]) -> float:
        score = 0.0
        for text, block in {b.text.strip(): b for b in blocks if b.part is Part.TEXT}.items():
            weight = min(len(text), 30) + 20 if words.is_sentence(text) else min(len(text), 12) / 2
            cues = self.cues[block]
            weight *= 3 if block.node.cues & Cue.CONTENT or block.node.tag == "p" else 1
            weight *= 0.02 if cues & Cue.EXTRA else 1
            is_reply = cues & Cue.REPLY or words.REPLY_LEAD.match(text)
            score += weight * (0.1 if is_reply else 1)
        return score

    def _is_in_box(self, block: Block) -> bool:
        box = self.boxes[block]
        return box[: len(self.box)] == self.box if self.box else not box

    def _is_written(self, block: Block) -> bool:
        """Text that is not a field of the layout, a quotation or a signature."""
        is_extra = self.cues[block] & (Cue.EXTRA | Cue.MARGIN) and self.slots[block] != self.main
        return block.part is Part.TEXT and self.slots[block] not in self.fields and not is_extra

    def _first_block(self, entry: Entry) -> Block | None:
        written = list(filter(self._is_written, entry.blocks))
        in_main = [block for block in entry.blocks if self.slots[block] == self.main]
        undated = [block for block in in_main if block.part is not Part.DATE] or in_main
        candidates = (
            *(block for block in in_main if block.part is Part.TEXT),
            *(block for block in written if self.box and self._is_in_box(block)),
            # A review that is just 赞, 666 or 3天前买的.
            *(b for b in undated if len(self.entries) > 1 and _may_be_review(b, undated)),
            *(block for block in written if words.is_sentence(block.text)),
        )
        return next(iter(candidates), None)

    def _split_replies(self, entry: Entry, first: Block) -> list[Entry]:
        """A shop's answer, a later addition or a lone reply, after the review's own text."""
        branches: dict[Node, list[Block]] = defaultdict(list)
        for block in entry.blocks:
            if block.number > first.number:
                above = takewhile(lambda node: not node.holds(first.node), block.node.upwards())
                if path := list(above):
                    branches[path[-1]].append(block)
        replies = []
        for node, blocks in branches.items():
            reply = Entry([node], blocks)
            texts = [b for b in blocks if b.part is Part.TEXT and not self.cues[b] & Cue.EXTRA]
            is_own = self.box and any(self.boxes[block] == self.box for block in texts)
            is_led = any(words.REPLY_LEAD.match(block.text.strip()) for block in texts)
            is_cued = any(self.cues[b] & ~self.cues[first] & Cue.REPLY for b in texts)
            has_sentence = any(words.is_sentence(block.text) for block in texts)
            is_signed = reply.has(Part.NAME) or (reply.has(Part.DATE) and has_sentence)
            if is_led or (
                not is_own
                and ((is_cued and (has_sentence or is_signed)) or (is_signed and has_sentence))
            ):
                replies.append(reply)
        gone = {block for reply in replies for block in reply.blocks}
        entry.blocks = [block for block in entry.blocks if block not in gone]
        return replies

    def _body(self, entry: Entry, first: Block) -> list[Block]:
        body = {first}
        for block in filter(self._is_written, entry.blocks):
            is_prose = words.is_sentence(block.text)
            if self._is_in_box(block):
                is_paragraph = block.node.tag == first.node.tag == "p" or block.node is first.node
                is_inside = bool(self.box) and (
                    len(self.entries) > 1 or block.number > first.number
                )
                if is_prose or is_inside or (is_paragraph and block.number > first.number):
                    body.add(block)
            elif is_prose and any(
                node.parent is first.node.parent for node in block.node.upwards(2)
            ):
                body.add(block)
        lines = {block.line for block in body}
        start, end = min(b.number for b in body), max(b.number for b in body)
        return [
            block
            for block in entry.blocks
            if block in body
            or (
                self._is_in_box(block)
                and not self.cues[block] & Cue.EXTRA
                and block.part not in (Part.NAME, Part.BUTTON)
                and (
                    (start < block.number < end and self.slots[block] not in self.fields)
                    or (
                        block.node is first.node
                        and block.part is Part.LABEL
                        and self.box
                        and not words.squash(block.text)
                    )
                    or (block.line in lines and block.text.lstrip().startswith(("#", "@")))
                )
            )
        ]

    def _names(self, entry: Entry, body: list[Block]) -> list[Block]:
        own = set(body)
        return [
            block
            for block in entry.blocks
            if block.part in (Part.TEXT, Part.LINK)
            and block not in own
            and words.is_name(block.text.strip())
            and not self.cues[block] & Cue.EXTRA
            and not words.REPLY_LEAD.match(block.text.strip())
            and (len(self.entries) < 4 or self.variety.get(self.slots[block], 0) > 2)
        ]


def _is_field(blocks: list[Block]) -> bool:
    texts = Counter(block.text.strip() for block in blocks)
    if len(blocks) > 2 and len(texts) == 1:
        return True
    return 5 * sum(count for text, count in texts.items() if words.is_sentence(text)) < len(blocks)


def _may_be_review(block: Block, beside: list[Block]) -> bool:
    is_notice = block.part is Part.LABEL and len(words.squash(block.text)) > 6
    return (
        len(beside) == 1
        and block.node.link is None
        and not (is_notice and not block.text.isascii())
    )
