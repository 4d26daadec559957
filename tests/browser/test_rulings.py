import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.pairs import NewTopic, Pair
from annotation.projects.settings import change_settings
from tests import PASSWORD
from tests.browser.helpers import (
    click_again,
    exported,
    log_in,
    mark,
    press,
    sentence,
    serious_findings,
    stopped_clock,
    submit,
    switch_login,
    tinted,
    triples_of,
    wait_for_item,
)
from tests.factories import answer, disputes, make_project, rule, triple

TEXT = "👨\u200d👩\u200d👧画面很清晰，音质不错，电池不太耐用"
SOUND = ("音质", "不错", 1)
PICTURE = [("画面", "清晰", 1), ("画面", "很清晰", 1), (None, "画面很清晰", 1)]
BATTERY = [("电池", "耐用", 1), ("电池", "太耐用", -1), ("电池", "不太耐用", -1)]


@pytest.fixture
def dispute(visit):
    """Have three people give these rows for each text, and open the arbiter's page."""

    def open_rulings(rows, texts=(TEXT,), kind="triple", settings=None, **options):
        team = make_project(list(texts), kind=kind, arbiters=1, **settings or {})
        for person, row in zip([*team.annotators, *team.arbiters], rows, strict=True):
            for _ in texts:
                answer(person, team.project, row)
        page = visit(team.arbiters[0], team.project, "rulings", **options)
        wait_for_item(page)
        return team, page

    return open_rulings


def rows_with(*parts):
    return [
        {"triples": [triple(TEXT, *each) for each in (SOUND, *marks)]}
        for marks in zip(*parts, strict=True)
    ]


def key_beside(page, shown):
    """Answers come without names and in any order, so read the key off the page."""
    side = page.locator(".part[aria-current] .side").filter(has=page.get_by_text(shown, exact=True))
    return side.locator("kbd").text_content()


def gold_once_done(team, page):
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()
    [row] = exported(team, "gold")
    assert row["basis"] == "ruled"
    return row


def test_one_key_rules_an_item_with_one_open_part(dispute):
    team, page = dispute(rows_with(PICTURE))
    assert (tinted(page, "open"), tinted(page, "positive")) == ("画面很清晰", "不错")
    expect(page.locator("#settled")).to_contain_text("音质")
    expect(page.locator(".part")).to_have_count(1)
    assert not any(person.username in page.content() for person in team.annotators)
    press(page, key_beside(page, "很清晰"))
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == ("positive", [PICTURE[1], SOUND])


