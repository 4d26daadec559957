import re

from django.db import transaction
from playwright.sync_api import expect

from tests.analysis.learning.helpers import (
    jobs_started_by_a_sweep,
    make_team,
    settle,
    texts,
    truth,
)
from tests.browser.helpers import press, serious_findings, wait_for_item
from tests.factories import answer, run_jobs, take


def test_an_organizer_switches_learning_on_and_an_arbiter_keeps_doubted_gold(visit):
    team, planted = make_team(130, arbiters=1), texts(130)[4]
    page = visit(team.organizer, team.project, "suggestions")
    page.get_by_role("button", name="Switch on").click()
    expect(page.get_by_text("Updating…")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("The lexicon method is used until")).to_be_visible()
    for count in (40, 60):
        with transaction.atomic():
            settle(team, count, lambda text: "negative" if text == planted else truth(text))
        jobs_started_by_a_sweep()
    for person in team.annotators:
        label = truth(take(person, team.project)["text"])
        answer(person, team.project, {"label": label, "seconds": 3})
    page.reload()
    expect(page.get_by_role("img", name="Learning curve")).to_be_visible()
    expect(page.get_by_text("Too few items to tell")).to_be_visible()

    page.get_by_role("button", name="Label it").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename.endswith("machine-labelled.csv")
    page.get_by_text("Threshold, order and lexicons").click()
    page.get_by_label("Minimum confidence").fill("2")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".errorlist")).to_be_visible()
    page.get_by_label("Minimum confidence").fill("0.7")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Threshold, order and lexicons").click()
    expect(page.get_by_label("Minimum confidence")).to_have_value("0.7")
    assert serious_findings(page) == []

    page.get_by_role("link", name="Check the gold").click()
    page.get_by_role("button", name="Look for errors").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    page = visit(team.arbiters[0], team.project, "rulings")
    page.get_by_role("link", name="Suspected errors in the gold").click()
    expect(page.locator("article").first).to_contain_text(planted)
    assert serious_findings(page) == []
    page.get_by_role("link", name="Rule on this item").first.click()
    wait_for_item(page, planted)
    press(page, "Enter")
    page.wait_for_url(re.compile("/doubts/$"))
    expect(page.get_by_text(planted, exact=True)).to_have_count(0)
