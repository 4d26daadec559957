"""Answering each kind of item."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    drag,
    exported,
    mark,
    press,
    sentence,
    submit,
    tinted,
    triples_of,
    wait_for_item,
    wait_until_saved,
)
from tests.factories import answer, make_project, triple

MIXED = "屏幕很亮，电池不耐用，就是太贵"
PLAIN = "今天下午三点发货"


@pytest.fixture
def start(visit):
    def open_editor(texts, **settings):
        team = make_project(texts, **settings)
        page = visit(team.annotators[0], team.project)
        wait_for_item(page)
        return team, page

    return open_editor


def suggest(page, row):
    """Put a known suggestion in the server's replies, whatever the methods would say."""

    def add_suggestion(route):
        reply = route.fetch().json()
        for assignment in reply["held"]:
            assignment["suggestion"] = row
        route.fulfill(json=reply)

    page.route("**/next/*", add_suggestion)
    page.reload()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()


def test_a_triple_takes_two_drags_a_polarity_key_and_enter(start):
    team, page = start([MIXED])
    drag(page, "屏幕")
    drag(page, "很亮")
    press(page, "1", "Enter")
    expect(page.get_by_text("Nothing to label right now")).to_be_visible()
    [row] = exported(team)
    assert (row["label"], row["triples"]) == ("positive", [triple(MIXED, "屏幕", "很亮", 1)])


def test_marks_can_be_implicit_share_a_target_flip_and_go(start):
    team, page = start([MIXED])
    mark(page, "屏幕", "很亮", 1)
    drag(page, "不耐用")
    press(page, "r", "1", "f")
    mark(page, None, "太贵", -1)
    mark(page, "电池", "就是", 1)
    press(page, "x")
    expect(page.locator("#marks li").nth(1)).to_contain_text("− Negative", use_inner_text=True)
    submit(page)
    [row] = exported(team)
    assert row["label"] == "mixed"
    assert triples_of(row) == [("屏幕", "很亮", 1), ("屏幕", "不耐用", -1), (None, "太贵", -1)]


def test_a_second_target_takes_the_last_phrase_with_one_key(start):
    team, page = start(["屏幕和电池都很差"])
    mark(page, "屏幕", "很差", -1)
    drag(page, "电池")
    press(page, "a")
    submit(page)
    assert triples_of(exported(team)[0]) == [("屏幕", "很差", -1), ("电池", "很差", -1)]


def test_a_label_against_the_marks_is_warned_of_and_kept(start):
    team, page = start([MIXED])
    mark(page, "屏幕", "很亮", 1)
    press(page, "2")
    expect(page.get_by_text("does not match the marks")).to_be_visible()
    submit(page)
    assert exported(team)[0]["label"] == "negative"


def test_a_selection_without_a_polarity_is_not_submitted_away(start):
    team, page = start([MIXED])
    mark(page, "屏幕", "很亮", 1)
    drag(page, "太贵")
    press(page, "Enter", "Space")
    expect(page.get_by_text("Give the selection a polarity first")).to_be_visible()
    assert exported(team) == []


@pytest.mark.parametrize(("kind", "label"), [("triple", "none"), ("word", "usable")])
def test_a_neutral_sentence_takes_one_key(start, kind, label):
    team, page = start([PLAIN], kind=kind)
    submit(page, "Space")
    assert [row["label"] for row in exported(team)] == [label]


def test_each_label_key_submits_a_sentence_at_once(start):
    team, page = start(["很好", "很差", "有好有坏", PLAIN], kind="sentence")
    keys = {"很好": "1", "很差": "2", "有好有坏": "3", PLAIN: "Space"}
    for _ in keys:
        submit(page, keys[wait_for_item(page)])
    labels = {row["text"]: row["label"] for row in exported(team)}
    assert labels == {"很好": "positive", "很差": "negative", "有好有坏": "mixed", PLAIN: "none"}


def test_opinion_words_take_a_drag_and_a_key_each(start):
    team, page = start([MIXED], kind="word", allow_neutral=True)
    mark(page, None, "耐用", 1)
    mark(page, None, "贵", -1)
    mark(page, None, "亮", 0)
    submit(page)
    [row] = exported(team)
    words = [(word["word"], word["word_span"], word["polarity"]) for word in row["words"]]
    assert words == [("亮", [3, 4], 0), ("耐用", [8, 10], 1), ("贵", [14, 15], -1)]


@pytest.mark.parametrize(
    ("key", "label", "triples"),
    [("Enter", "positive", [("屏幕", "很亮", 1)]), ("Space", "none", [])],
)
def test_a_suggestion_is_accepted_or_turned_down_with_one_key(start, key, label, triples):
    team, page = start([MIXED])
    suggest(page, {"label": "positive", "triples": [triple(MIXED, "屏幕", "很亮", 1)]})
    submit(page, key)
    [row] = exported(team)
    assert (row["label"], triples_of(row)) == (label, triples)


