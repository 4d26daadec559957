import re
from html import unescape

import pytest
from django.template import RequestContext, Template

from baobian.paging import Page, paginate


def links(request, page):
    template = Template('{% include "baobian/pages.html" %}')
    html = template.render(RequestContext(request, {"page": page}))
    return [unescape(href) for href in re.findall(r'href="(.*?)"', html)]


@pytest.mark.parametrize(
    ("asked", "rows", "linked"),
    [
        ("x", [0, 1], [2, 5]),
        ("2", [2, 3], [1, 3, 5]),
        ("4", [6, 7], [1, 3, 5]),
        ("99", [8], [1, 4]),
    ],
)
def test_a_numbered_page_links_its_neighbours_and_both_ends_once(rf, asked, rows, linked):
    request = rf.get("/list/", {"q": "a", "page": asked})
    page = paginate(request, range(9), 2)
    assert (list(page), page.count) == (rows, 9)
    assert links(request, page) == [f"/list/?q=a&page={number}" for number in linked]


def test_a_page_found_by_cursor_links_by_cursor_and_keeps_the_filters(rf):
    request = rf.get("/list/", {"q": "a", "after": 4})
    assert links(request, Page([7, 10], 7, 10)) == [
        "/list/?q=a",
        "/list/?q=a&before=7",
        "/list/?q=a&after=10",
    ]
    assert links(request, Page([7, 10])) == []
