"""The ruling page asks only about the values that differ."""

import pytest
from playwright.sync_api import expect

from annotation.projects.settings import change_settings
from tests.browser.helpers import press, serious_findings, wait_for_item
from tests.browser.test_rulings import gold_once_done, key_beside
from tests.factories import answer, export, make_project, triple

TEXT = "他说画面很清晰，电池不太耐用"
PICTURE, BATTERY = triple(TEXT, "画面", "很清晰", 1), triple(TEXT, "电池", "不太耐用", -1)
SEVERAL = {
    "labels": ["news", "review", "void"],
    "fields": [
        {
            "name": "aspects",
            "type": "grid",
            "rows": ["位置", "服务", "价格"],
            "options": [1, -1, 0],
        },
        {"name": "tags", "type": "choices", "options": ["反讽", "比较"]},
        {"name": "stars", "type": "number", "min": 0, "max": 5, "tolerance": 1},
    ],
}
REVIEW = {"label": "review", "aspects": {"位置": 1}, "tags": ["比较"], "stars": 4}


@pytest.fixture
def dispute(visit):
    def open_rulings(rows, kind="triple", **scheme):
        arbitration = "review" if len(rows) == 2 else "vote"
        team = make_project([TEXT], kind, arbiters=1, arbitration=arbitration, **scheme)
        for person, row in zip([*team.annotators, *team.arbiters], rows, strict=False):
            answer(person, team.project, row)
        page = visit(team.arbiters[0], team.project, "rulings")
        wait_for_item(page)
        return team, page

    return open_rulings


def scored(mark, category, valence, arousal):
    return mark | {"polarity": None, "category": category, "valence": valence, "arousal": arousal}


def test_a_number_that_nobody_gave_is_shown_as_it_is_typed_and_moves_the_label(dispute):
    rows = [
        {"triples": [scored(PICTURE, "外观", 8, 6), scored(BATTERY, "质量", 6, 5)]},
        {"triples": [scored(PICTURE, "外观", 7, 6), scored(BATTERY, "质量", 2, 4.5)]},
    ]
    team, page = dispute(rows, preset="dimensional")
    expect(page.locator(".part h2")).to_have_text(["They differ on Valence"])
    expect(page.locator("#settled")).to_contain_text("7.5")
    assert serious_findings(page) == []
    press(page, "n", "1", "2", "Enter")
    expect(page.locator("[data-action=rule]")).to_be_disabled()
    press(page, "Backspace", "Backspace", "3")
    expect(page.locator("#outcome > .tag")).to_have_text("Mixed")
    press(page, "Enter")
    row = gold_once_done(team, page)
    found = [(each["polarity"], each["valence"], each["arousal"]) for each in row["triples"]]
    assert (row["label"], found) == ("mixed", [(1, 7.5, 6), (-1, 3, 4.75)])


