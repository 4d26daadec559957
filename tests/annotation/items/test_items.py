import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.items import search
from annotation.models import Assignment, Project, Question, Suggestion
from annotation.projects.services import add_member
from baobian.audit import record
from tests.factories import (
    answer,
    api,
    disputes,
    export,
    make_project,
    make_user,
    rule,
    run_jobs,
    send,
    take,
    triple,
)

pytestmark = pytest.mark.django_db

TEXTS = [
    {"text": "屏幕很好", "domain": "电子"},
    {"text": "iPhone 电池很差", "domain": "电子"},
    {"text": "剧情 100% 一般", "domain": "影视"},
    {"text": "看不懂的话", "domain": "影视"},
    {"text": "还没人看", "domain": "金融"},
]


def listed(team, user=None, **filters):
    reply = api(user or team.organizer).get(f"/api/v1/projects/{team.project.pk}/items/", filters)
    assert reply.status_code == 200, reply.content
    return reply.json()


def keys(team, **filters):
    return [row["item"] for row in listed(team, **filters)["items"]]


def pk_of(team, key):
    return team.project.items.get(key=key).pk


def history(team, key):
    return api(team.organizer).get(f"/api/v1/items/{pk_of(team, key)}/history/").json()


def post(team, call, **body):
    return api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/{call}/", body)


def confirm(client, url, page=None):
    seen = (page or client.get(url)).context["seen"]
    return client.post(url, {"seen": seen}, follow=True)


@pytest.fixture(
    params=[(100, 100, 100), (1, 1, 100), (1, 100, 0), (1, 1, 0)],
    ids=["nearby", "by a narrow filter", "by leads", "by scan"],
)
def reach(request, monkeypatch):
    monkeypatch.setattr(search, "NEARBY", request.param[0])
    monkeypatch.setattr(search, "LEADS", request.param[1])
    monkeypatch.setattr(search, "FEW", request.param[2])


@pytest.fixture
def team():
    """D1 agreed, D2 ruled, D3 disputed, D4 skipped by both, D5 unanswered."""
    team = make_project(TEXTS, kind="sentence", arbitration="review")
    a, b = team.annotators
    for pair in (("positive", "positive"), ("negative", "none"), ("mixed", "none")):
        answer(a, team.project, pair[0])
        answer(b, team.project, pair[1])
    send(a, take(a, team.project), {"reason": "方言"}, "skip")
    send(b, take(b, team.project), {"reason": "缺上下文"}, "skip")
    rule(team.organizer, disputes(team.organizer, team.project)[0], "negative")
    return team


def test_each_filter_finds_its_items_near_and_far(team, reach):
    make_project(TEXTS, kind="sentence")
    name = team.annotators[0].username
    for filters, expected in [
        ({}, "12345"),
        ({"q": "很"}, "12"),
        ({"q": "IPHONE　很差"}, "2"),
        ({"q": "%"}, "3"),
        ({"q": "D4"}, "4"),
        ({"label": "negative"}, "2"),
        ({"label": "mixed"}, ""),
        ({"basis": "agreed"}, "1"),
        ({"state": "open"}, "45"),
        ({"person": name}, "123"),
        ({"person": name, "skipped": "1"}, "4"),
        ({"domain": "影视"}, "34"),
        ({"domain": "影视", "person": name}, "3"),
        ({"stuck": "true"}, "4"),
        ({"flagged": "1"}, ""),
        ({"check": "0", "label": ""}, "12345"),
    ]:
        assert keys(team, **filters) == [f"D{number}" for number in expected], filters


def test_pages_follow_each_other_both_ways(client, monkeypatch, reach):
    monkeypatch.setattr("annotation.items.views.PAGE_SIZE", 2)
    team = make_project([{"text": f"第{n}句", "domain": "ab"[n % 3 > 0]} for n in range(15)])
    client.force_login(team.organizer)

    def visit(**cursor):
        shown = client.get(f"/projects/{team.project.pk}/items/", {"domain": "a"} | cursor).context
        page = shown["page"]
        return [row["item"] for row in shown["rows"]], page.earlier, page.later, shown["count"]

    assert visit() == (["D1", "D4"], None, 4, 5)
    assert visit(after=4) == visit(before=13) == (["D7", "D10"], 7, 10, 5)
    assert visit(after=10) == (["D13"], 13, None, 5)
    assert visit(before=7) == visit(after="9" * 30) == visit()
    assert listed(team, domain="a", limit=4)["after"] == 10


