"""No answer is lost, and none is given by accident."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.models import Judgment
from annotation.projects.services import remove_member
from tests import PASSWORD
from tests.browser.helpers import (
    click_again,
    drag,
    ends_of,
    exported,
    fill_login,
    log_in,
    mark,
    press,
    sentence,
    stopped_clock,
    submit,
    switch_login,
    tinted,
    wait_for_item,
    wait_until_saved,
)
from tests.factories import answer, make_project

TEXTS = ["屏幕很亮，电池不耐用，就是太贵", "今天下午三点发货", "包装很结实"]


@pytest.fixture
def start(visit):
    def open_editor(**settings):
        team = make_project(TEXTS, **settings)
        page = visit(team.annotators[0], team.project, failing_requests=True)
        page.on("dialog", lambda dialog: dialog.accept())
        wait_for_item(page, TEXTS[0])
        return team, page

    return open_editor


def mark_three(page):
    mark(page, "屏幕", "很亮", 1)
    mark(page, "电池", "不耐用", -1)
    mark(page, None, "太贵", -1)


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    wait_for_item(tab)
    return tab


def labels_of(team):
    return {row["text"]: row["label"] for row in exported(team)}


def test_unsubmitted_marks_survive_a_reload(start):
    _, page = start()
    mark_three(page)
    drag(page, "就是")
    page.fill("#note", "再看看")
    page.reload()
    expect(page.locator("#marks li")).to_have_count(3)
    expect(page.locator("#note")).to_have_value("再看看")
    assert tinted(page, "picked") == "就是"


def test_three_triples_survive_an_expired_login(start):
    team, page = start()
    mark_three(page)
    Session.objects.all().delete()
    press(page, "Enter")
    expect(page.locator("#saving")).to_contain_text("Not yet saved: 1")
    page.get_by_role("link", name="Log in again").click()
    fill_login(page, team.annotators[0].username, PASSWORD)
    wait_for_item(page, TEXTS[1])
    wait_until_saved(page)
    assert [len(row["triples"]) for row in exported(team)] == [3]


def test_logging_in_from_another_tab_lets_waiting_answers_through(start, live_server):
    team, page = start()
    page.context.clear_cookies()
    press(page, "Space")
    expect(page.get_by_role("link", name="Log in again")).to_be_visible()
    log_in(page.context.new_page(), live_server.url, team.annotators[0].username, PASSWORD)
    wait_until_saved(page)
    assert labels_of(team) == {TEXTS[0]: "none"}


def test_work_goes_on_without_a_connection_and_revisions_keep_their_order(start):
    team, page = start()
    page.context.set_offline(True)
    mark_three(page)
    press(page, "Enter")
    wait_for_item(page, TEXTS[1])
    press(page, "Space", "b", "1", "Enter")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    expect(page.locator("#saving")).to_contain_text("Not yet saved: 3")
    assert exported(team) == []
    page.context.set_offline(False)
    wait_until_saved(page)
    assert labels_of(team) == {TEXTS[0]: "mixed", TEXTS[1]: "positive"}


def test_an_answer_that_the_server_fails_on_survives_a_reload_and_blocks_no_other(start):
    team, page = start(kind="sentence")
    page.route(
        "**/answer/*",
        lambda route: (
            route.fulfill(status=500)
            if route.request.post_data_json["label"] == "mixed"
            else route.continue_()
        ),
    )
    press(page, "3")
    expect(page.locator("#error").get_by_text("There was a server error")).to_be_visible()
    page.reload()
    wait_for_item(page, TEXTS[1])
    press(page, "Space")
    expect(page.locator("#saving")).to_contain_text("Not yet saved: 1")
    assert labels_of(team) == {TEXTS[1]: "none"}
    page.unroute("**/answer/*")
    page.reload()
    wait_until_saved(page)
    assert labels_of(team) == {TEXTS[0]: "mixed", TEXTS[1]: "none"}


def test_enter_twice_on_a_slow_link_gives_one_answer(start):
    team, page = start()
    held_back = []
    page.route("**/answer/*", lambda route: held_back.append(route))
    mark_three(page)
    press(page, "Enter", "Enter")
    wait_for_item(page, TEXTS[1])
    press(page, "Enter")
    expect(page.locator("#saving")).to_contain_text("Not yet saved: 1")
    [route] = held_back
    route.continue_()
    wait_until_saved(page)
    assert labels_of(team) == {TEXTS[0]: "mixed"}


def test_a_key_that_bounces_or_is_held_down_answers_one_item(start):
    team, page = start(kind="sentence")
    with stopped_clock(page):
        press(page, "1")
        page.keyboard.down("1")
        expect(page.get_by_text("That key was ignored")).to_be_visible()
    wait_for_item(page, TEXTS[1])
    page.keyboard.down("1")
    wait_until_saved(page)
    expect(sentence(page)).to_have_text(TEXTS[1])
    assert labels_of(team) == {TEXTS[0]: "positive"}


@pytest.mark.parametrize(
    ("choice", "label"), [("Open it again", "negative"), ("Discard it", "positive")]
)
def test_a_stale_tab_is_told_and_the_person_decides(start, choice, label):
    team, page = start(kind="sentence")
    stale = second_tab(page)
    submit(page, "1")
    press(stale, "2")
    expect(stale.get_by_text("This answer was not saved")).to_be_visible()
    stale.reload()
    expect(stale.locator(".refusal")).to_contain_text(TEXTS[0])
    assert labels_of(team) == {TEXTS[0]: "positive"}
    stale.get_by_role("button", name=choice).click()
    press(stale, "Enter")
    wait_until_saved(stale)
    expect(stale.locator(".refusal")).to_have_count(0)
    assert labels_of(team) == {TEXTS[0]: label}


def test_a_refused_answer_is_shown_with_its_marks_and_can_be_sent_again(start):
    team, page = start()
    page.route("**/answer/*", lambda r: r.fulfill(status=400, json={"detail": "No good."}), times=1)
    mark_three(page)
    press(page, "Enter")
    expect(page.locator(".refusal")).to_contain_text("No good.")
    expect(page.locator(".refusal .mark")).to_have_count(3)
    page.get_by_role("button", name="Open it again").click()
    submit(page)
    assert labels_of(team) == {TEXTS[0]: "mixed"}


def test_another_tab_sends_what_a_closed_tab_left(start):
    team, page = start(kind="sentence")
    other = second_tab(page)
    page.route("**/answer/*", lambda route: route.abort())
    press(page, "1")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    page.close()
    wait_until_saved(other)
    assert labels_of(team) == {TEXTS[0]: "positive"}


def test_the_next_person_at_this_browser_gets_none_of_the_waiting_work(start, live_server):
    team, page = start()
    editor = page.url
    page.context.clear_cookies()
    press(page, "Space")
    wait_for_item(page, TEXTS[1])
    mark(page, None, "发货", 1)
    log_in(page, live_server.url, team.annotators[1].username, PASSWORD)
    page.goto(editor)
    wait_for_item(page)
    wait_until_saved(page)
    expect(page.locator("#marks li")).to_have_count(0)
    assert exported(team) == []


def test_a_tab_stops_under_another_login_and_sends_when_its_owner_is_back(start):
    team, page = start(kind="sentence")
    owner, other = team.annotators
    switch_login(page, other)
    press(page, "1")
    expect(page.get_by_text(f"This page belongs to {owner.username}")).to_be_visible()
    expect(sentence(page)).to_be_hidden()
    press(page, "2")
    assert not team.project.members.get(user=other).assignments.exists()
    switch_login(page, owner)
    wait_until_saved(page)
    wait_for_item(page, TEXTS[1])
    assert [(row["annotator"], row["label"]) for row in exported(team)] == [
        (owner.username, "positive")
    ]


def test_someone_removed_is_told_why_a_revision_was_not_saved(start):
    team, page = start(kind="sentence")
    submit(page, "1")
    answer(team.annotators[1], team.project, "positive")
    remove_member(team.organizer, team.project.pk, team.annotators[0].username)
    press(page, "b", "2")
    expect(page.locator(".refusal")).to_contain_text("You were removed from this project")
    assert [row["label"] for row in exported(team, "gold")] == ["positive"]


def test_someone_removed_hands_in_the_item_on_screen_and_is_shown_no_more(start):
    team, page = start(kind="sentence")
    remove_member(team.organizer, team.project.pk, team.annotators[0].username)
    submit(page, "1")
    expect(page.locator("#no-item")).to_contain_text("You were removed from this project")
    expect(page.locator("#item")).to_be_hidden()
    assert Judgment.objects.count() == 1


def test_a_revision_that_replaces_nothing_says_so(start):
    team, page = start(kind="sentence", annotators=3)
    submit(page, "1")
    for person in team.annotators[1:]:
        assert answer(person, team.project, "none")["text"] == TEXTS[0]
    press(page, "b", "2")
    expect(page.get_by_text("Your revision of D1 went to an arbiter")).to_be_visible()


def test_a_slow_double_click_answers_one_item_and_marks_no_other(start):
    team, page = start()
    page.get_by_role("button", name="No opinion").click()
    wait_for_item(page, TEXTS[1])
    click_again(page)
    # A dialog's button may lie over the next sentence.
    page.mouse.move(*ends_of(page, "今天")[0])
    click_again(page)
    wait_until_saved(page)
    assert (labels_of(team), tinted(page, "picked")) == ({TEXTS[0]: "none"}, "")


def test_a_reason_key_that_bounces_gives_the_next_item_no_label(start):
    _, page = start()
    with stopped_clock(page):
        press(page, "v", "1", "1")
    wait_for_item(page, TEXTS[1])
    expect(page.locator("#labels [aria-pressed=true]")).to_have_count(0)


@pytest.mark.parametrize(("key", "dialog"), [("o", "source"), ("h", "history"), ("q", "question")])
def test_an_expired_login_is_called_that_in_each_dialog(start, key, dialog):
    _, page = start()
    Session.objects.all().delete()
    press(page, key)
    expect(page.locator(f"#{dialog}-dialog").get_by_text("Your login has expired")).to_be_visible()


def test_a_half_typed_question_stays_with_its_item(start):
    _, page = start(kind="sentence")
    press(page, "q")
    page.keyboard.insert_text("这句")
    press(page, "Escape")
    submit(page, "1")
    expect(page.locator("#question")).to_have_value("")
    press(page, "b")
    expect(page.locator("#question")).to_have_value("这句")
