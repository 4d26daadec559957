"""Long lists, one page at a time, for pages and for the API.

`paginate` numbers the pages, so it counts the rows. A list that can hold a million rows must never
be counted: its service reads the rows next to a cursor (keyset paging) and makes the `Page` itself.
The template baobian/pages.html shows the links of either.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

MAX_ID = 10**18

Row = TypeVar("Row")


class Link(NamedTuple):
    """The query parameters that lead to a page."""

    page: int | None = None
    before: int | None = None
    after: int | None = None


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    # The cursors, or page numbers, of the previous and the next page. None if there is none.
    earlier: int | None = None
    later: int | None = None
    # These are 0 in a list that is paged by cursor. `count` is the number of rows in all pages.
    number: int = 0
    page_count: int = 0
    count: int = 0

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Row:
        return self.rows[index]

    def links(self) -> dict[str, Link]:
        """The first and the last page are left out where another link leads to them."""
        if not self.number:
            links = {"first": Link(), "previous": Link(before=self.earlier)} if self.earlier else {}
            return links | ({"next": Link(after=self.later)} if self.later else {})
        numbers = {
            "first": 1 if self.number > 2 else None,
            "previous": self.earlier,
            "next": self.later,
            "last": self.page_count if self.number < self.page_count - 1 else None,
        }
        return {name: Link(page=number) for name, number in numbers.items() if number}


def numbered_page(
    rows: Sequence[Row] | QuerySet[Any, Row], size: int, number: int | str | None
) -> Page[Row]:
    """A number that is out of range gives the last page, and anything else the first."""
    pages = Paginator(rows, size)
    page = pages.get_page(number)
    earlier = page.number - 1 if page.has_previous() else None
    later = page.number + 1 if page.has_next() else None
    return Page(list(page), earlier, later, page.number, pages.num_pages, pages.count)


def paginate(
    request: HttpRequest, rows: Sequence[Row] | QuerySet[Any, Row], size: int
) -> Page[Row]:
    """The page that `?page=` asks for."""
    return numbered_page(rows, size, request.GET.get("page"))


def number_in(request: HttpRequest, name: str) -> int | None:
    """A cursor or an id from the URL. None if it is missing, invalid or too large to store."""
    value = request.GET.get(name, "")
    return int(value) if re.fullmatch("[0-9]{1,18}", value) else None