def test_polarity_and_category_are_a_question_each(dispute):
    rows = [
        {"triples": [BATTERY | {"category": "质量", "polarity": 0}]},
        {"triples": [BATTERY | {"category": "功能"}]},
    ]
    team, page = dispute(rows, preset="quadruple")
    expect(page.locator(".part h2 b")).to_have_text(["Polarity", "Category"])
    press(page, key_beside(page, "Negative"), "Enter")
    press(page, key_beside(page, "质量"), "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], row["triples"]) == ("negative", [BATTERY | {"category": "质量"}])


def test_of_three_answers_only_a_value_without_two_votes_is_asked(dispute):
    rows = [
        {"triples": [scored(PICTURE, "外观", 8, 6), scored(BATTERY, "质量", 2, 5)]},
        {"triples": [scored(PICTURE, "外观", 7, 6), scored(BATTERY, "功能", 3, 5)]},
        {"triples": [scored(BATTERY, "整体", 9, 8)]},
    ]
    team, page = dispute(rows, preset="dimensional")
    expect(page.locator(".part h2 b")).to_have_text(["很清晰", "Category"])
    press(page, key_beside(page, "功能"), "Enter")
    marks = gold_once_done(team, page)["triples"]
    found = [(each["category"], each["valence"], each["arousal"]) for each in marks]
    assert found == [("外观", 7.5, 6), ("功能", 3, 5)]


def test_a_side_keeps_all_its_spans_and_values(dispute):
    scheme = {
        "spans": ["phrase", "holder", {"name": "target", "outside": True}],
        "mark_fields": [{"name": "strength", "type": "number", "min": 1, "max": 3}],
    }
    outside = {"target": "手机", "polarity": -1, "strength": 1}
    rows = [
        {"triples": [PICTURE | {"holder": "他", "strength": 3}, outside]},
        {"triples": [PICTURE | {"strength": 2}]},
    ]
    team, page = dispute(rows, scheme=scheme)
    press(page, key_beside(page, "他"))
    press(page, key_beside(page, "手机"), "Enter")
    marks = gold_once_done(team, page)["triples"]
    found = [(each["target"], each["phrase"], each["holder"], each["strength"]) for each in marks]
    assert found == [("手机", None, None, 1), ("画面", "很清晰", "他", 3)]


def test_a_label_a_row_and_an_option_are_settled_apart(dispute):
    other = {
        "label": "news",
        "aspects": {"位置": 1, "服务": 0},
        "tags": ["反讽", "比较"],
        "stars": 5,
    }
    team, page = dispute([REVIEW, other], "sentence", scheme=SEVERAL)
    expect(page.locator(".part h2 b")).to_have_text(["Aspects · 服务", "tags · 反讽"])
    press(page, key_beside(page, "news"))
    page.locator(".part[aria-current] select").select_option(label="Negative")
    press(page, "ArrowDown")
    press(page, key_beside(page, "Not chosen"), "Enter")
    row = gold_once_done(team, page)
    expected = {"label": "news", "aspects": {"位置": 1, "服务": -1}, "tags": ["比较"], "stars": 4.5}
    assert {name: row[name] for name in expected} == expected


def test_against_void_an_answer_is_one_question(dispute):
    team, page = dispute([{"label": "void"}, REVIEW], "sentence", scheme=SEVERAL)
    expect(page.locator(".part")).to_have_count(1)
    press(page, key_beside(page, "review"))
    row = gold_once_done(team, page)
    assert {name: row[name] for name in REVIEW} == REVIEW


def test_answering_afresh_starts_from_what_is_settled(dispute):
    team, page = dispute([REVIEW, REVIEW | {"stars": 1}], "sentence", scheme=SEVERAL)
    press(page, "m", "Enter")
    expect(page.locator("#hint")).to_contain_text("stars")
    press(page, "2", "Enter")
    row = gold_once_done(team, page)
    assert {name: row[name] for name in REVIEW} == REVIEW | {"stars": 2}


def test_a_field_that_was_added_since_the_page_opened_reaches_the_gold(visit):
    team = make_project([TEXT, TEXT + "了"], "sentence", arbiters=1, arbitration="review")

    def disagree(**values):
        for person, label in zip(team.annotators, ["positive", "negative"], strict=True):
            answer(person, team.project, {"label": label} | values)

    disagree()
    page = visit(team.arbiters[0], team.project, "rulings")
    wait_for_item(page)
    added = {"name": "sarcasm", "type": "choice", "options": ["yes", "no"], "required": False}
    change_settings(team.organizer, team.project.pk, scheme={"fields": [added]})
    disagree(sarcasm="yes")
    press(page, "1")
    expect(page.locator("#settled")).to_contain_text("yes")
    wait_for_item(page)
    press(page, "1")
    expect(page.locator("#no-item")).to_be_visible()
    assert [row["sarcasm"] for row in export(team)] == [None, "yes"]


def test_another_of_many_options_is_found_by_its_initials(dispute):
    options = [
        f"{a}#{b}" for a in ("食物", "饮料", "服务", "环境") for b in ("品质", "价格", "概括")
    ]
    field = {"name": "category", "type": "choice", "options": options}
    rows = [{"triples": [PICTURE | {"category": name}]} for name in options[:2]]
    team, page = dispute(rows, scheme={"mark_fields": [field]})
    assert serious_findings(page) == []
    press(page, "n", "y", "l")
    expect(page.locator("#outcome")).to_contain_text("饮料#品质")
    press(page, "ArrowDown", "Enter")
    assert gold_once_done(team, page)["triples"][0]["category"] == "饮料#价格"
