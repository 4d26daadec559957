import pytest

from annotation.items.verification import find_faults
from annotation.models import Assignment, Project, Suggestion
from annotation.projects.services import add_member, remove_member
from tests.factories import answer, api, ask, export, make_project, make_user, run_jobs, send, take

pytestmark = pytest.mark.django_db


@pytest.fixture
def team():
    return make_project([f"第{n}句" for n in range(1, 7)], "sentence", 3, calibration=3)


def call(team, path="", body=None):
    url = f"/api/v1/projects/{team.project.pk}/calibration/{path}"
    client = api(team.organizer)
    reply = client.post(url, body or {}) if path else client.get(url)
    assert reply.status_code == 200, reply.content
    return reply.json()


def label(team, user, *labels):
    return [answer(user, team.project, each)["item"] for each in labels]


def hold_meeting(team):
    """D1 is unanimous, D2 is ruled, and D3 is left unsettled. The third annotator is absent."""
    first, second, _ = team.annotators
    label(team, first, "positive", "positive", "none")
    label(team, second, "positive", "negative", "mixed")
    second_item = next(item for item in call(team)["items"] if item["item"] == "D2")
    call(team, "adopt/", {"judgment": second_item["answers"][1]["judgment"]})
    call(team, "end/")


def test_everyone_labels_the_same_first_items_and_then_waits(team):
    for user in team.annotators:
        assert label(team, user, "none", "none", "none") == ["D1", "D2", "D3"]
        assert ask(user, team.project)["reason"] == "calibrating"
    assert export(team) == []


def test_calibration_items_carry_no_suggestion(team):
    for item in team.project.items.all():
        Suggestion.objects.create(item=item, method="x", answer={"label": "none"}, confidence=1)
    assert take(team.annotators[0], team.project)["suggestion"] is None


def test_the_meeting_lists_the_most_disputed_item_first(team):
    label(team, team.annotators[0], "none", "none", "none")
    label(team, team.annotators[1], "none", "none", "mixed")
    label(team, team.annotators[2], "none", "mixed", "positive")
    items = call(team)["items"]
    assert [(item["item"], round(item["disagreement"], 2)) for item in items] == [
        ("D3", 1),
        ("D2", 0.67),
        ("D1", 0),
    ]
    assert [len(each["annotators"]) for each in items[1]["answers"]] == [2, 1]


def test_opening_keeps_unanimous_and_ruled_items_and_requeues_the_rest(team):
    hold_meeting(team)
    gold = [(row["id"], row["label"], row["basis"]) for row in export(team)]
    assert gold == [("D1", "positive", "agreed"), ("D2", "negative", "ruled")]
    for user in team.annotators[:2]:
        assert sorted(label(team, user, *["none"] * 4)) == ["D3", "D4", "D5", "D6"]
    assert ask(team.annotators[0], team.project)["reason"] == "finished"


def test_absentees_and_latecomers_calibrate_on_the_settled_items_and_go_on(team):
    absentee, latecomer = team.annotators[2], make_user()
    take(absentee, team.project)
    hold_meeting(team)
    add_member(team.organizer, team.project.pk, latecomer.username, "annotator")
    for user in (absentee, latecomer):
        assert label(team, user, "mixed", "mixed") == ["D1", "D2"]
        assert Assignment.objects.get(pk=take(user, team.project)["id"]).purpose == "vote"
    assert [row["label"] for row in export(team)] == ["positive", "negative"]


def test_an_answer_that_arrives_after_the_opening_is_kept_but_takes_no_seat(team):
    held = take(team.annotators[0], team.project)
    call(team, "end/")
    assert send(team.annotators[0], held, "positive").status_code == 200
    assert export(team, "judgments") == []
    assert [row["label"] for row in export(team, "history")] == ["positive"]


def test_items_that_nobody_reached_become_ordinary_ones(team):
    label(team, team.annotators[0], "none")
    call(team, "end/")
    call(team, "end/")
    team.project.refresh_from_db()
    assert team.project.calibration == 1
    assert team.project.tickets.count() == 6


def test_a_member_sees_the_gold_beside_their_answers_only_after_the_opening(team, client):
    url = f"/projects/{team.project.pk}/calibration/mine/"
    client.force_login(team.annotators[0])
    assert client.get(url).context["lessons"] == []
    hold_meeting(team)
    lessons = client.get(url).context["lessons"]
    assert [(lesson.item.key, lesson.agrees) for lesson in lessons] == [("D2", False), ("D1", True)]


def test_someone_who_leaves_during_calibration_takes_it_up_when_they_return(team):
    user = team.annotators[0]
    label(team, user, "none")
    remove_member(team.organizer, team.project.pk, user.username)
    assert not Assignment.objects.filter(member__user=user, state="leased").exists()
    add_member(team.organizer, team.project.pk, username=user.username, role="annotator")
    assert label(team, user, "none", "none") == ["D2", "D3"]
    assert ask(user, team.project)["reason"] == "calibrating"


def test_deactivation_ends_calibration_and_check_leases(team):
    hold_meeting(team)
    absent = team.annotators[2]
    take(absent, team.project)
    held = Assignment.objects.filter(member__user=absent, state="leased")
    held.filter(item__key="D1").update(purpose="check")
    assert set(held.values_list("purpose", flat=True)) == {"calibration", "check"}
    admin = api(make_user(is_superuser=True))
    assert admin.post(f"/api/v1/users/{absent.pk}/", {"active": False}).status_code == 200
    assert not held.exists()