@pytest.mark.parametrize(
    "filters",
    [{"lable": "none"}, {"label": "good"}, {"person": "nobody"}, {"q": "\0"}, {"q": None}],
)
def test_a_filter_that_is_not_understood_changes_nothing(team, filters):
    assert post(team, "reopen", filters=filters).status_code == 400
    run_jobs()
    assert len(export(team)) == 2


def test_a_change_must_say_which_items_of_this_project(team):
    stranger = make_project(["别的"]).project.items.get().pk
    assert post(team, "reopen").status_code == 400
    assert post(team, "reopen", items=[stranger]).status_code == 400
    assert post(team, "reopen", items=[]).json()["count"] == 0


def test_reopening_confirms_the_count_and_keeps_the_history(team, client):
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/items/reopen/"
    assert "Reopen 3 items?" in client.get(url).text
    assert "Reopen 1 item?" in client.get(url + "?label=negative").text
    confirm(client, url + "?label=negative")
    run_jobs()
    assert [row["id"] for row in export(team)] == ["D1"]
    while take(team.annotators[0], team.project):
        answer(team.annotators[0], team.project, "mixed")
    first, second = history(team, "D2")["rounds"]
    assert [(each["basis"], each["is_gold"]) for each in first["resolutions"]] == [("ruled", False)]
    assert second["assignments"][0]["answers"][0]["answer"] == {"label": "mixed"}


def test_a_change_leaves_alone_what_matched_only_after_it_was_asked_about(team, client):
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/items/reopen/?label=negative"
    page = client.get(url)
    rule(team.organizer, disputes(team.organizer, team.project)[0], "negative")
    assert "changed before you confirmed: 1." in confirm(client, url, page).text
    run_jobs()
    assert [row["id"] for row in export(team)] == ["D1", "D3"]


def test_an_old_tab_does_not_reopen_an_item_a_second_time(client):
    team = make_project(["很好"], "sentence")
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/items/reopen/"
    answer(team.annotators[0], team.project, "none")
    page = client.get(url)
    for _ in range(2):
        confirm(client, url, page)
        run_jobs()
        for person in team.annotators:
            if take(person, team.project):
                answer(person, team.project, "positive")
    assert history(team, "D1")["round"] == 2


def test_a_change_that_was_not_asked_about_changes_nothing(team, client):
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/items/reopen/"
    assert "Reopen 3 items?" in client.post(url).text
    assert "notice error" in client.post(url, {"seen": "x"}, follow=True).text
    run_jobs()
    assert len(export(team)) == 2


def test_search_finds_any_sentence_or_document_that_an_item_stands_for(reach):
    team = make_project(["很好。很差。", "一般。", "还行。很好。", "另说。"], split="auto")
    assert keys(team, q="D3-2") == ["D1-1"]
    assert keys(team, q="D3") == ["D1-1", "D3-1"]
    assert keys(team, q="D4") == ["D4-1"]
    assert keys(team, q="D3", state="settled") == keys(team, q="D5") == []


def test_an_item_that_everyone_skipped_is_listed_with_reasons_and_can_be_requeued(team, client):
    client.force_login(team.organizer)
    page = client.get(f"/projects/{team.project.pk}/items/?skipped=1").text
    assert "方言" in page
    assert "缺上下文" in page
    confirm(client, f"/projects/{team.project.pk}/items/requeue/?skipped=1")
    run_jobs()
    assert keys(team, skipped=1) == []
    for person in team.annotators:
        while take(person, team.project):
            answer(person, team.project, "none")
    assert history(team, "D4")["gold"] == {"label": "none"}


def test_only_settled_items_become_checks(team, client):
    assert post(team, "checks", filters={}, check=True).json()["count"] == 2
    client.force_login(team.organizer)
    confirm(client, f"/projects/{team.project.pk}/items/uncheck/?item={pk_of(team, 'D1')}")
    assert keys(team, check=1) == ["D2"]


