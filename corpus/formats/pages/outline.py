"""A page's text and what became of it, for the preview. None of its markup is passed on."""

from itertools import groupby
from typing import Any

from corpus.formats.pages.blocks import Block, Page
from corpus.formats.pages.reviews import Review
from corpus.formats.pages.selecting import selector_for

REVIEW, ARTICLE, AUTHOR, DATE = "review", "article", "author", "date"
_MOST_BLOCKS = 600
_MOST_CHARACTERS = 160


def outline_of(page: Page, reviews: list[Review], fates: dict[Block, str]) -> dict[str, Any]:
    """A row is one document's text, or a run of other blocks."""
    tops = {block: review.entry for review in reviews for block in review.entry.blocks}
    owners = {block: review for review in reviews for block in review.body}

    def row_of(block: Block) -> tuple[str, Review | None]:
        return ("other" if fates[block] in (AUTHOR, DATE) else fates[block]), owners.get(block)

    # Long menus must not use up the room.
    first = next((block.number for block in page.blocks if row_of(block)[0] != "other"), 0)
    start = max(0, min(first - 30, len(page.blocks) - _MOST_BLOCKS))
    shown = page.blocks[start : start + _MOST_BLOCKS]
    rows = [
        {
            "fate": fate,
            "blocks": [
                {
                    "text": _shorten(block.text.strip()),
                    "fate": fates[block],
                    "selector": selector_for(block, tops.get(block)),
                }
                for block in blocks
            ],
        }
        for (fate, _), blocks in groupby(shown, row_of)
    ]
    return {"rows": rows, "not_shown": len(page.blocks) - len(shown)}


def _shorten(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
