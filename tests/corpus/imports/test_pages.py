"""Web pages through the API."""

import pytest

from corpus.models import Corpus
from tests.corpus.formats.page_layouts import film
from tests.corpus.formats.test_pages import TEXTS
from tests.corpus.imports.test_additions import post
from tests.factories import make_user, run_jobs

pytestmark = pytest.mark.django_db
PAGE = film(TEXTS)[0].encode()


def test_adding_a_page_again_adds_nothing_and_the_rest_is_reported():
    owner = make_user(is_organizer=True)
    made = post(owner, "", "a.html", PAGE).json()
    run_jobs()
    post(owner, f"{made['id']}/imports/", "b.html", PAGE, selector=".short")
    run_jobs()
    corpus = Corpus.objects.get()
    assert corpus.document_count == len(TEXTS)
    rest = {"page_text": 1, "page_parts": 1}
    reports = [each.dropped for each in corpus.imports.order_by("pk")]
    assert reports == [rest, rest | {"repeated": len(TEXTS)}]


def test_the_preview_counts_missed_reviews_and_a_bad_selector_starts_nothing():
    owner = make_user(is_organizer=True)
    found = post(owner, "preview/", "a.html", PAGE, selector=".comment-item:first-child").json()
    assert (found["kept"], found["read"]) == (1, 1 + found["dropped"]["page_text"])
    assert found["dropped"]["page_text"] == 4
    refused = post(owner, "", "a.html", PAGE, selector="div[")
    assert (refused.status_code, Corpus.objects.count()) == (400, 0)
    assert "div[" in refused.json()["detail"]
