"""The controls that come from a scheme, and how many actions an answer takes with them."""

import pytest
from django.test import RequestFactory
from playwright.sync_api import expect

from annotation.editor.preview import preview_page
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of
from annotation.models import Project, Suggestion
from annotation.pairs import Pair
from annotation.projects.settings import change_settings
from tests.browser.helpers import (
    drag,
    exported,
    mark,
    press,
    serious_findings,
    submit,
    wait_for_item,
    wait_until_saved,
)
from tests.factories import answer, make_project, take, triple

TEXT = "老王说物流很快，就是太贵"
COUNT_ACTIONS = """
window.actions = 0;
addEventListener("pointerdown", () => actions++, true);
addEventListener("keydown", (event) => event.key === "Shift" || actions++, true);
"""


@pytest.fixture
def start(visit):
    def open_editor(texts=(TEXT,), options=None, suggested=None, **settings):
        team = make_project(list(texts), **settings)
        if suggested:
            item = team.project.items.get()
            Suggestion.objects.create(item=item, method="x", answer=suggested, confidence=1)
        page = visit(team.annotators[0], team.project, **options or {})
        wait_for_item(page)
        page.evaluate(COUNT_ACTIONS)
        return team, page

    return open_editor


def marks_of(team, *keys):
    return [tuple(each[key] for key in keys) for each in exported(team)[0]["triples"]]


def choice(name, options, **rest):
    return {"name": name, "type": "choice", "options": options} | rest


def actions(page):
    return page.evaluate("actions")


def test_a_triple_takes_four_actions_and_a_quadruple_five(start):
    _, page = start(kind="triple")
    mark(page, "物流", "很快", 1)
    submit(page)
    assert actions(page) == 4
    team, page = start(preset="quadruple")
    mark(page, "物流", "很快", 1)
    assert serious_findings(page) == []
    press(page, "7")
    expect(page.locator("#marks .value")).to_have_text("Category 物流")
    submit(page)
    assert actions(page) == 5
    assert marks_of(team, "target", "phrase", "category") == [("物流", "很快", "物流")]


def test_a_right_suggestion_takes_one_key_and_a_partial_one_only_what_it_lacks(start):
    fast, dear = triple(TEXT, "物流", "很快", 1), triple(TEXT, None, "太贵", -1)
    marks = [fast | {"category": "物流"}, dear | {"category": "价格"}]
    team, page = start(preset="quadruple", suggested={"label": "mixed", "triples": marks})
    submit(page)
    assert actions(page) == 1
    assert marks_of(team, "category") == [("物流",), ("价格",)]
    marks[0]["category"] = None
    team, page = start(preset="quadruple", suggested={"label": "mixed", "triples": marks})
    press(page, "Enter")
    expect(page.locator("#hint [data-case=missing]")).to_have_text(
        "“Category” still needs a value."
    )
    press(page, "7")
    submit(page)
    assert marks_of(team, "category") == [("物流",), ("价格",)]


def test_a_hundred_categories_are_found_by_initials_letters_or_characters(start):
    things = ["屏幕", "電池", "键盘", "重量", "物流", "客服", "外壳", "系统", "内存", "银行"]
    ways = ["价格", "质量", "性能", "外观", "易用", "便携", "连接", "速度", "其他", "DESIGN"]
    field = choice("category", [f"{thing}#{way}" for thing in things for way in ways])
    team, page = start(kind="triple", scheme={"mark_fields": [field]})
    mark(page, "物流", "很快", 1)
    page.keyboard.type("wlsd")
    assert serious_findings(page) == []
    press(page, "Enter")
    assert actions(page) == 8
    for word, typed, keys in [("老", "dcdes", ["1"]), ("王", "yh", ["ArrowDown", "Enter"])]:
        mark(page, None, word, 1)
        page.keyboard.type(typed)
        press(page, *keys)
    mark(page, None, "太贵", -1)
    page.keyboard.type("vvv")
    expect(page.get_by_text("No option matches.")).to_be_visible()
    page.fill(".control input", "重量价")
    page.get_by_role("button", name="重量#价格").click()
    submit(page)
    found = [category for (category,) in marks_of(team, "category")]
    assert found == ["電池#DESIGN", "银行#质量", "物流#速度", "重量#价格"]


