"""Retrieval, emotion and candidate words, and a project's own choice of labels."""

import pytest
from playwright.sync_api import expect

from annotation.guidelines.services import save_guideline
from annotation.models import Judgment
from annotation.pairs import NewTopic, Pair
from annotation.projects.settings import change_settings
from tests.browser.helpers import (
    drag,
    ends_of,
    exported,
    mark,
    press,
    sentence,
    serious_findings,
    submit,
    tinted,
    wait_for_item,
    wait_until_saved,
)
from tests.factories import make_project

TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}
FILLER = "今天下午三点发货，包装完好。\n" * 3500


@pytest.fixture
def start(visit):
    def open_editor(texts, options=None, **settings):
        team = make_project(texts, **settings)
        page = visit(team.annotators[0], team.project, **options or {})
        wait_for_item(page)
        return team, page

    return open_editor


def test_long_documents_are_judged_under_their_topic_with_one_key(start):
    texts = [f"{FILLER}👍c++ 屏幕很亮{number}" for number in range(3)]
    topic = NewTopic("7", "屏幕", description="对屏幕的评价", terms=["屏幕", "C++"])
    pairs = [Pair("7", f"D{number}") for number in (1, 2, 3)]
    team, page = start(texts, kind="retrieval", topics=[topic], pairs=pairs)
    assert wait_for_item(page) == texts[0]
    expect(page.locator("#topic")).to_contain_text("对屏幕的评价")
    hits = sentence(page).locator("mark")
    assert hits.all_text_contents() == ["c++", "屏幕"]
    press(page, "j")
    expect(hits.first).to_be_in_viewport()
    for key in ("Space", "1", "4"):
        submit(page, key)
    assert page.evaluate("JSON.stringify(localStorage).length") < 10_000
    page.reload()
    expect(page.get_by_text("Nothing to label right now")).to_be_visible()
    press(page, "b")
    expect(sentence(page).locator("mark")).to_have_count(2)
    submit(page, "2")
    assert [row["label"] for row in exported(team)] == ["irrelevant", "positive", "negative"]


def test_an_emotion_takes_one_key_and_the_page_fits_a_tablet_in_the_dark(start):
    options = TABLET | {"color_scheme": "dark"}
    team, page = start(["吓死我了", "三点发货"], options, kind="emotion")
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 768
    submit(page, "5")
    wait_for_item(page)
    page.get_by_role("button", name="No emotion").tap()
    wait_until_saved(page)
    assert [row["label"] for row in exported(team)] == ["fear", "none"]


def test_a_candidate_word_takes_one_key_with_its_document_a_key_away(start):
    text = "👍一。二。三。电池很耐用。四。五。最后一句。"
    pairs = [Pair("耐用", "D1"), Pair("电池", "D1")]
    team, page = start([text], kind="word", split="auto", pairs=pairs)
    press(page, "o")
    expect(page.locator("#source-dialog .document")).to_have_text(text)
    expect(page.locator("#source-dialog mark")).to_have_text("电池很耐用。")
    press(page, "1", "o")
    for _ in pairs:
        wait_for_item(page)
        word = "".join(sentence(page).locator("[data-candidate]").all_text_contents())
        submit(page, {"耐用": "1", "电池": "Space"}[word])
    marked = sorted((row["words"] for row in exported(team)), key=len)
    assert marked == [[], [{"word": "耐用", "word_span": [3, 5], "polarity": 1}]]


def test_a_double_click_takes_the_word_of_the_corpus_dictionary(visit):
    team = make_project(["👍这屏幕绝绝子啊"])
    team.project.corpus.dictionary = "绝绝子"
    team.project.corpus.save()
    page = visit(team.annotators[0], team.project, "guideline")
    with page.expect_response("**/words/", timeout=30_000) as cut:
        page.goto(page.url.replace("guideline", "label"))
    cut.value.finished()
    wait_for_item(page)
    for part in ("幕", "子"):
        page.mouse.dblclick(*ends_of(page, part)[0])
    assert (tinted(page, "picked-target"), tinted(page, "picked")) == ("屏幕", "绝绝子")
    press(page, "1")
    assert serious_findings(page) == []


def test_a_modifier_in_an_opinion_word_is_warned_of_and_kept(start):
    team, page = start(["音质不错，电池不太耐用，屏幕亮极了"], kind="word")
    warning = page.locator("#hint [data-case=modifier]")
    mark(page, None, "不错", 1)
    expect(warning).to_be_hidden()
    drag(page, "亮极了")
    expect(warning).to_contain_text("includes “极了”")
    press(page, "Escape")
    mark(page, None, "不太耐用", -1)
    expect(warning).to_contain_text("“不太耐用” includes “不太”")
    expect(warning).to_be_visible()
    submit(page)
    assert [word["word"] for word in exported(team)[0]["words"]] == ["不错", "不太耐用"]


def test_labels_and_guideline_change_under_an_open_page_and_no_answer_is_lost(start):
    texts = ["有好有坏", "很好", "转发抽奖"]
    team, page = start(texts, {"failing_requests": True}, kind="sentence")
    page.context.set_offline(True)
    press(page, "3")
    change_settings(
        team.organizer,
        team.project.pk,
        labels=["positive", "none", "void"],
        titles={"positive": "好评"},
        reasons=["抽奖"],
    )
    save_guideline(team.organizer, team.project.pk, texts={"en": "A *new* rule."}, based_on=1)
    page.context.set_offline(False)
    expect(page.locator("#guideline")).to_have_text("A new rule.")
    expect(page.locator("#guideline-changed")).to_be_visible()
    expect(page.locator("#labels button")).to_have_text(["好评 1", "No opinion Space", "Void V"])
    submit(page, "1")
    wait_for_item(page, texts[2])
    press(page, "v", "5")
    wait_until_saved(page)
    rows = exported(team)
    assert [row["label"] for row in rows] == ["mixed", "positive", "void"]
    team.project.refresh_from_db()
    assert team.project.title_of(rows[2]["reason"]) == "抽奖"
    versions = Judgment.objects.order_by("pk").values_list("guideline_version", flat=True)
    assert list(versions) == [1, 2, 2]
