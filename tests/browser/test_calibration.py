from playwright.sync_api import expect

from annotation.guidelines import guideline_markdown
from tests.browser.helpers import exported, mark, submit, triples_of, wait_for_item
from tests.factories import answer, make_project, triple

TEXTS = ["屏幕很清晰", "周五到货", "电池不耐用"]


def test_a_team_calibrates_meets_and_goes_on(visit):
    team = make_project(TEXTS, annotators=3, calibration=2)
    first, second, _absentee = team.annotators
    answer(second, team.project, {"triples": [triple(TEXTS[0], "屏幕", "清晰", 1)]})
    answer(second, team.project, "none")
    editor = visit(first, team.project)
    wait_for_item(editor, TEXTS[0])
    mark(editor, "屏幕", "很清晰", 1)
    submit(editor)
    wait_for_item(editor, TEXTS[1])
    submit(editor, "Space")
    expect(editor.locator("main")).to_contain_text("calibration", ignore_case=True)

    meeting = visit(team.organizer, team.project, "calibration")
    case = meeting.locator(".case").first
    expect(case).to_contain_text("Pairs that differ: 100%")
    case.locator(".answer-group", has_text="很清晰").get_by_role("button", name="Adopt").click()
    case.get_by_label("Why this answer is correct").fill("程度副词属于短语")
    case.get_by_role("button", name="Make it a guideline example").click()
    expect(case).to_contain_text("Added to the guideline")
    meeting.get_by_role("button", name="Open the project").click()
    expect(meeting.locator("main")).to_contain_text("Unanimous items, which become gold: 1.")
    with meeting.expect_navigation():
        meeting.get_by_role("button", name="Open the project").click()

    team.project.refresh_from_db()
    assert "程度副词属于短语" in guideline_markdown(team.project, "zh-hans")
    gold = [(row["basis"], triples_of(row)) for row in exported(team, "gold")]
    assert gold == [("ruled", [("屏幕", "很清晰", 1)]), ("agreed", [])]
    editor.reload()
    wait_for_item(editor, TEXTS[2])
