from playwright.sync_api import expect

from tests.factories import make_project


def test_the_api_reference_loads_from_this_server_alone_and_makes_calls(visit, live_server):
    team = make_project(["很好"], "sentence")
    page, asked = visit(team.annotators[0], team.project, "guideline"), []
    page.set_default_timeout(60_000)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{live_server.url}/account/")
    page.get_by_role("link", name="API reference").click()
    page.get_by_placeholder("Filter by tag").fill("editor", timeout=60_000)
    page.get_by_text("Get your next item, the same").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("project_id").fill(str(team.project.pk))
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("很好", timeout=30_000)
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