def test_valence_and_arousal_take_one_click_or_a_key_each_and_give_the_polarity(start):
    team, page = start(preset="dimensional")
    expect(page.locator("[data-action=polarity]")).to_have_count(0)
    drag(page, "太贵")
    press(page, "3", "6", "5", "e", "e", "e", "Minus")
    page.evaluate("actions = 0")
    drag(page, "物流")
    drag(page, "很快")
    box = page.locator(".plane").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 5.75 / 8, box["y"] + box["height"] * 3 / 8)
    press(page, "7")
    assert actions(page) == 4
    drag(page, "就是")
    press(page, "5", "e", "1")
    assert serious_findings(page) == []
    submit(page)
    assert marks_of(team, "valence", "arousal", "category", "polarity") == [
        (6.75, 6, "物流", 1),
        (5, None, "整体", 0),
        (3, 5.75, "价格", -1),
    ]


def test_a_grid_is_filled_by_going_only_to_the_mentioned_rows(start):
    rows = [f"方面{number}" for number in range(1, 31)]
    grid = {"name": "aspects", "type": "grid", "rows": rows, "options": [1, -1, 0]}
    team, page = start([TEXT, "无"], kind="sentence", scheme={"labels": [], "fields": [grid]})
    press(page, "Shift+KeyK", "1", "Shift+KeyR", "2")
    assert actions(page) == 4
    press(page, "Shift+KeyB", "3", "Shift+KeyB", "1", "Shift+KeyC", "1", "0")
    page.get_by_role("group", name="方面5").get_by_title("Negative").click()
    assert serious_findings(page) == []
    submit(page)
    wait_for_item(page, "无")
    press(page, "1")
    submit(page)
    filled = {"方面2": 0, "方面5": -1, "方面11": 1, "方面18": -1, "方面28": 1}
    assert [row["aspects"] for row in exported(team)] == [filled, {}]
    press(page, "h")
    expect(page.locator("#history-dialog li")).to_contain_text(["Nothing marked", "方面2 Neutral"])


def test_a_stance_takes_one_key_under_its_column_and_no_other_column_is_sent(start):
    team, page = start([{"text": TEXT, "target": "<b>快递</b>", "stars": "五星"}], preset="stance")
    expect(page.locator("#columns dd")).to_have_text("<b>快递</b>")
    assert take(team.annotators[0], team.project)["columns"] == {"target": "<b>快递</b>"}
    assert serious_findings(page) == []
    submit(page, "2")
    assert actions(page) == 1
    assert exported(team)[0]["label"] == "against"


def test_a_number_takes_one_key_or_one_click_and_may_be_typed(start):
    score = {"name": "score", "type": "number", "min": 0, "max": 100}
    team, page = start("甲乙丙", kind="sentence", scheme={"labels": [], "fields": [score]})
    submit(page, "7")
    wait_for_item(page, "乙")
    box = page.locator(".plane").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.25, box["y"] + 5)
    wait_for_item(page, "丙")
    assert actions(page) == 2
    page.fill(".exact input", "101")
    press(page, "Enter")
    expect(page.locator(".exact input")).to_be_focused()
    page.fill(".exact input", "0")
    press(page, "Enter")
    submit(page)
    assert [row["score"] for row in exported(team)] == [70, 25, 0]


def test_many_labels_are_searched_for_on_each_item(start):
    labels = [f"类别{chr(0x4E00 + number)}" for number in range(98)] + ["退货", "none"]
    team, page = start("甲乙", kind="sentence", scheme={"labels": labels})
    page.keyboard.type("th")
    submit(page)
    wait_for_item(page, "乙")
    expect(page.locator(".control input")).to_be_focused()
    submit(page, "Space")
    assert [row["label"] for row in exported(team)] == ["退货", "none"]


