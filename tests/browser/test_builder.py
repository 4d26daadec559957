import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import with_scheme
from annotation.models import Project
from tests.factories import answer, make_project

pytestmark = pytest.mark.django_db(transaction=True)


def new_project_page(visit, live_server, team):
    page = visit(team.organizer, team.project, "settings")
    page.goto(f"{live_server.url}/projects/new/")
    page.fill("[name=name]", "新项目")
    page.check(f"[name=annotators][value={team.annotators[0].username}]")
    return page


def preview(page):
    return page.frame_locator("#scheme-preview iframe:last-child").locator("body")


def created(page):
    page.get_by_role("button", name="Create project").click()
    page.wait_for_url(re.compile("/jobs/"))
    return Project.objects.get(name="新项目")


def test_a_pasted_list_is_previewed_and_survives_a_refusal(visit, live_server):
    page = new_project_page(visit, live_server, make_project(["汤很鲜"]))
    page.check("[name=kind][value=grid]")
    rows = page.locator("[data-list=rows] textarea")
    rows.fill("taste\t口味\t咸淡和鲜味\n\nqueue | 排队\ntaste")
    fault = "Fields of the whole item › aspects › Rows: “taste” is there twice."
    expect(page.locator("#scheme-preview .notice")).to_have_text(fault)
    expect(rows).to_have_class("faulty")
    page.get_by_role("button", name="Create project").click()
    expect(page.locator(".errorlist")).to_contain_text("“taste” is there twice")
    expect(rows).to_have_value("taste | 口味 | 咸淡和鲜味\nqueue | 排队\ntaste")
    rows.fill("taste | 口味 | 咸淡和鲜味\nqueue | 排队")
    expect(preview(page)).to_contain_text("排队")
    expect(rows).to_be_focused()
    assert created(page).scheme_json["fields"] == [
        {
            "name": "aspects",
            "type": "grid",
            "options": [1, -1, 0],
            "rows": [
                {"name": "taste", "title": "口味", "description": "咸淡和鲜味"},
                {"name": "queue", "title": "排队"},
            ],
        }
    ]


def test_the_builder_leaves_each_preset_as_it_is(visit, live_server):
    page = new_project_page(
        visit, live_server, make_project([{"text": "早该这样了", "target": "限行"}])
    )
    for name, preset in PRESETS.items():
        page.check(f"[name=kind][value={name}]")
        built = with_scheme(preset.kind.name, json.loads(page.input_value("[name=scheme]")))
        assert replace(built, spans=()) == replace(preset.kind, spans=())
        assert set(built.spans) == set(preset.kind.spans)


def test_the_organizer_picks_the_column_of_a_stance(visit, live_server):
    page = new_project_page(
        visit, live_server, make_project([{"text": "早该这样了", "话题": "限行"}])
    )
    page.check("[name=kind][value=stance]")
    page.get_by_label("Column", exact=True).select_option("话题")
    expect(preview(page)).to_contain_text("限行")
    assert created(page).scheme.context == ("话题",)


def test_a_copy_is_loaded_into_the_builder(visit, live_server):
    team = make_project(["汤很鲜"], preset="holder", allow_neutral=True)
    page = new_project_page(visit, live_server, team)
    page.check("[name=kind][value=copy]")
    expect(page.get_by_label("Name in files")).to_have_value("holder")
    copy = created(page)
    assert (copy.scheme, copy.allow_neutral) == (team.project.scheme, True)


def test_with_answers_one_adds_and_hides(visit):
    stars = {"name": "stars", "type": "choice", "options": ["1", "2"]}
    team = make_project(["汤很鲜"], "sentence", scheme={"fields": [stars]})
    answer(team.annotators[0], team.project, {"label": "positive", "stars": "2"})
    page = visit(team.organizer, team.project, "settings")
    expect(page.get_by_label("Name in files")).to_be_disabled()
    page.locator("[data-list=options] textarea").fill("1，2，3")
    page.get_by_role("checkbox", name="1", exact=True).uncheck()
    page.get_by_role("button", name="Add a field to items").click()
    page.keyboard.type("why")
    page.locator("[data-list=options] textarea").last.fill("口味")
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    assert Project.objects.get().scheme_json["fields"] == [
        stars | {"options": [{"name": "1", "hidden": True}, "2", "3"]},
        {"name": "why", "type": "choice", "required": False, "options": ["口味"]},
    ]


def test_going_back_shows_the_card_and_the_scheme_that_were_left(visit, live_server):
    page = new_project_page(visit, live_server, make_project(["汤很鲜"]))
    page.check("[name=kind][value=quadruple]")
    page.locator("[data-list=options] textarea").fill("口味\n分量")
    page.goto(f"{live_server.url}/people/")
    page.go_back()
    expect(page.locator("[data-list=options] textarea")).to_have_value("口味\n分量")
    expect(preview(page)).to_contain_text("分量")
    assert created(page).scheme.preset == "quadruple"
