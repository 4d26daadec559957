"""A saved page gives each review once, beside its article, and reports the rest."""

import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baobian.errors import InputError
from corpus.formats import Options, ReadState, Source, read_documents
from corpus.formats.pages.words import squash
from corpus.formats.source import pack
from tests.corpus.formats import page_layouts as layouts
from tests.corpus.formats.page_layouts import ARTICLE, LAYOUTS, NAMES, each, page

TEXTS = [
    "面很筋道，汤头也鲜，就是中午要排队半个小时才有座位。",
    "送得太慢了，到手已经凉透。",
    "好评",
    "2025年3月来过一次，这回还是老样子。",
    "赞",
    "性价比高 下次还来",
    "回复很快，态度也好！",
]


def read(*pages, **options):
    files = ((f"{number}.html", io.BytesIO(html.encode())) for number, html in enumerate(pages))
    state = ReadState.of_documents(Options(**options))
    state.pages.outlines_wanted = 1
    return list(read_documents(Source("a.zip", pack(files)), state)), state


def texts_of(*pages, **options):
    return [document.text for document in read(*pages, **options)[0]]


@pytest.mark.parametrize("count", [1, 2, len(TEXTS)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_review_is_a_document(layout, count):
    html, expected = LAYOUTS[layout](TEXTS[:count])
    assert texts_of(html) == expected


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"article_with_teasers"}))
def test_the_author_and_date_are_columns(layout):
    found = {row.text: row.fields for row in read(LAYOUTS[layout](TEXTS)[0])[0]}
    assert [found[text]["author"] for text in TEXTS] == NAMES[: len(TEXTS)]
    assert [found[text]["date"][:10] for text in TEXTS[:2]] == ["2026-03-01", "2026-03-02"]


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"article_with_teasers"}))
def test_a_click_on_one_review_selects_them_all(layout):
    html, _ = LAYOUTS[layout](TEXTS)
    rows = read(html)[1].pages.outlines[0]["rows"]
    [*_, clicked] = (b for row in rows for b in row["blocks"] if TEXTS[5] in b["text"])
    found = texts_of(html, selector=clicked["selector"])
    assert [text for text in found if text != ARTICLE] == TEXTS


def test_a_selector_may_match_whole_reviews_or_their_texts_with_the_same_ids():
    html, _ = layouts.film(TEXTS)
    for selector in (".comment-item", "span.short"):
        assert read(html, selector=selector)[0] == read(html)[0]


def test_no_selector_keeps_the_article_alone():
    assert texts_of(page(f"<article>{layouts.STORY}</article>"), selector="-") == [ARTICLE]


@pytest.mark.parametrize("selector", ["div[", "p::before", "a|b", ":nope", "div.absent", "\0"])
def test_a_bad_selector_is_named(selector):
    with pytest.raises(InputError, match="selector"):
        read(layouts.film(TEXTS)[0], selector=selector)


def test_a_review_keeps_its_id_on_another_page_and_is_kept_once():
    documents, state = read(layouts.film(TEXTS[:4])[0], layouts.film(TEXTS)[0])
    assert [row.id for row in documents] == [row.id for row in read(layouts.film(TEXTS)[0])[0]]
    assert [row.text for row in state.left_out if row.reason == "duplicate"] == TEXTS[:4]


def test_the_same_short_text_from_unnamed_people_is_kept_each_time():
    item = (
        "<li class='comment'><span class='name'>匿名用户</span><p>{text}</p><i>2026-03-01</i></li>"
    )
    pages = [page(f"<ul>{each(item, [text, '好评', '好评'])}</ul>") for text in TEXTS[:2]]
    assert texts_of(*pages).count("好评") == 4


