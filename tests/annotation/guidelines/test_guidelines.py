import pytest
from django.utils import translation
from django.utils.html import escape as as_html
from django.utils.html import strip_tags

from annotation.guidelines import guideline_html, guideline_markdown
from annotation.guidelines.defaults import default_texts
from annotation.guidelines.markdown import to_html
from annotation.guidelines.services import add_example
from annotation.items import bulk_changes
from annotation.kinds import KINDS
from annotation.kinds.presets import PRESETS
from annotation.pairs import NewTopic
from baobian.errors import InputError
from tests.factories import answer, api, make_project, rule, run_jobs, take, triple

pytestmark = pytest.mark.django_db


def save(team, based_on, **texts):
    texts = {{"zh": "zh-hans"}.get(language, language): text for language, text in texts.items()}
    url = f"/api/v1/projects/{team.project.pk}/guideline/"
    reply = api(team.organizer).post(url, {"texts": texts, "based_on": based_on})
    team.project.refresh_from_db()
    return reply


def settled(text, row):
    team = make_project([text])
    for user in team.annotators:
        answer(user, team.project, row)
    return team, team.project.items.get()


@pytest.mark.parametrize("kind", PRESETS)
def test_each_default_renders_and_has_the_same_shape_in_both_languages(kind):
    chinese, english = map(to_html, default_texts(PRESETS[kind].kind).values())
    assert "**" not in chinese + english
    assert not any(letter.isascii() and letter.isalpha() for letter in strip_tags(chinese))
    for tag in ("<h2>", "<li>", "<tr>"):
        assert chinese.count(tag) == english.count(tag)


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![图](https://example.com/seen.png)",
        "[点这里](javascript:alert(1))",
        "[点这里](data:image/png;base64,AAAA)",
        "| 甲 |\n| :-: |\n| 乙 |",
    ],
)
def test_markdown_can_neither_run_nor_fetch_anything(markdown):
    html = to_html(markdown)
    assert strip_tags(html).strip()
    assert not any(bad in html for bad in ("<script", "<img", "style=", '="javascript', '="data'))


def test_readers_get_their_language_and_earlier_versions_stay():
    team = make_project(["很好"])
    assert save(team, 1, zh="**新规则**", en="New rule").json()["version"] == 2
    with translation.override("zh-hans"):
        assert guideline_html(team.project).strip() == "<p><strong>新规则</strong></p>"
    url, reader = f"/api/v1/projects/{team.project.pk}/guideline/", api(team.annotators[0])
    assert reader.get(url).json()["html"].strip() == "<p>New rule</p>"
    assert reader.get(f"{url}?version=1").json()["texts"] == default_texts(KINDS["triple"])
    assert [reader.get(f"{url}?version={bad}").status_code for bad in (3, "x")] == [404, 404]


def test_nobody_is_left_reading_a_default_that_was_rewritten_in_the_other_language():
    team = make_project(["很好"])
    save(team, 1, zh="只标外观", en=default_texts(KINDS["triple"])["en"].replace("\n", "\r\n"))
    assert guideline_markdown(team.project, "en") == "只标外观"
    save(team, 2, en="Looks only")
    save(team, 3, zh="只标外观。")
    assert guideline_markdown(team.project, "en") == "Looks only"


def test_a_default_in_an_earlier_wording_is_still_a_default():
    team = make_project(["很好"])
    assert team.project.guidelines.update(texts={"zh-hans": "旧的默认", "en": "An older default"})
    save(team, 1, zh="只标外观")
    assert guideline_markdown(team.project, "en") == "只标外观"


@pytest.mark.parametrize("texts", [{"zh": "", "en": " "}, {"fr": "Non"}, {"en": "x" * 50_001}])
def test_a_bad_version_is_refused(texts):
    team = make_project(["很好"])
    assert save(team, 1, **texts).status_code == 400
    assert team.project.guideline_version == 1


def test_of_two_who_edit_at_once_the_second_keeps_their_text_and_sees_the_firsts(client):
    team = make_project(["很好"])
    save(team, 1, zh="甲的规则")
    assert save(team, 1, zh="乙的规则").status_code == 409
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/guideline/edit/"
    refused = client.post(url, {"based_on": 1, "zh-hans": "乙的规则"})
    assert "＋ 甲的规则</ins>" in refused.text
    assert "乙的规则</textarea>" in refused.text
    assert 'name="based_on" value="2"' in refused.text
    assert client.post(url, {"based_on": 2, "zh-hans": "两人的规则"}).status_code == 302
    assert team.project.guidelines.count() == 3


def test_a_preview_saves_nothing(client):
    team = make_project(["很好"])
    client.force_login(team.organizer)
    body = {"based_on": 1, "en": "*Soon*", "preview": 1}
    assert "<em>Soon</em>" in client.post(f"/projects/{team.project.pk}/guideline/edit/", body).text
    assert team.project.guidelines.count() == 1


