"""Mark where two similar texts differ."""

from os.path import commonprefix
from typing import NamedTuple

_CONTEXT = 60
_MAX_COMPARED_LENGTH = 2000

Piece = tuple[str, bool]


class TextDifference(NamedTuple):
    """Each side as pieces of (text, whether it differs). Long identical parts are shortened."""

    left: list[Piece]
    right: list[Piece]
    is_cut: bool


def compare(left: str, right: str) -> TextDifference:
    from rapidfuzz.distance import Indel

    if left == right:
        return TextDifference([(_shorten(left), False)], [(_shorten(left), False)], False)
    start = len(commonprefix([left, right]))  # noqa: RUF071
    opening = [(_shorten(left[:start]), False)]
    is_cut = max(len(left), len(right)) > start + _MAX_COMPARED_LENGTH
    left, right = (text[start : start + _MAX_COMPARED_LENGTH] for text in (left, right))
    comparison = TextDifference([*opening], [*opening], is_cut)
    for change, *edges in Indel.opcodes(left, right).as_list():
        pieces = (left[edges[0] : edges[1]], right[edges[2] : edges[3]])
        for side, piece in zip((comparison.left, comparison.right), pieces, strict=True):
            if piece:
                side.append((_shorten(piece), False) if change == "equal" else (piece, True))
    return comparison


def _shorten(shared: str) -> str:
    if len(shared) <= 3 * _CONTEXT:
        return shared
    return f"{shared[:_CONTEXT]} […] {shared[-_CONTEXT:]}"