def test_an_organizers_pages_name_people_and_not_only_their_student_numbers(team, client):
    first, second, _ = team.annotators
    first.real_name = "张三"
    first.save()
    hold_meeting(team)
    send(first, answer(first, team.project, "none"), {"text": "对吗？"}, "question")
    label(team, first, "none")
    send(first, take(first, team.project), {"reason": "看不懂"}, "skip")
    label(team, second, "none", "none", "none", "none")
    client.force_login(team.organizer)
    for page in ("", "calibration/", "agreement/", "questions/"):
        assert f"张三 ({first.username})" in client.get(f"/projects/{team.project.pk}/{page}").text


def organize(team, path, **body):
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/{path}/", body)
    run_jobs()
    assert list(find_faults()) == []
    return reply


def gold(team):
    return [(row["id"], row["label"]) for row in export(team)]


def decide(client, team, **body):
    client.force_login(team.organizer)
    return client.post(f"/projects/{team.project.pk}/calibration/decide/", body, follow=True)


def test_gold_agreed_in_calibration_falls_with_the_answers_that_it_rests_on(team):
    first, second, third = team.annotators
    label(team, first, "positive", "positive", "mixed")
    label(team, second, "positive", "positive", "none")
    label(team, third, "positive")
    [disputed, *_] = call(team)["items"]
    call(team, "adopt/", {"judgment": disputed["answers"][0]["judgment"]})
    call(team, "end/")
    label(team, third, "positive", "none")  # After the opening, so no ground for D2's gold.
    organize(team, f"members/{first.username}/withdraw")
    assert gold(team) == [("D1", "positive"), ("D3", "mixed")]
    for user in (second, third):
        assert "D2" in label(team, user, *["negative"] * 4)
    assert ("D2", "negative") in gold(team)


def test_gold_agreed_in_calibration_is_not_shown_as_the_organizers(team):
    hold_meeting(team)
    item = team.project.items.get(key="D1")
    rounds = api(team.organizer).get(f"/api/v1/items/{item.pk}/history/").json()["rounds"]
    [shown] = rounds[-1]["resolutions"]
    assert (shown["basis"], shown["by"], shown["in_calibration"]) == ("agreed", None, True)


@pytest.mark.parametrize("redone", [True, False])
def test_reopening_during_calibration_asks_everyone_again(team, redone):
    first, second, third = team.annotators
    old = answer(first, team.project, "positive")
    label(team, second, "positive")
    send(third, take(third, team.project), {"reason": "看不懂"}, "skip")
    [stale] = call(team)["items"][0]["answers"]
    assert organize(team, "reopen", filters={}).json()["count"] == 1
    send(first, old, {"label": "mixed", "revise": True})
    assert set(call(team)["done"].values()) == {0}
    assert organize(team, "calibration/adopt", judgment=stale["judgment"]).status_code == 409
    for user in team.annotators if redone else ():
        assert sorted(label(team, user, *["none"] * 3)) == ["D1", "D2", "D3"]
    organize(team, "calibration/end")
    assert gold(team) == [(key, "none") for key in ("D1", "D2", "D3") if redone]
    assert [row["label"] for row in export(team, "history")][:3] == [
        "positive",
        "positive",
        "mixed",
    ]


@pytest.mark.parametrize(
    ("state", "news"), [("open", "Everyone can continue"), ("paused", "nobody gets work until")]
)
def test_opening_says_what_will_happen_and_asks_again_if_that_changes(team, client, state, news):
    label(team, team.annotators[0], "none", "none")
    label(team, team.annotators[1], "none")
    page = decide(client, team, open="")
    assert "Unanimous items, which become gold: 1." in page.text
    label(team, team.annotators[1], "none")
    Project.objects.update(state=state)
    page = decide(client, team, open="", confirmed=page.context["asked"])
    assert "Unanimous items, which become gold: 2." in page.text
    assert gold(team) == []
    assert news in decide(client, team, open="", confirmed=page.context["asked"]).text
    assert len(gold(team)) == 2
    assert "had already ended" in decide(client, team, open="").text


def test_an_old_meeting_page_overrules_nothing_and_a_later_adoption_is_logged(team, client):
    label(team, team.annotators[0], "none")
    label(team, team.annotators[1], "mixed")
    [case] = decide(client, team).context["page"]
    one, other = (group.first.pk for group in case.groups)
    decide(client, team, adopt=one, seen=case.stamp)
    for stale in ({"adopt": other}, {"example": case.item.pk}):
        assert "changed after you opened" in decide(client, team, seen=case.stamp, **stale).text
    assert gold(team) == [("D1", "none")]
    call(team, "end/")
    call(team, "adopt/", {"judgment": other})
    log = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/log/").json()["actions"]
    assert log[0]["message"] == "Adopted a calibration answer as the gold of D1."


def test_no_gold_moves_in_an_archived_project(team):
    for user in team.annotators:
        label(team, user, "none")
    [held] = call(team)["items"][0]["answers"]
    Project.objects.update(state="archived")
    for path, body in (
        ("calibration/adopt", {"judgment": held["judgment"]}),
        ("calibration/end", {}),
        ("reopen", {"filters": {}}),
        (f"members/{team.annotators[0].username}/withdraw", {}),
    ):
        assert organize(team, path, **body).status_code == 409


def test_a_calibration_item_is_no_check_for_someone_who_has_yet_to_calibrate(team):
    hold_meeting(team)
    reply = organize(team, "checks", filters={}, check=True).json()
    assert (reply["count"], set(reply["left"].values())) == (2, {0})