def test_a_text_keeps_its_links_emoji_and_lines_and_says_if_it_is_shortened():
    html = layouts.film(["甲", "乙"])[0].replace(
        "甲", "和<a href='/n'>@小李</a>去的，很<b>好</b><img alt='[赞]'><br>会再去。"
    )
    first, second = read(html.replace("乙", "开头不错，后来...<a href='#'>展开</a>"))[0]
    assert first.text == "和@小李去的，很好[赞]\n会再去。"
    assert (second.text, second.fields["shortened"]) == ("开头不错，后来...", "1")


def test_inline_tags_change_no_text():
    line = "<span>Good</span> <span>value</span>：<span>值得一买</span>（<span>第二次</span>）"
    story = layouts.STORY.replace("</p>", f"</p><p>{line}</p>", 1)
    assert "\nGood value：值得一买（第二次）\n" in texts_of(page(f"<article>{story}</article>"))[0]
    html = layouts.film(["甲", TEXTS[0]])[0].replace("甲", "这个颜色我很<b>喜欢</b>")
    assert texts_of(html)[0] == "这个颜色我很喜欢"


def test_reviews_whose_tags_are_never_closed_are_read_or_refused():
    item = "<div class='comment'><a class='name'>{name}</a><p>{text}</p><i>{date}</i>"
    texts = [f"第{number}次来，还是很好。" for number in range(2100)]
    assert texts_of(page(each(item, texts[:300]))) == texts[:300]
    with pytest.raises(InputError, match="nested too deeply"):
        read(page(each(item, texts)))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(LAYOUTS)), st.integers(0, 3000), st.integers(0, 200))
def test_every_text_of_a_damaged_page_is_stored_or_reported(layout, start, length):
    html, _ = LAYOUTS[layout](TEXTS)
    start, end = (html.find("<", at) for at in (start + 80, start + 80 + length))
    html = html[:start] + html[end:]
    with suppress(InputError):
        documents, state = read(html)
        told = [row.text for row in (*documents, *state.left_out)]
        told += [value for row in documents for value in row.fields.values()]
        for text in TEXTS[:2]:
            assert text not in html or squash(text) in squash("".join(told))


@pytest.mark.parametrize(
    ("before", "template", "after"),
    [
        ("<ul>", "<li>{text}</li>", "</ul>"),
        ("<div>", "{text}<hr>", "</div>"),
        ("<h2>用户评价</h2><div>", "{text}<br><br>", "</div>"),
        ("<div class='comments'>", "{text}<br>", "</div>"),
        ("<div>", "{name} {date}<br>{text}<br><br>", "</div>"),
        ("", "<b>{name}</b> {date}<br>{text}<hr>", ""),
        ("<div>", "<p>{name} {date}</p><p>{text}</p><hr>", "</div>"),
    ],
)
def test_reviews_need_no_element_or_class_of_their_own(before, template, after):
    html = page(f"<h1>老街面馆</h1>{before}{each(template, TEXTS)}{after}")
    documents, state = read(html)
    assert [row.text for row in documents] == TEXTS
    if "{name}" in template:
        assert [row.fields["author"] for row in documents] == NAMES[: len(TEXTS)]
    rows = state.pages.outlines[0]["rows"]
    [clicked] = (b for row in rows for b in row["blocks"] if TEXTS[5] in b["text"])
    assert TEXTS[5] in texts_of(html, selector=clicked["selector"])


@pytest.mark.parametrize(
    "body",
    [
        "<div><p>{lead}</p><ul>{items}</ul></div>",
        "<article><ul>{items}</ul></article>",
        "<div><p>请注意：</p><ul>{items}</ul></div>",
        "<div><ol>{items}</ol></div>",
        "<div><span>评论 3</span></div><div>{lines}</div>",
        "<div class='review-content'>{lines}</div>",
    ],
)
def test_an_articles_own_lists_and_lines_are_not_reviews(body):
    items, lines = (each(form, layouts.PARAGRAPHS) for form in ("<li>{text}</li>", "{text}<br>"))
    body = body.format(lead=TEXTS[0] * 2, items=items, lines=lines)
    [text] = texts_of(page(f"<h1>图书馆完成扩建</h1>{body}"))
    assert ARTICLE in text