def test_the_history_has_revisions_suggestions_questions_and_gold(client):
    text = "👍屏幕<b>很好</b>"
    team = make_project([text])
    (a, b), row = team.annotators, {"triples": [triple(text, "屏幕", "很好", 1)]}
    item = team.project.items.get()
    Suggestion.objects.create(item=item, method="lexicon", answer={"label": "none"}, confidence=1)
    held = answer(a, team.project, {"label": "none", "note": "拿不准"})
    send(a, held, row | {"revise": True})
    answer(b, team.project, row)
    Question.objects.create(assignment_id=held["id"], project=team.project, text="算吗？")
    [only] = history(team, "D1")["rounds"]
    first, second = only["assignments"]
    assert [each["standing"] for each in first["answers"]] == ["replaced", "current"]
    assert (first["suggestion"]["method"], second["suggestion"]) == ("lexicon", None)
    assert [each["basis"] for each in only["resolutions"]] == ["agreed"]
    client.force_login(team.organizer)
    page = client.get(f"/items/{item.pk}/").text
    assert all(part in page for part in ("拿不准", "算吗？", "Guideline version 1", "&lt;b&gt;"))
    assert '<span class="target">屏幕</span>' in page


def test_an_organizer_who_labels_sees_no_answer_that_could_sway_them(client):
    team = make_project(["很好", "很差"], kind="emotion")
    a, b = team.annotators
    answer(a, team.project, "like")
    answer(b, team.project, "like")
    answer(a, team.project, {"label": "disgust", "note": "私下的想法"})
    assert "disgust" in str(history(team, "D2"))
    add_member(team.organizer, team.project.pk, team.organizer.username, "annotator")
    client.force_login(team.organizer)
    seen = [
        history(team, "D2"),
        listed(team, person=a.username),
        client.get(f"/items/{pk_of(team, 'D2')}/").text,
    ]
    assert "disgust" not in str(seen)
    assert "私下的想法" not in str(seen)
    assert history(team, "D1")["gold"] == {"label": "like"}


def test_an_organizer_who_labels_sees_no_vote_beside_a_question_or_when_ruling_early(client):
    team = make_project(["很差"], kind="emotion")
    asker, project = team.annotators[0], team.project
    send(asker, answer(asker, project, "disgust"), {"text": "对吗？"}, "question")
    client.force_login(team.organizer)

    def look():
        item = pk_of(team, "D1")
        [dispute] = client.get(f"/api/v1/projects/{project.pk}/disputes/?item={item}").json()[
            "disputes"
        ]
        return dispute, client.get(f"/projects/{project.pk}/questions/").text

    dispute, questions = look()
    assert "disgust" in str(dispute)
    assert "Disgust" in questions
    add_member(team.organizer, project.pk, team.organizer.username, "annotator")
    dispute, questions = look()
    assert "disgust" not in str(dispute)
    assert "disgust" not in questions.lower()
    assert "对吗？" in questions
    assert rule(team.organizer, dispute, "anger").status_code == 200


def test_calibration_gold_is_hidden_from_an_organizer_who_has_yet_to_calibrate(team):
    Project.objects.filter(pk=team.project.pk).update(calibration=1, calibration_ended=True)
    add_member(team.organizer, team.project.pk, team.organizer.username, "annotator")
    assert take(team.organizer, team.project)["item"] == "D1"
    for _held_then_unseen in range(2):
        assert history(team, "D1")["gold"] is None
        assert keys(team, label="positive") == []
        Assignment.objects.filter(member__user=team.organizer).delete()


def test_the_list_takes_as_many_queries_for_many_items_as_for_few(client):
    counts = []
    for size in (2, 12):
        team = make_project([f"第{n}句" for n in range(size)], kind="sentence")
        for person in team.annotators * size:
            if take(person, team.project):
                answer(person, team.project, "none")
        client.force_login(team.organizer)
        with CaptureQueriesContext(connection) as queries:
            client.get(f"/projects/{team.project.pk}/items/", {"person": person.username})
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_projects_log_has_its_own_actions_and_the_sites_has_all(team, client, monkeypatch):
    monkeypatch.setattr("annotation.projects.views.LOG_PAGE_SIZE", 2)
    for number in range(5):
        record(team.organizer, "Step %(n)s.", project=team.project.pk, n=number)
    record(team.organizer, "Elsewhere.")
    client.force_login(team.organizer)

    def visit(**cursor):
        page = client.get(f"/projects/{team.project.pk}/log/", cursor).context["page"]
        return [line["message"] for line in page], page.earlier, page.later

    first = visit()
    second = visit(after=first[2])
    assert (first[0], second[0]) == (["Step 4.", "Step 3."], ["Step 2.", "Step 1."])
    assert visit(before=second[1]) == first
    assert visit(before=visit(after=second[2])[1]) == second
    newest = api(make_user(is_superuser=True)).get("/api/v1/log/").json()["actions"][0]
    assert (newest["message"], newest["username"]) == ("Elsewhere.", team.organizer.username)