def test_an_example_is_added_once_and_its_text_stays_text():
    text = "1. #话题# **屏幕**很亮<b>[链接](http://a.cn) &amp;\n- `完`"
    team, item = settled(text, {"triples": [triple(text, "屏幕", "很亮", 1)]})
    for _ in range(2):
        version = add_example(team.organizer, team.project.pk, item.pk, "取_最长_的")
    assert version.version == 2
    for markdown in version.texts.values():
        html = to_html(markdown)
        assert f"<p>{as_html(' '.join(text.split()))}</p>" in html
        assert "<li>屏幕 · 很亮 ＋</li>\n<li>取_最长_的</li>" in html
    assert "- 褒义" in version.texts["zh-hans"]


def test_an_example_needs_gold_that_is_no_secret():
    team, item = settled("很好", "none")
    team.project.items.update(is_check=True)
    with pytest.raises(InputError, match="hidden check cannot"):
        add_example(team.organizer, team.project.pk, item.pk)
    other = make_project(["很好"])
    url = f"/api/v1/projects/{other.project.pk}/guideline/examples/"
    assert api(other.organizer).post(url, {"item": item.pk}).status_code == 404
    assert api(other.organizer).post(url, {"item": other.project.items.get().pk}).status_code == 400


def examples(team):
    team.project.refresh_from_db()
    return guideline_markdown(team.project, "en").partition("## Worked examples")[2].strip()


def correct(team, item, label):
    url = f"/api/v1/projects/{team.project.pk}/disputes/?item={item.pk}"
    [dispute] = api(team.organizer).get(url).json()["disputes"]
    assert rule(team.organizer, dispute, label).status_code == 200


def all_settled(texts, kind="sentence", **settings):
    team = make_project(texts, kind, **settings)
    for user in team.annotators:
        while take(user, team.project):
            answer(user, team.project, "positive")
    return team, list(team.project.items.order_by("position"))


def make_checks(team):
    url = f"/api/v1/projects/{team.project.pk}/checks/"
    reply = api(team.organizer).post(url, {"filters": {}, "check": True}).json()
    return reply["count"], reply["examples"]


def test_an_example_follows_its_gold_and_stands_once(django_capture_on_commit_callbacks):
    team, (first, second) = all_settled(["很好", "很好用"])
    for item, comment in ((first, "甲"), (second, "乙"), (first, "丙"), (first, "")):
        add_example(team.organizer, team.project.pk, item.pk, comment)
    other = "> 很好用\n\n- Positive\n- 乙"
    for label, points in (("positive", "- Positive\n- 丙"), ("none", "- No opinion")):
        with django_capture_on_commit_callbacks(execute=True):
            correct(team, first, label)
        assert examples(team) == f"> 很好\n\n{points}\n\n{other}"
    assert team.project.guideline_version == 5
    for item, left in ((first, other), (second, "")):
        with django_capture_on_commit_callbacks(execute=True):
            bulk_changes.reopen_items(team.organizer, team.project.pk, [item.pk])
            run_jobs()
        assert examples(team) == left
    assert (
        guideline_markdown(team.project, "zh-hans")
        == default_texts(KINDS["sentence"])["zh-hans"].strip()
    )


def test_adding_an_example_again_replaces_its_outdated_copies():
    team, [item] = all_settled(["很好"])
    copies = "> 很好\n\n- Negative\n- 旧\n\n> 很好\n\n- Mixed"
    save(team, 1, en=f"Rules\n\n## Worked examples\n\n{copies}\n\nThe end")
    add_example(team.organizer, team.project.pk, item.pk)
    assert examples(team) == "> 很好\n\n- Positive\n\nThe end"


def test_nothing_is_both_an_example_and_a_hidden_check(client):
    team, (shown, _twin, other) = all_settled(["很好", "很好", "不错"], share_duplicates=False)
    add_example(team.organizer, team.project.pk, shown.pk)
    assert bulk_changes.set_checks(team.organizer, team.project.pk, [shown.pk], True) == 0
    save(team, 2, en="Rules", zh="")  # Version 2 can still be read.
    client.force_login(team.organizer)
    assert "as an example: 2." in client.get(f"/projects/{team.project.pk}/items/check/").text
    assert make_checks(team) == (1, 2)
    refused = save(team, 3, en="Rules\n\n> 不错\n\n- Positive")
    assert refused.status_code == 400
    assert f"{other.key} is a hidden check" in refused.text


def test_a_document_is_an_example_under_one_topic_only():
    topics = [NewTopic("T1", "手机"), NewTopic("T2", "屏幕")]
    team, items = all_settled(["手机屏幕很好"], "retrieval", topics=topics)
    add_example(team.organizer, team.project.pk, items[0].pk)
    assert make_checks(team) == (1, 1)
