"""The controls that come from a scheme, and how many actions an answer takes with them."""

import pytest
from django.test import RequestFactory
from playwright.sync_api import expect

from annotation.editor.preview import preview_page
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of
from annotation.models import Project
from tests.browser.helpers import (
    exported,
    mark,
    press,
    serious_findings,
    submit,
    wait_for_item,
)
from tests.factories import make_project

TEXT = "老王说物流很快，就是太贵"
COUNT_ACTIONS = """
window.actions = 0;
addEventListener("pointerdown", () => actions++, true);
addEventListener("keydown", (event) => event.key === "Shift" || actions++, true);
"""


@pytest.fixture
def start(visit):
    def open_editor(texts=(TEXT,), options=None, **settings):
        team = make_project(list(texts), **settings)
        page = visit(team.annotators[0], team.project, **options or {})
        wait_for_item(page)
        page.evaluate(COUNT_ACTIONS)
        return team, page

    return open_editor


def marks_of(team, *keys):
    return [tuple(each[key] for key in keys) for each in exported(team)[0]["triples"]]


def test_a_quadruple_takes_five_actions(start):
    team, page = start(preset="quadruple")
    mark(page, "物流", "很快", 1)
    press(page, "7")
    submit(page)
    assert page.evaluate("actions") == 5
    assert marks_of(team, "target", "phrase", "polarity", "category") == [
        ("物流", "很快", 1, "物流")
    ]


def test_the_preview_is_the_real_composer_and_stores_nothing(live_server, new_page):
    project = Project(kind="triple", scheme_json=scheme_of(PRESETS["quadruple"].kind))
    response = preview_page(RequestFactory().get("/"), project, TEXT)
    page, requested = new_page(), []
    page.route(
        "**/preview/",
        lambda route: route.fulfill(body=response.content, headers={**response.headers}),
    )
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{live_server.url}/preview/")
    wait_for_item(page, TEXT)
    mark(page, "物流", "很快", 1)
    press(page, "7", "Enter")
    expect(page.locator("#result code")).to_contain_text('"category":"物流"')
    assert page.evaluate("localStorage.length") == 0
    assert [url for url in requested[1:] if "/static/" not in url] == []
    assert serious_findings(page) == []
