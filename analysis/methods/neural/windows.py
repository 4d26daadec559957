"""Texts as overlapping windows of tokens, each token with its place in the text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.kinds.answers import Span

_SURROGATES = re.compile("[\ud800-\udfff]")


class Window(NamedTuple):
    # With the encoder's special tokens at both ends.
    ids: list[int]
    # Code points, for each token of the text itself.
    offsets: list[Span]
    # This window, and not its neighbour, predicts the phrases that start at these tokens.
    own: range

    def tokens_of(self, span: Span | None) -> Span | None:
        """The first and last token of this span, if the window contains all of it."""
        if not span or not self.offsets:
            return None
        first = bisect_right(self.offsets, span[0], key=lambda offset: offset[1])
        last = bisect_left(self.offsets, span[1], key=lambda offset: offset[0]) - 1
        inside = self.offsets[0][0] <= span[0] and span[1] <= self.offsets[-1][1]
        return (first, last) if inside and first <= last else None

    def place_of(self, tokens: Span) -> Span:
        return self.offsets[tokens[0]][0], self.offsets[tokens[1]][1]


class WindowSplitter:
    def __init__(self, tokenizer: Any, length: int) -> None:
        self._tokenizer = tokenizer
        probe = tokenizer("a", return_special_tokens_mask=True)
        ids, special = probe["input_ids"], probe["special_tokens_mask"]
        self.opening: list[int] = ids[: special.index(0)]
        self._closing: list[int] = ids[len(ids) - special[::-1].index(0) :]
        self._size = length - len(self.opening) - len(self._closing)

    def cut(self, text: str) -> Iterator[Window]:
        """At least one window, even for an empty text."""
        tokens = self._tokenizer(
            _SURROGATES.sub("\ufffd", text),
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,
        )
        ids, offsets = tokens["input_ids"], tokens["offset_mapping"]
        margin = self._size // 5
        step = self._size - 2 * margin
        starts = range(0, max(1, len(ids) - 2 * margin), step)
        for start in starts:
            held = slice(start, start + self._size)
            own = range(
                margin if start else 0, len(ids) - start if start == starts[-1] else margin + step
            )
            yield Window([*self.opening, *ids[held], *self._closing], offsets[held], own)
