import re

from playwright.sync_api import expect

from annotation.models import Project
from tests.browser.helpers import press, wait_for_item
from tests.factories import answer, export, make_project, make_user, run_jobs, triple

TEXT = "屏幕很亮，就是太贵"


def start(page, team, answers, audit="10"):
    page.goto(re.sub("/projects/.*|/jobs/.*", "/projects/new/", page.url))
    page.fill("[name=name]", f"{answers} answers")
    page.check("[name=kind][value=sentence]")
    for user in team.annotators:
        page.check(f"[name=annotators][value={user.username}]")
    page.get_by_label("Who answers each item").select_option(str(answers))
    page.fill("[name=calibration]", "0")
    page.get_by_text("More settings").click()
    page.get_by_label("Audit of a model").fill(audit)
    page.get_by_role("button", name="Create project").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    team.project = Project.objects.latest("pk")


def release(visit, team):
    page = visit(team.organizer, team.project, "releases")
    page.get_by_role("button", name="Make a release").click()
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    page.wait_for_url(re.compile("/releases/1/"))
    return page


def test_three_people_and_then_a_model_make_gold_and_the_card_says_so(visit):
    team = make_project([TEXT], "sentence", annotators=3)
    start(visit(team.organizer, team.project, "settings"), team, 3)
    for user, label in zip(team.annotators, ("positive", "negative", "mixed"), strict=True):
        answer(user, team.project, label)
    page = visit(team.organizer, team.project, "rulings")
    wait_for_item(page, TEXT)
    press(page, "3")
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()
    page = release(visit, team)
    expect(page.get_by_role("row", name="Annotators: 3 1")).to_be_visible()

    start(page, team, 2, audit="0")
    bot, page = make_user("bot"), visit(team.organizer, team.project, "people")
    page.get_by_label("User name").fill("bot")
    page.get_by_label("Role").select_option("model")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("rowheader", name="bot")).to_contain_text("Model")
    for user in (bot, team.annotators[0]):
        answer(user, team.project, "mixed")
    page = release(visit, team)
    expect(page.get_by_role("row", name="Annotators: 1, and a model 1")).to_be_visible()
    expect(page.get_by_text("helped to make the gold of 1 of the 1 rows")).to_be_visible()


def test_the_ninth_answer_has_its_keys(visit):
    team = make_project([TEXT, TEXT + "了"], annotators=9, answers=9)
    for end, user in enumerate(team.annotators, 1):
        for _ in range(2):
            answer(user, team.project, {"triples": [triple(TEXT, None, TEXT[:end], 1)]})
    page = visit(team.organizer, team.project, "rulings")
    for text, key in ((TEXT, "9"), (TEXT + "了", "P")):
        wait_for_item(page, text)
        press(page, key)
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()
    assert [row["triples"][0]["phrase"] for row in export(team)] == [TEXT, TEXT]