def test_void_takes_a_reason_and_drops_the_marks(start):
    team, page = start([MIXED])
    mark(page, "屏幕", "很亮", 1)
    press(page, "v", "4")
    wait_until_saved(page)
    [row] = exported(team)
    assert (row["label"], row["reason"], row["triples"]) == ("void", "advert", [])


def test_a_skip_takes_a_reason_and_can_be_taken_back(start):
    team, page = start([PLAIN])
    press(page, "k", "n")
    page.keyboard.type("no idea 12")
    with page.expect_response("**/skip/*") as skipped:
        press(page, "Enter")
    assert skipped.value.ok
    assert skipped.value.request.post_data_json == {"reason": "no idea 12"}
    expect(page.get_by_text("Nothing to label right now")).to_be_visible()
    press(page, "b")
    submit(page, "Space")
    assert [row["label"] for row in exported(team)] == ["none"]


def test_undo_steps_back_through_marks_and_then_to_the_last_answer(start):
    team, page = start([MIXED, PLAIN])
    mark(page, "屏幕", "很亮", 1)
    submit(page)
    wait_for_item(page, PLAIN)
    mark(page, None, "发货", 1)
    press(page, "z", "z")
    expect(page.locator("#marks li")).to_have_count(0)
    press(page, "Control+z")
    wait_for_item(page, MIXED)
    assert tinted(page, "positive") == "很亮"
    mark(page, None, "太贵", -1)
    submit(page)
    expect(sentence(page)).to_have_text(PLAIN)
    [row] = exported(team)
    assert (row["label"], len(row["triples"])) == ("mixed", 2)


def test_keys_work_with_an_input_method_on_but_never_while_typing(start):
    team, page = start([MIXED], kind="sentence")
    devtools = page.context.new_cdp_session(page)

    def press_through_input_method(code):
        key = {"key": "Process", "code": code, "windowsVirtualKeyCode": 229}
        devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **key})
        devtools.send("Input.dispatchKeyEvent", {"type": "keyUp", **key})

    press_through_input_method("KeyN")
    devtools.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    press_through_input_method("Digit1")
    press_through_input_method("Enter")
    devtools.send("Input.insertText", {"text": "你"})
    page.keyboard.type("1 v")
    expect(page.locator("#note")).to_be_focused()
    press(page, "Enter")
    press_through_input_method("KeyQ")
    devtools.send("Input.imeSetComposition", {"text": "ma", "selectionStart": 2, "selectionEnd": 2})
    press_through_input_method("Digit1")
    press_through_input_method("Enter")
    devtools.send("Input.insertText", {"text": "吗"})
    expect(page.locator("#question")).to_be_focused()
    expect(page.locator("#question")).to_have_value("吗")
    press(page, "Escape")
    expect(sentence(page)).to_have_text(MIXED)
    with page.expect_request("**/answer/*") as sent:
        press_through_input_method("Digit2")
    wait_until_saved(page)
    assert sent.value.post_data_json["note"] == "你1 v"
    assert [row["label"] for row in exported(team)] == ["negative"]


def test_enter_submits_after_a_button_was_clicked(start):
    team, page = start([MIXED])
    drag(page, "太贵")
    page.locator("[data-action=polarity].negative").click()
    page.locator("[data-action=label].mixed").click()
    submit(page)
    assert exported(team)[0]["label"] == "mixed"


def test_the_second_person_sees_nothing_of_the_first_answer(visit):
    team = make_project([MIXED])
    first, second = team.annotators
    row = {"triples": [triple(MIXED, "屏幕", "很亮", 1)], "note": "a private remark"}
    answer(first, team.project, row)
    page = visit(second, team.project)
    wait_for_item(page, MIXED)
    with page.expect_response("**/next/*") as asked:
        page.reload()
    wait_for_item(page, MIXED)
    for received in (asked.value.text(), page.content()):
        assert "private remark" not in received
        assert "phrase_span" not in received
    expect(page.locator("#marks li, #bands *, [aria-pressed=true]")).to_have_count(0)


def test_a_sentence_is_shown_between_its_neighbours(start):
    _, page = start(["昨天到货。屏幕很亮。明天再试。"], split="auto")
    submit(page, "Space")
    wait_for_item(page, "屏幕很亮。")
    expect(page.locator(".context")).to_have_text(["昨天到货。", "明天再试。"])


def test_the_scripts_and_styles_stay_under_130_kb(start):
    _, page = start([PLAIN])
    sizes = page.evaluate(
        """performance.getEntriesByType("resource")
            .filter((each) => /\\.(js|css)$/.test(each.name)).map((each) => each.decodedBodySize)"""
    )
    assert 10_000 < sum(sizes) < 130_000
