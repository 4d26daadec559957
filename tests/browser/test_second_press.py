"""Double clicks, and pages left open in another tab."""

import re

from django.db import transaction
from playwright.sync_api import expect

from analysis.models.learning import Doubt
from analysis.models.lexicons import StoredLexicon
from analysis.models.studies import Study
from annotation.models import Project, Resolution
from tests.analysis.learning.helpers import call, make_team, settle, state_of, switch, texts, truth
from tests.analysis.studies.lab import Lab
from tests.factories import make_project, make_user, run_jobs


def click(page, box, count=1):
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def press(page, name):
    page.evaluate("sessionStorage.clear()")  # No person is as quick as this test.
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_the_second_half_of_a_double_click_does_not_rule_the_next_item(visit):
    team, wrong = make_team(100), texts(100)[4:10:2]
    with transaction.atomic():
        settle(team, 100, lambda text: "negative" if text in wrong else truth(text))
    call(team, "doubts/", {})
    run_jobs()
    assert Doubt.objects.count() > 1
    page = visit(team.organizer, team.project, "doubts")
    box = page.get_by_role("button", name="Use the model's answer").first.bounding_box()
    with page.expect_navigation():
        click(page, box)
    click(page, box, count=2)
    page.reload()
    assert Resolution.objects.count() == 101


def test_a_form_sent_twice_creates_one_project_and_one_study(visit, live_server):
    team = make_project(["很好", "很差"])
    page = visit(team.organizer, team.project, "settings")

    def send_twice(button):
        button.evaluate("""(button) => {
          fetch(button.form.action, {method: "POST", body: new FormData(button.form, button)});
        }""")
        button.click()
        page.wait_for_url(re.compile("/jobs/"))

    page.goto(f"{live_server.url}/projects/new/")
    page.fill("[name=name]", "第二个")
    for person in team.annotators:
        page.check(f"[name=annotators][value={person.username}]")
    send_twice(page.get_by_role("button", name="Create project"))
    assert Project.objects.filter(name="第二个").count() == 1
    page.goto(f"{live_server.url}/corpora/{team.project.corpus_id}/studies/")
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    send_twice(page.locator("form:has([name=family]) button.primary").first)
    assert Study.objects.count() == 1


def test_an_old_settings_tab_undoes_nothing(visit):
    team = make_project(["很好"], "sentence")
    new = visit(team.organizer, team.project, "settings")
    old, older = second_tab(new), second_tab(new)
    new.fill("[name=name]", "新名")
    new.uncheck("[name=offer_mixed]")
    new.fill("[name=new_reason]", "刷单")
    press(new, "Save settings")
    new.get_by_label("刷单").fill("水军")
    press(new, "Save settings")
    press(new, "Archive")

    old.fill("[name=lease_minutes]", "45")
    old.fill("[name=name]", "别名")
    press(old, "Save settings")
    expect(old.locator(".errorlist")).to_contain_text("Someone changed this to “新名”")
    expect(old.locator("[name=offer_mixed]")).not_to_be_checked()
    press(old, "Save settings")
    press(older, "Pause")
    expect(older.get_by_text("This changed after you opened the page.")).to_be_visible()
    project = Project.objects.get()
    assert (project.name, project.lease_minutes, project.state) == ("别名", 45, "archived")
    assert (project.hidden_labels, project.titles) == (["mixed"], {"刷单": "水军"})


def test_saving_learning_settings_keeps_lexicons_of_others_in_their_order(visit):
    team, admin = make_team(2), Lab(make_user(is_superuser=True))
    first, second = admin.upload("泳池,1\n"), admin.upload("泳池,-1\n")
    switch(team, on=True)
    old = visit(team.organizer, team.project, "learning")
    call(team, "learning/", {"lexicons": [second, first]}, admin.user)
    for page, threshold in ((old, 0.7), (second_tab(old), 0.8)):
        page.get_by_text("Threshold, order and lexicons").click()
        page.get_by_label("Minimum confidence").fill(str(threshold))
        press(page, "Save")
        if page.locator(".errorlist").count():
            press(page, "Save")
        run_jobs()
        state = state_of(team)
        assert (state["threshold"], state["lexicons"]) == (threshold, [second, first])


def test_an_old_lexicon_tab_undoes_nothing(visit, live_server):
    team = make_project(["很好"])
    lab = Lab(team.organizer)
    lexicon = lab.upload("泳池,1\n发票,-1\n")
    page = visit(team.organizer, team.project, "settings")
    page.goto(f"{live_server.url}/lexicons/{lexicon}/?edit=泳池")
    old, older = second_tab(page), second_tab(page)
    lab.post(f"lexicons/{lexicon}/words/", {"word": "泳池", "polarity": -1})
    page.get_by_label("Strength", exact=True).fill("9")
    press(page, "Save")
    assert lab.polarities(lexicon)["泳池"] == -1

    press(second_tab(old), "Remove")
    press(old, "Save")
    expect(old.get_by_text("That word was removed")).to_be_visible()
    assert list(lab.polarities(lexicon)) == ["发票"]

    StoredLexicon.objects.update(name="新名")
    older.get_by_text("Rename or delete").click()
    press(older, "Rename")
    assert StoredLexicon.objects.get().name == "新名"