def test_item_fields_follow_the_label_and_survive_a_reload_undo_and_revision(start):
    sarcasm = choice("sarcasm", [{"name": "yes", "description": "说反话"}, "no"])
    topics = choice("topics", ["价格", "物流", "服务"], type="choices", required=False)
    scheme = {"fields": [sarcasm, choice("old", ["a"], hidden=True), topics]}
    team, page = start([TEXT, "广告"], kind="sentence", scheme=scheme)
    expect(page.locator("#composer").get_by_text("说反话")).to_be_visible()
    expect(page.locator("[data-field=old]")).to_be_hidden()
    press(page, "3", "Enter")
    expect(page.locator("#hint [data-case=missing]")).to_contain_text("sarcasm")
    press(page, "2", "1", "2", "3", "z")
    assert serious_findings(page) == []
    page.reload()
    submit(page)
    wait_for_item(page, "广告")
    press(page, "v", "4")
    wait_until_saved(page)
    press(page, "b", "b", "e", "1")
    submit(page)
    first, second = sorted(exported(team), key=lambda row: row["label"])
    assert (first["label"], first["sarcasm"], first["topics"]) == ("mixed", "yes", ["价格", "物流"])
    assert (second["label"], second["sarcasm"]) == ("void", None)


def test_a_holder_is_picked_before_or_after_its_key_and_added_to_a_mark(start):
    team, page = start(preset="holder")
    drag(page, "老王")
    press(page, "w")
    mark(page, "物流", "很快", 1)
    mark(page, None, "太贵", -1)
    press(page, "m", "w")
    drag(page, "老王")
    press(page, "2")
    submit(page)
    assert marks_of(team, "holder_span", "phrase") == [([0, 2], "很快"), ([0, 2], "太贵")]


def test_a_mark_may_lack_its_phrase_have_a_typed_target_or_no_span_at_all(start):
    team, page = start(preset="targets")
    mark(page, None, "物流", 1)
    press(page, "t")
    page.keyboard.type("那家 店")
    press(page, "Enter", "2", "i", "3")
    assert serious_findings(page) == []
    submit(page)
    assert set(marks_of(team, "target", "phrase", "polarity")) == {
        ("物流", None, 1),
        ("那家 店", None, -1),
        (None, None, 0),
    }
    press(page, "b")
    expect(page.locator("#marks")).to_contain_text("那家 店")


def test_marks_need_no_label_or_one_of_the_projects_own(start):
    team, page = start([TEXT, "无"], kind="triple", scheme={"labels": []})
    mark(page, "物流", "很快", 1)
    submit(page)
    submit(page, "Space")
    assert [len(row["triples"]) for row in exported(team)] == [1, 0]
    team, page = start(kind="triple", scheme={"labels": ["row", "事实"]})
    press(page, "2")
    mark(page, "物流", "很快", 1)
    submit(page)
    assert exported(team)[0]["label"] == "事实"


def test_a_candidate_word_is_asked_for_its_fields(start):
    strength = {"name": "strength", "type": "number", "min": 1, "max": 5}
    scheme = {"mark_fields": [strength]}
    team, page = start(kind="word", scheme=scheme, pairs=[Pair("贵", "D1")])
    press(page, "2", "1")
    submit(page)
    [word] = exported(team)[0]["words"]
    assert (word["word"], word["polarity"], word["strength"]) == ("贵", -1, 1)


def test_the_scheme_changes_under_an_open_page_and_no_answer_is_lost(start):
    scheme = {"mark_fields": [choice("category", ["价格", "物流"])]}
    options = {"failing_requests": True}
    team, page = start([TEXT, TEXT + "了"], options, kind="triple", scheme=scheme)
    page.context.set_offline(True)
    mark(page, None, "太贵", -1)
    press(page, "1", "Enter")
    mark(page, None, "很快", 1)
    category = choice("category", [{"name": "价格", "hidden": True}, "物流", "速度"])
    added = choice("sarcasm", ["yes", "no"], required=False)
    change_settings(
        team.organizer, team.project.pk, scheme={"mark_fields": [category], "fields": [added]}
    )
    page.context.set_offline(False)
    expect(page.locator("[data-field=category] .option")).to_have_text(["物流 2", "速度 3"])
    press(page, "3", "2")
    submit(page)
    found = [(row["triples"][0]["category"], row["sarcasm"]) for row in exported(team)]
    assert found == [("价格", None), ("速度", "no")]


