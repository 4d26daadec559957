"""An organizer and a team go through a campaign by its pages alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analysis.demo.simulation import finish_jobs
from annotation.models import Project
from tests import PASSWORD
from tests.analysis.campaigns.helpers import DOCUMENTS, PERFECT, as_lines, label
from tests.factories import make_corpus, make_user

pytestmark = pytest.mark.django_db(transaction=True)


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def file(name, data):
    return {"name": name, "mimeType": "text/plain", "buffer": data}


def assert_accessible(page):
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


def upload(team, rows):
    team.get_by_label("Run", exact=True).set_input_files(file("run.jsonl", as_lines(rows)))
    press(team, "Upload for")
    expect(team.get_by_text("Being checked")).to_be_visible()
    finish_jobs()


def test_an_organizer_and_a_team_take_a_campaign_to_its_published_table(live_server, new_page):
    owner, judges = make_user("owner", is_organizer=True), [make_user("one"), make_user("two")]
    make_corpus(owner, DOCUMENTS)
    organizer, team = new_page(), new_page()
    organizer.goto(f"{live_server.url}/campaigns/new/")
    organizer.locator("[name=username]").fill("owner")
    organizer.locator("[name=password]").fill(PASSWORD)
    organizer.keyboard.press("Enter")
    organizer.get_by_label("Name", exact=True).fill("第三届评测")
    organizer.get_by_label("Topics for retrieval").set_input_files(
        file("t.txt", "1\t屏幕".encode())
    )
    organizer.get_by_label("Deadline").fill("2099-08-01T18:00")
    organizer.get_by_label("Time zone").select_option("Europe/Berlin")
    press(organizer, "Create the campaign")
    press(organizer, "Open for registration")

    team.goto(f"{live_server.url}/campaigns/")
    press(team, "第三届评测")
    expect(team.get_by_text("2099-08-01 18:00:00 UTC+02:00")).to_be_visible()
    press(team, "Register a team")
    typed = {"name": "福大", "username": "fzu", "password": PASSWORD, "repeated": PASSWORD}
    for name, value in typed.items():
        team.locator(f"[name={name}]").fill(value)
    team.get_by_role("button", name="Register").click()
    press(team, "Accept for my team")
    organizer.reload()
    press(organizer, "Review pending teams")
    press(organizer, "Approve")

    team.reload()
    press(team, "Opinion words")
    with team.expect_download() as download:
        team.get_by_role("link", name="Test texts").click()
    assert "屏幕清晰" in download.value.path().read_text()
    upload(team, [PERFECT["word"][0], {"id": "D2", "word": "清晰", "polarity": 1}])
    expect(team.get_by_role("alert")).to_contain_text("line 2: “清晰” is not in the document D2")
    press(team, "Back to the track")
    upload(team, [*PERFECT["word"][1:], {"id": "D1", "word": "清晰", "polarity": -1}])
    expect(team.get_by_text("Scores appear here when")).to_be_visible()
    receipt = team.url
    press(team, "Back to the track")
    expect(team.get_by_text("Runs left: 4 today, 19 in total")).to_be_visible()
    assert_accessible(team)

    press(organizer, "Organize")
    press(organizer, "Close “Test phase” now")
    press(organizer, "Close now")
    press(organizer, "Pool the runs")
    expect(organizer.locator("tbody tr")).to_contain_text(["248"])
    expect(organizer.get_by_label("fzu")).to_have_count(0)
    for judge in judges:
        organizer.get_by_role("group", name="Annotators").get_by_label(judge.username).check()
    organizer.get_by_label("Calibration items").fill("0")
    press(organizer, "Pool the runs")
    finish_jobs()
    expect(organizer.get_by_text("Being judged")).to_be_visible()
    label(judges, Project.objects.get())
    organizer.reload()
    press(organizer, "Release the gold and score")
    finish_jobs()
    expect(organizer.get_by_text("Scored on release 1")).to_be_visible()
    assert_accessible(organizer)
    press(organizer, "Publish the results")
    expect(organizer.get_by_text("Teams can then download the gold")).to_be_visible()
    press(organizer, "Publish the results")
    press(organizer, "Leaderboard")
    expect(organizer.locator(".board tbody b")).to_have_text("0.750")
    assert_accessible(organizer)

    team.goto(receipt)
    press(team, "See the mistakes")
    finish_jobs()
    expect(team.locator(".mistakes tbody tr")).to_contain_text(["屏幕清晰"])
    expect(team.get_by_role("link", name="Wrong polarity")).to_be_visible()