def test_several_parts_take_a_key_each_and_the_label_follows(dispute):
    team, page = dispute(rows_with(PICTURE, BATTERY))
    press(page, key_beside(page, "清晰"), "Enter")
    press(page, key_beside(page, "不太耐用"))
    expect(page.locator("#outcome > .tag")).to_have_text("Mixed")
    press(page, "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == ("mixed", [PICTURE[0], SOUND, BATTERY[2]])


def test_one_key_adopts_a_whole_answer(dispute):
    team, page = dispute(rows_with(PICTURE, BATTERY))
    press(page, "qwe"[int(key_beside(page, "很清晰")) - 1])
    assert triples_of(gold_once_done(team, page)) == [PICTURE[1], SOUND, BATTERY[1]]


def test_the_arbiter_can_mark_afresh_on_top_of_the_settled_parts(dispute):
    team, page = dispute(rows_with(PICTURE))
    press(page, "m")
    mark(page, "电池", "不太耐用", -1)
    press(page, "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == ("mixed", [SOUND, BATTERY[2]])


def test_opinion_words_are_ruled_in_the_same_way(dispute):
    rows = [{"words": [{"word": phrase, "polarity": 1}]} for _, phrase, _ in PICTURE]
    team, page = dispute(rows, kind="word")
    press(page, key_beside(page, "清晰"))
    row = gold_once_done(team, page)
    assert (row["label"], [word["word"] for word in row["words"]]) == ("usable", ["清晰"])


def test_an_item_left_for_later_comes_round_again(dispute):
    rows = [{"label": label} for label in ("positive", "negative", "mixed")]
    team, page = dispute(rows, texts=["还行吧", "就那样"], kind="sentence")
    press(page, "k")
    wait_for_item(page, "就那样")
    press(page, key_beside(page, "Negative"))
    expect(page.get_by_text("You have reached the end")).to_be_visible()
    press(page, "r")
    expect(sentence(page)).to_have_text("还行吧")
    assert [(row["text"], row["label"]) for row in exported(team, "gold")] == [
        ("就那样", "negative")
    ]


def test_a_revision_while_the_arbiter_looks_refuses_the_ruling_and_shows_the_change(visit):
    team = make_project([TEXT], arbiters=1)
    editor = visit(team.annotators[0], team.project)
    mark(editor, *PICTURE[0])
    submit(editor)
    for person, marked in [(team.annotators[1], PICTURE[1]), (team.arbiters[0], PICTURE[2])]:
        answer(person, team.project, {"triples": [triple(TEXT, *marked)]})
    page = visit(team.arbiters[0], team.project, "rulings", failing_requests=True)
    wait_for_item(page)
    press(editor, "b", "f")
    submit(editor)

    press(page, key_beside(page, "清晰"))
    expect(page.get_by_text("This is its current state")).to_be_visible()
    expect(page.locator(".side .mark.negative")).to_have_count(1)
    assert exported(team, "gold") == []
    wait_for_item(page)
    press(page, key_beside(page, "很清晰"))
    assert triples_of(gold_once_done(team, page)) == [PICTURE[1]]


def test_an_arbiter_who_comes_second_goes_on_elsewhere_and_misses_nothing(dispute):
    rows = [{"label": label} for label in ("positive", "negative", "mixed")]
    texts = [f"第{n}句还行" for n in range(9)]
    team, page = dispute(rows, texts, "sentence", failing_requests=True)
    first = disputes(team.organizer, team.project)[0]
    rule(team.organizer, first, "positive")

    press(page, key_beside(page, "Negative"))
    expect(page.locator("#error")).to_contain_text(f"Your ruling on {first['item']} was not saved")
    expect(page.locator("#waiting")).to_contain_text("8")
    assert sentence(page).text_content() in texts[4:]
    for _ in texts[1:]:
        wait_for_item(page)
        shown = sentence(page).text_content()
        press(page, key_beside(page, "Negative"))
        expect(sentence(page).filter(has_text=shown)).to_be_hidden()
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()
    assert [row["label"] for row in exported(team, "gold")] == ["positive", *["negative"] * 8]


def test_a_ruling_that_cannot_be_sent_stays_on_screen_and_is_sent_again(dispute):
    team, page = dispute(rows_with(PICTURE), failing_requests=True)
    press(page, "m")
    mark(page, *BATTERY[2])
    page.context.set_offline(True)
    press(page, "Enter")
    expect(page.locator("#error [data-case=offline]")).to_be_visible()
    expect(page.locator("#marks li")).to_have_count(2)
    page.context.set_offline(False)
    assert triples_of(gold_once_done(team, page)) == [SOUND, BATTERY[2]]


def test_own_marks_survive_a_reload_and_a_ruling_an_expired_login(dispute, live_server):
    team, page = dispute(rows_with(PICTURE), failing_requests=True)
    address = page.url
    press(page, "m")
    mark(page, *BATTERY[2])
    page.reload()
    expect(page.locator("#marks li")).to_have_count(2)
    Session.objects.all().delete()
    press(page, "Enter")
    expect(page.get_by_role("link", name="Log in again")).to_be_visible()
    log_in(page, live_server.url, team.arbiters[0].username, PASSWORD)
    page.goto(address)
    assert triples_of(gold_once_done(team, page)) == [SOUND, BATTERY[2]]


def test_an_emotion_is_ruled_and_the_last_ruling_changed(dispute):
    rows = [{"label": label} for label in ("fear", "surprise", "none")]
    team, page = dispute(rows, texts=["吓我一跳"], kind="emotion")
    press(page, key_beside(page, "No emotion"))
    assert gold_once_done(team, page)["label"] == "none"
    press(page, "z")
    expect(page.locator("#gold")).to_contain_text("No emotion")
    wait_for_item(page)
    press(page, "m", "3")
    assert gold_once_done(team, page)["label"] == "anger"


def test_a_document_is_ruled_under_its_topic(dispute):
    rows = [{"label": label} for label in ("irrelevant", "positive", "none")]
    settings = {"topics": [NewTopic("7", "屏幕")], "pairs": [Pair("7", "D1")]}
    team, page = dispute(rows, ["发货很快。屏幕不错。"], "retrieval", settings, color_scheme="dark")
    expect(page.locator("#topic h2")).to_contain_text("屏幕")
    expect(sentence(page).locator("mark")).to_have_text(["屏幕"])
    assert serious_findings(page) == []
    press(page, key_beside(page, "Positive"))
    assert gold_once_done(team, page)["label"] == "positive"


def test_a_candidate_word_is_ruled_with_one_key(dispute):
    rows = [{"words": [{"word": "耐用", "polarity": polarity}]} for polarity in (1, -1)]
    settings = {"pairs": [Pair("耐用", "D1")]}
    team, page = dispute([*rows, {"words": []}], kind="word", settings=settings)
    press(page, key_beside(page, "Not an opinion word"))
    assert gold_once_done(team, page)["words"] == []


def test_a_link_opens_one_item_to_correct_its_gold_and_leads_back(visit, live_server):
    team = make_project([TEXT, "别的"])
    for person in team.annotators:
        answer(person, team.project, {"triples": [triple(TEXT, *SOUND)]})
    page = visit(team.organizer, team.project, "questions")
    back, item = page.url.removeprefix(live_server.url), team.project.items.get(text=TEXT)
    page.goto(f"{live_server.url}/projects/{team.project.pk}/rulings/?item={item.pk}&next={back}")
    wait_for_item(page, TEXT)
    assert serious_findings(page) == []
    press(page, "m")
    mark(page, *BATTERY[2])
    press(page, "Enter")
    page.wait_for_url(f"{live_server.url}{back}")
    [row] = exported(team, "gold")
    assert (row["basis"], triples_of(row)) == ("ruled", [SOUND, BATTERY[2]])


APART = "屏幕很亮，电池不行，物流很快"
SCREEN, POWER = ("屏幕", "很亮", 1), ("电池", "不行", -1)


def marking(*marks, **fields):
    return {"triples": [triple(APART, *each) for each in marks], **fields}


def drawn(page):
    return sorted(page.locator(".band:not(.target)").all_text_contents())


def shown_gold(page):
    outcome = page.locator("#outcome")
    phrases = outcome.locator("[data-slot=phrase]").all_text_contents()
    return outcome.locator("> .tag").text_content(), phrases


@pytest.mark.parametrize(
    ("keys", "label", "marks"),
    [("11", "positive", [SCREEN]), ("12", "mixed", [SCREEN, POWER]), ("33", "none", [])],
)
def test_with_no_mark_in_common_each_is_drawn_and_what_is_shown_is_saved(
    dispute, keys, label, marks
):
    team, page = dispute([marking(SCREEN), marking(POWER), marking()], [APART])
    assert drawn(page) == ["A +", "B −"]
    assert page.locator(".band.target").all_text_contents() == ["A", "B"]
    expect(page.get_by_role("button", name="Rule Enter")).to_be_disabled()
    press(page, *keys)
    assert shown_gold(page) == (team.project.title_of(label), [each[1] for each in marks])
    press(page, "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == (label, marks)


def test_no_opinion_is_never_saved_with_the_marks_of_the_other_two(dispute):
    rows = [marking(), marking(SCREEN, POWER), marking(SCREEN, label="negative")]
    team, page = dispute(rows, [APART])
    assert drawn(page) == ["B +", "B −", "C +"]
    press(page, "1")
    assert shown_gold(page) == ("Positive", ["很亮"])
    assert serious_findings(page) == []
    press(page, "ArrowUp", "1")
    assert shown_gold(page) == ("No opinion", [])
    press(page, "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == ("none", [])


@pytest.mark.parametrize(("keys", "label", "words"), [("11", "usable", ["亮"]), ("13", "void", [])])
def test_words_with_nothing_in_common_are_shown_beside_a_void(dispute, keys, label, words):
    rows = [{"words": [{"word": word, "polarity": 1}]} for word in "亮快"]
    team, page = dispute([*rows, {"label": "void", "reason": "advert"}], [APART], "word")
    expect(page.locator(".part").first.locator(".side")).to_contain_text(["亮", "Nothing", "Void"])
    press(page, *keys, "Enter")
    row = gold_once_done(team, page)
    assert (row["label"], [each["word"] for each in row["words"]]) == (label, words)


@pytest.mark.parametrize(
    ("keys", "choice", "label"), [(["e"], "y", "none"), (["m", "2", "Enter"], "l", "positive")]
)
def test_a_label_against_the_marks_is_saved_only_by_an_override(dispute, keys, choice, label):
    rows = [marking(SCREEN, label=each) for each in ("positive", "mixed", "none")]
    team, page = dispute(rows, [APART])
    press(page, *keys, keys[-1])
    expect(page.get_by_text("The label contradicts the marks")).to_be_visible()
    assert exported(team, "gold") == []
    press(page, choice)
    row = gold_once_done(team, page)
    assert (row["label"], triples_of(row)) == (label, [SCREEN])


LABELS = [{"label": label} for label in ("positive", "negative", "mixed")]


def test_a_slow_double_click_or_a_repeated_key_leaves_the_next_item_alone(dispute):
    team, page = dispute(LABELS, ["第一句", "第二句", "第三句", "第四句"], "sentence")
    page.locator(".side").first.click()
    wait_for_item(page, "第二句")
    click_again(page)
    page.keyboard.down("2")
    wait_for_item(page, "第三句")
    page.keyboard.down("2")
    with stopped_clock(page):
        press(page, "k", "k", "1")
    wait_for_item(page, "第四句")
    assert [row["text"] for row in exported(team, "gold")] == ["第一句", "第二句"]


def test_a_ruling_waits_while_someone_else_is_logged_in(dispute):
    team, page = dispute(LABELS, ["还行吧"], "sentence", failing_requests=True)
    switch_login(page, team.organizer)
    press(page, "1")
    expect(page.get_by_role("heading", name="Someone else is now logged in")).to_be_visible()
    assert exported(team, "gold") == []
    switch_login(page, team.arbiters[0])
    expect(page.get_by_text("Nothing to rule on")).to_be_visible(timeout=15_000)
    assert team.project.items.get().gold.ruled_by == team.arbiters[0]


def test_a_ruling_in_a_project_archived_meanwhile_is_refused_with_the_cause(dispute):
    team, page = dispute(LABELS, ["还行吧"], "sentence", failing_requests=True)
    change_settings(team.organizer, team.project.pk, state="archived")
    press(page, "1")
    expect(page.locator("#error [data-case=refused]:visible")).to_contain_text("archived")
    assert exported(team, "gold") == []


def test_the_ruling_page_and_the_editor_lead_an_arbiter_to_each_other(visit):
    team = make_project(["还行吧"], "sentence", arbiters=1)
    for person, row in zip(team.annotators, LABELS, strict=False):
        answer(person, team.project, row)
    page = visit(team.arbiters[0], team.project, "rulings")
    page.locator("#no-item").get_by_role("link", name="Give third answers 1").click()
    submit(page, "3")
    page.get_by_role("link", name="Rule on disputes").click()
    expect(page.locator(".side")).to_have_count(3)