def test_a_grid_keeps_its_turn_and_its_letters_among_other_fields(start):
    grid = {"name": "aspects", "type": "grid", "rows": ["位置", "口味"], "options": [1, -1]}
    scheme = {"labels": [], "fields": [grid, choice("stars", ["few", "many"])]}
    team, page = start(kind="sentence", scheme=scheme)
    expect(page.locator(".control:not([data-idle])")).to_have_attribute("data-field", "aspects")
    press(page, "e", "1", "Shift+B", "2")
    submit(page)
    assert [(row["aspects"], row["stars"]) for row in exported(team)] == [({"口味": -1}, "few")]


def test_a_refused_answer_is_reopened_without_what_the_scheme_has_lost(start):
    def fields(rows, tags, last):
        grid = {"name": "aspects", "type": "grid", "rows": rows, "options": [1, -1]}
        return {"labels": [], "fields": [grid, choice("tags", tags) | {"type": "choices"}, last]}

    old = fields(["位置", "口味"], ["a", "b"], choice("stars", ["few", "many"]))
    team, page = start(options={"failing_requests": True}, kind="sentence", scheme=old)
    press(page, "Shift+A", "1", "Shift+B", "2", "e", "1", "2", "e", "1")
    new = fields(["口味"], ["b", "c"], {"name": "stars", "type": "number", "min": 1, "max": 5})
    change_settings(team.organizer, team.project.pk, scheme=new)
    press(page, "Enter")
    expect(page.locator("#scheme-notice")).to_contain_text("has changed the scheme")
    page.locator("#refusals [data-action=reopen]").click()
    press(page, "4")
    submit(page)
    [row] = exported(team)
    assert (row["aspects"], row["tags"], row["stars"]) == ({"口味": -1}, ["b"], 4)


def test_the_ruling_page_shows_the_column_and_composes_with_fields(visit):
    scheme = {"context": ["event"], "fields": [choice("sarcasm", ["yes", "no"])]}
    texts = [{"text": TEXT, "event": "双十一"}]
    team = make_project(texts, kind="sentence", scheme=scheme, arbitration="review")
    for user, label in zip(team.annotators, ["positive", "negative"], strict=True):
        answer(user, team.project, {"label": label, "sarcasm": "no"})
    page = visit(team.organizer, team.project, "rulings")
    wait_for_item(page)
    expect(page.locator("#columns dd")).to_have_text("双十一")
    press(page, "m", "3")
    page.locator("#composer [data-field=sarcasm] .option").first.click()
    press(page, "Enter")
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()
    [row] = exported(team, "gold")
    assert (row["label"], row["sarcasm"]) == ("mixed", "yes")


def test_the_preview_is_the_real_composer_and_stores_nothing(live_server, new_page):
    project = Project(kind="triple", scheme_json=scheme_of(PRESETS["quadruple"].kind))
    response = preview_page(RequestFactory().get("/"), project, TEXT)
    page, requested = new_page(), []
    reply = {"body": response.content, "headers": {**response.headers}}
    page.route("**/preview/", lambda route: route.fulfill(**reply))
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{live_server.url}/preview/")
    wait_for_item(page, TEXT)
    mark(page, "物流", "很快", 1)
    press(page, "7", "Enter")
    expect(page.locator("#result code")).to_contain_text('"category":"物流"')
    assert page.evaluate("localStorage.length") == 0
    assert [url for url in requested[1:] if "/static/" not in url] == []
    assert serious_findings(page) == []
