"""Selecting exactly the characters that were meant."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    boxes_of,
    drag,
    drag_between,
    ends_of,
    exported,
    mark,
    press,
    submit,
    tinted,
    triples_of,
    wait_for_item,
)
from tests.factories import make_project

FAMILY = "👨\u200d👩\u200d👧"


@pytest.fixture
def start(visit):
    def open_editor(text, **options):
        team = make_project([text])
        page = visit(team.annotators[0], team.project, **options)
        wait_for_item(page)
        return team, page

    return open_editor


def spans_of(team):
    [row] = exported(team)
    return [(each["target_span"], each["phrase_span"]) for each in row["triples"]]


@pytest.mark.parametrize(("front", "at"), [("👍", 1), ("𠮷", 1), (FAMILY, 5), ("这款手机", 4)])
def test_offsets_are_code_points_and_highlights_stay_put(start, front, at):
    team, page = start(f"{front}屏幕很清晰")
    mark(page, "屏幕", "很清晰", 1)
    submit(page)
    assert spans_of(team) == [([at, at + 2], [at + 2, at + 5])]
    page.reload()
    expect(page.get_by_text("Nothing to label right now")).to_be_visible()
    press(page, "b")
    assert (tinted(page, "target"), tinted(page, "positive")) == ("屏幕", "很清晰")
    band = page.locator(".band.target").bounding_box()
    assert band["x"] == pytest.approx(boxes_of(page, "屏幕")[0]["x"], abs=1)


def test_a_drag_never_splits_an_emoji_sequence(start):
    team, page = start(f"真棒{FAMILY}啊")
    [box] = boxes_of(page, FAMILY)
    begin, _ = ends_of(page, "真棒")
    drag_between(page, (box["x"] + box["width"] / 2, begin[1]), begin)
    press(page, "1")
    submit(page)
    assert spans_of(team) == [(None, [0, 7])]


def test_spans_after_a_windows_line_end_do_not_drift(start):
    team, page = start("屏幕好\r\n电池差")
    mark(page, "电池", "差", -1)
    submit(page)
    [row] = exported(team)
    assert row["text"][slice(*row["triples"][0]["target_span"])] == "电池"
    assert triples_of(row) == [("电池", "差", -1)]


def test_the_second_mention_of_a_target_stays_the_second(start):
    team, page = start("屏幕很亮，但屏幕太费电")
    drag(page, "屏幕", occurrence=1)
    mark(page, None, "太费电", -1)
    submit(page)
    assert spans_of(team) == [([6, 8], [8, 11])]


def test_dragging_over_a_selection_corrects_it(start):
    team, page = start("这款手机屏幕很清晰")
    drag(page, "机屏幕")
    mark(page, "屏幕", "很清晰", 1)
    submit(page)
    assert spans_of(team) == [([4, 6], [6, 9])]


@pytest.mark.parametrize("by_word", [False, True])
def test_selecting_the_target_again_corrects_it_and_keeps_the_phrase(start, by_word):
    team, page = start("这款手机屏幕很清晰")
    drag(page, "机屏幕")
    drag(page, "很清晰")
    if by_word:
        page.mouse.dblclick(*ends_of(page, "屏幕")[0])
    else:
        drag(page, "屏幕")
    press(page, "1")
    submit(page)
    assert spans_of(team) == [([4, 6], [6, 9])]


def test_a_phrase_can_be_stretched_over_its_target(start):
    team, page = start("这款手机屏幕很清晰")
    drag(page, "屏幕")
    drag(page, "很清晰")
    mark(page, None, "屏幕很清晰", 1)
    submit(page)
    assert spans_of(team) == [([4, 6], [4, 9])]


def test_a_triple_can_be_made_from_the_keyboard_alone(start):
    team, page = start("到了，👍屏幕很清晰，不错")
    press(page, "ArrowDown", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight")
    press(page, "ArrowRight", "Shift+ArrowDown", "1")
    submit(page)
    assert spans_of(team) == [([4, 6], [6, 9])]


def test_a_finger_selects_as_a_mouse_does(start):
    team, page = start("这款手机屏幕很清晰", has_touch=True)
    devtools = page.context.new_cdp_session(page)
    for string in ("屏幕", "很清晰"):
        begin, end = ([{"x": x, "y": y}] for x, y in ends_of(page, string))
        for phase, points in [("touchStart", begin), ("touchMove", end), ("touchEnd", [])]:
            devtools.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": points})
    page.locator("[data-action=polarity].positive").tap()
    expect(page.locator("#marks li")).to_have_count(1)
    submit(page)
    assert spans_of(team) == [([4, 6], [6, 9])]


def test_markup_in_a_sentence_stays_text(start):
    team, page = start("<b>屏幕</b>很<img src=x>亮")
    mark(page, "<b>屏幕</b>", "很<img src=x>亮", 1)
    expect(page.locator("#editor img, #sentence b, #marks b")).to_have_count(0)
    submit(page)
    assert triples_of(exported(team)[0]) == [("<b>屏幕</b>", "很<img src=x>亮", 1)]
