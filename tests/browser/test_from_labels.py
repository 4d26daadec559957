from playwright.sync_api import expect

from annotation.models import Project
from tests.annotation.exchange.helpers import TEXT, as_bytes
from tests.annotation.exchange.test_schemes import ROWS
from tests.browser.test_releases import serious_findings
from tests.factories import export, make_project, run_jobs, triple


def test_an_organizer_sees_a_files_scheme_before_it_becomes_a_project(visit, live_server):
    team = make_project(["很好"])
    page = visit(team.organizer, team.project, "exchange")
    page.goto(f"{live_server.url}/projects/from-labels/")
    file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": as_bytes(ROWS)}
    page.locator("[name=file]").set_input_files(file)
    page.locator("[name=use][value=gold]").check()
    page.locator("main button.primary").click()
    page.wait_for_url("**/jobs/**")
    run_jobs()
    page.reload()
    expect(page.get_by_label("aspects")).to_be_checked()
    assert serious_findings(page) == []
    page.get_by_label("stars").check()
    page.locator("main button.primary").click()
    page.wait_for_url("**/jobs/**")
    run_jobs()
    fields = Project.objects.latest("pk").scheme.fields
    assert {field.name for field in fields} == {"aspects", "stars"}


def test_an_organizer_corrects_a_preview_and_then_imports(visit):
    team = make_project([TEXT])
    page = visit(team.organizer, team.project, "exchange")

    def press(name):
        page.get_by_role("button", name=name).click()
        page.wait_for_url("**/jobs/**")
        run_jobs()
        page.reload()

    rows = [{"帖子": text, "triples": [triple(TEXT, "屏幕", "很清晰", 1)]} for text in (TEXT, "")]
    file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": as_bytes(rows)}
    page.locator("[name=file]").set_input_files(file)
    page.locator("[name=use][value=gold]").check()
    press("Read the file")
    expect(page.get_by_role("alert")).to_contain_text("帖子, triples")
    page.get_by_label("Text column").select_option("帖子")
    press("Read the file again")
    expect(page.locator(".examples .marked .positive")).to_have_text("很清晰")
    expect(page.get_by_text("Rows with no text: 1")).to_be_visible()
    assert (serious_findings(page), export(team)) == ([], [])
    press("Import labels")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download every line").first.click()
    assert "a.jsonl,2" in download.value.path().read_text()
    assert [row["triples"] for row in export(team)] == [rows[0]["triples"]]
