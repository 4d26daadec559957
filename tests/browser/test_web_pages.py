"""The preview of a saved page, and correcting it."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from analysis.demo.simulation import finish_jobs
from corpus.models import Document
from tests import PASSWORD
from tests.corpus.formats.page_layouts import ANSWER, shop
from tests.corpus.formats.test_pages import TEXTS
from tests.factories import make_user

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_click_chooses_the_reviews_and_nothing_of_the_page_runs(live_server, new_page):
    texts = [*TEXTS, "<img src=/from-the-text onerror=window.ran=1>，写得不错。"]
    html = shop(texts)[0] + "<script>window.ran=1</script><img src='/from-the-page'>"
    make_user("owner", is_organizer=True)
    page, asked = new_page(), []
    page.goto(live_server.url + reverse("import-corpus"))
    page.locator("[name=username]").fill("owner")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.on("request", lambda request: asked.append(request.url))
    file = {"name": "手机.html", "mimeType": "text/html", "buffer": html.encode()}
    page.locator("[name=file]").set_input_files(file)
    kept = page.locator(".outline-row.review")
    expect(kept).to_have_count(11)
    page.get_by_label("Reviews (CSS selector)").fill("div[")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is not a CSS selector")).to_be_visible()
    page.get_by_role("button", name="Automatic").click()

    page.get_by_role("button", name=TEXTS[1]).click()
    expect(kept).to_have_count(8)
    expect(page.locator(".outline-row.page_text", has_text=ANSWER)).to_have_count(3)
    page.get_by_role("button", name=ANSWER).first.click(modifiers=["Shift"])
    expect(kept).to_have_count(11)
    page.get_by_role("button", name=TEXTS[1]).click()
    expect(kept).to_have_count(8)
    assert page.evaluate("window.ran") is None
    assert not [url for url in asked if "from-the" in url]

    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/jobs/**")
    finish_jobs()
    assert list(Document.objects.order_by("position").values_list("text", flat=True)) == texts
