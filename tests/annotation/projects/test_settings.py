import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Assignment, Item, Judgment, Project
from annotation.pairs import NewTopic
from annotation.projects.forms import title_field
from annotation.projects.services import add_member, remove_member
from annotation.projects.settings import change_settings
from baobian.errors import InputError
from baobian.models import Action
from baobian.stamps import stamp
from tests.factories import (
    answer,
    api,
    ask,
    export,
    make_corpus,
    make_project,
    make_user,
    run_jobs,
    send,
    take,
    triple,
)

pytestmark = pytest.mark.django_db

TEXTS = [f"第{number}句" for number in range(6)]


def patch(team, **changes):
    reply = api(team.organizer).patch(f"/api/v1/projects/{team.project.pk}/", changes)
    team.project.refresh_from_db()
    return reply


def delete(team):
    reply = api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/").json()
    run_jobs()
    return reply


def log(team):
    return list(map(str, Action.objects.filter(project_id=team.project.pk).order_by("pk")))


def test_renaming_a_reason_and_adding_another_loses_no_answer():
    team = make_project(TEXTS, "sentence")
    for user in team.annotators:
        for _ in range(5):
            answer(user, team.project, {"label": "void", "reason": "advert"})
    before = export(team), export(team, "judgments")
    for _ in range(2):
        assert patch(team, titles={"advert": "推广"}, reasons=["刷单"]).status_code == 200
    assert (export(team), export(team, "judgments")) == before
    assert [row["reason"] for row in before[0]] == ["advert"] * 5
    assert list(map(team.project.title_of, team.project.reasons[-2:])) == ["推广", "刷单"]
    answer(team.annotators[0], team.project, {"label": "void", "reason": "刷单"})
    assert log(team)[-2:] == ["Added the void reason “刷单”.", "Renamed “Advert” to “推广”."]
    patch(team, titles={"advert": ""})
    assert team.project.titles == {}


def test_narrowing_binds_only_items_given_out_afterwards():
    team = make_project(TEXTS[:1], "sentence")
    first, second = team.annotators
    held = take(first, team.project)
    assert patch(team, labels=["negative", "positive"]).json()["labels"] == ["positive", "negative"]
    assert send(first, held, "mixed").status_code == 200
    assert send(second, take(second, team.project), "mixed").status_code == 400


def test_neutral_marks_can_be_allowed_and_those_under_way_outlast_a_ban():
    team = make_project(["屏幕一般"])
    user, row = team.annotators[0], {"triples": [triple("屏幕一般", "屏幕", "一般", 0)]}
    held = take(user, team.project)
    assert send(user, held, row).status_code == 400
    patch(team, allow_neutral=True)
    patch(team, allow_neutral=False)
    assert send(user, held, row).status_code == 200


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("sentence", {"labels": ["positive"]}, "two labels"),
        ("sentence", {"labels": ["good", "negative"]}, "not a label"),
        ("triple", {"labels": ["positive", "negative", "none"]}, "cannot be disabled: mixed"),
        ("sentence", {"titles": {"mixed": "Positive"}}, "already in use"),
        ("sentence", {"titles": {"mixed": "ＰＯＳＩＴＩＶＥ"}}, "already in use (English)"),
        ("sentence", {"titles": {"mixed": "褒义"}}, "already in use (简体中文)"),
        ("sentence", {"reasons": ["广告"]}, "already in use (简体中文)"),
        ("sentence", {"reasons": ["Advert"]}, "already in use"),
        ("sentence", {"reasons": ["positive"]}, "already in use"),
        ("sentence", {"reasons": list(map(str, range(17)))}, "at most 20 reasons"),
        ("emotion", {"reasons": ["刷单"]}, "no void label"),
        ("sentence", {"kind": "word"}, "kind: This call takes no such"),
        ("sentence", {"state": "preparing"}, "state"),
    ],
)
def test_a_bad_change_is_refused_whole(kind, changes, cause):
    team = make_project(TEXTS[:1], kind)
    before = log(team)
    assert cause in patch(team, name="新名", **changes).json()["detail"]
    assert (team.project.name, log(team)) == ("项目", before)


def test_the_form_saves_and_logs_only_what_changed(client):
    team = make_project(TEXTS[:1])
    client.force_login(team.organizer)
    url, before = f"/projects/{team.project.pk}/settings/", log(team)
    form = client.get(url).context["form"]
    body = {field.name: field.value() for field in form if field.initial}
    assert (
        client.post(url, body | {"lease_minutes": 5, title_field("positive"): "好评"}).status_code
        == 302
    )
    changes = ["Changed the lease from 30 to 5 minutes.", "Renamed “Positive” to “好评”."]
    assert log(team) == before + changes


def test_a_paused_project_gives_nothing_out_but_takes_answers_in():
    team = make_project(TEXTS, "sentence")
    user = team.annotators[0]
    held = take(user, team.project)
    patch(team, state="paused")
    assert ask(user, team.project)["reason"] == "paused"
    assert send(user, held, "none").status_code == 200
    patch(team, state="open")
    assert take(user, team.project)["item"] != held["item"]
    assert Assignment.objects.get(pk=held["id"]).state == "counted"


