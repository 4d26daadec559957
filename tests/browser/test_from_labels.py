from playwright.sync_api import expect

from annotation.models import Project
from tests.annotation.exchange.helpers import as_bytes
from tests.annotation.exchange.test_schemes import ROWS
from tests.browser.test_releases import serious_findings
from tests.factories import make_project, run_jobs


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