def test_changing_the_arbitration_redirects_waiting_disagreements():
    team = make_project(TEXTS[:1], "sentence", annotators=3)
    for user, label in zip(team.annotators, ("positive", "negative"), strict=False):
        answer(user, team.project, label)
    assert patch(team, arbitration="review").json()["rejudging"]
    run_jobs()
    assert Item.objects.get().state == "disputed"


def test_members_coming_and_going_are_logged_once():
    team = make_project(TEXTS[:1])
    make_user("新人")
    for _ in range(2):
        add_member(team.organizer, team.project.pk, "新人", "arbiter")
    for _ in range(2):
        remove_member(team.organizer, team.project.pk, "新人")
    assert log(team)[3:] == ["Made 新人 an arbiter.", "Removed 新人 from the project."]


def test_a_project_without_answers_is_really_deleted(client):
    team = make_project(["房产税"], "retrieval", topics=[NewTopic("1", "房产税")])
    take(team.annotators[0], team.project)
    assert delete(team) == {"deleted": True, "archived": False}
    assert not Project.objects.exists()
    assert not Item.objects.exists()
    client.force_login(team.organizer)
    assert client.get(f"/jobs/{team.project.job_id}/")["Location"] == "/"


def test_a_project_with_an_answer_is_archived_and_can_be_restored(client):
    team = make_project(TEXTS, "sentence", name="酒店评论")
    user = team.annotators[0]
    answer(user, team.project, "none")
    assert delete(team) == {"deleted": False, "archived": True}
    assert (ask(user, team.project)["reason"], Judgment.objects.count()) == ("archived", 1)
    client.force_login(team.organizer)
    assert "酒店评论" not in client.get("/").text
    assert "酒店评论" in client.get("/?archived").text
    client.post(f"/projects/{team.project.pk}/settings/state/", {"state": "open"})
    assert take(user, team.project)


def test_a_project_with_gold_but_no_answers_is_archived():
    team = make_project(TEXTS, "sentence")
    item = team.project.items.first()
    item.resolutions.create(round=1, answer={"label": "none"}, basis="imported")
    assert delete(team)["archived"]


def test_the_empty_list_points_to_the_next_step(client):
    client.force_login(organizer := make_user(is_organizer=True))

    def next_step():
        return client.get("/").text.split('class="button primary" href="')[1].split('"')[0]

    assert next_step() == "/corpora/import/"
    make_corpus(organizer, ["很好"])
    assert next_step() == "/people/"
    make_user()
    assert next_step() == "/projects/new/"


def test_a_large_project_is_sampled_in_the_list_with_no_more_queries(client, monkeypatch):
    team = make_project(TEXTS[:5], "sentence")
    for user in team.annotators:
        for _ in range(5):
            answer(user, team.project, "none")
    client.force_login(team.organizer)
    with CaptureQueriesContext(connection) as small:
        assert "5 of 5 items settled" in client.get("/").text
    count = len(small)
    monkeypatch.setattr("annotation.projects.views.MAX_COUNTED", 4)
    monkeypatch.setattr("annotation.projects.views.SAMPLE_SIZE", 3)
    with CaptureQueriesContext(connection) as large:
        assert "About 100% of 5 items settled" in client.get("/").text
    assert len(large) == count


def test_a_page_that_offered_to_archive_does_not_delete(client):
    team = make_project(TEXTS)
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/settings/delete/"
    assert "This changed after" in client.post(url, {"seen": stamp(True)}).text
    assert client.post(url, {"seen": client.get(url).context["seen"]}).status_code == 302
    run_jobs()
    assert not Project.objects.exists()


def test_a_request_whose_project_is_deleted_under_it_is_refused_and_not_a_fault(
    client, monkeypatch
):
    team = make_project(TEXTS)
    client.force_login(team.organizer)
    client.raise_request_exception = False
    monkeypatch.setattr("annotation.projects.views.item_count", lambda _: Project.objects.get(pk=0))
    reply = client.get(f"/projects/{team.project.pk}/settings/")
    assert (reply.status_code, "was deleted in the meantime" in reply.text) == (409, True)


@pytest.mark.parametrize(
    ("name", "allowed", "refused"),
    [("lease_minutes", 1, 0), ("lease_minutes", 10_080, 10_081), ("check_every", 1000, 1001)],
)
def test_the_service_and_the_api_share_each_bound(name, allowed, refused):
    team = make_project(TEXTS)
    with pytest.raises(InputError, match=f"“{name}” is invalid"):
        change_settings(team.organizer, team.project.pk, **{name: refused})
    assert name in patch(team, **{name: refused}).json()["fields"]
    assert patch(team, **{name: allowed}).json()[name] == allowed


@pytest.mark.parametrize(
    "changes", [{"name": ""}, {"arbitration": "coin"}, {"reasons": ["长" * 31]}]
)
def test_the_service_refuses_other_invalid_settings(changes):
    team = make_project(TEXTS)
    with pytest.raises(InputError):
        change_settings(team.organizer, team.project.pk, **changes)


@pytest.mark.parametrize("settings", [{"calibration": 1001}, {"lease_minutes": 0}])
def test_a_project_is_not_created_with_settings_out_of_bounds(settings):
    with pytest.raises(InputError, match="is invalid"):
        make_project(TEXTS, **settings)
    assert not Project.objects.exists()
