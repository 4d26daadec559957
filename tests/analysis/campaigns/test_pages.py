"""Campaign pages ask before what cannot be undone, and change nothing unseen."""

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from analysis.campaigns import teams
from analysis.demo.simulation import finish_jobs
from analysis.models.campaigns import Announcement, Campaign, Phase, Team
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from annotation.calibration.services import end_calibration
from baobian.accounts import throttling
from baobian.jobs.runner import run_job
from baobian.models import Job, User
from tests import PASSWORD
from tests.analysis.campaigns.helpers import (
    PERFECT,
    as_lines,
    call,
    confirm,
    fields_of,
    hand_in,
    logged_in,
    make_campaign,
    make_team,
    publish,
    start_judging,
)
from tests.factories import make_user

pytestmark = pytest.mark.django_db
RUN = PERFECT["sentence"]
LATER = "2099-01-01"
CHANGED = "This changed after you opened the page"


def add_phase(world, **fields):
    body = {"name": "另一阶段", "closes_at": LATER} | fields
    return call(world.organizer, "post", f"{world.path}phases/", body)["id"]


@pytest.mark.parametrize("model", [Campaign, Track, Phase, Announcement])
def test_a_deletion_asks_first(model):
    world = make_campaign()
    news = call(world.organizer, "post", f"{world.path}announcements/", {"text": "开始"})["id"]
    page = {
        Campaign: world.path,
        Track: f"tracks/{world.track}/",
        Phase: f"phases/{add_phase(world)}/",
        Announcement: f"{world.path}announcements/{news}/",
    }[model]
    client, count = logged_in(world.organizer), model.objects.count()
    asking = client.post(f"/{page}delete/")
    assert model.objects.count() == count
    confirm(client, asking)
    assert model.objects.count() == count - 1


def test_closing_asks_and_asks_again_when_a_team_has_since_got_more_time():
    world = make_campaign()
    user, client = make_team(world, "甲队"), logged_in(world.organizer)

    def is_open():
        return call(user, "get", f"tracks/{world.track}/")["phases"][0]["is_open"]

    asking = client.post(f"/phases/{world.phase}/close/")
    body = {"phase": world.phase, "closes_at": LATER}
    call(world.organizer, "post", f"teams/{user.team}/extension/", body)
    asking = confirm(client, asking)
    assert "lose their extensions: 甲队" in asking.text
    assert is_open()
    confirm(client, asking)
    assert not is_open()


def test_an_old_tabs_open_for_registration_does_not_hide_the_results():
    world = make_campaign()
    publish(world)
    client = logged_in(world.organizer)
    asking = client.post(f"/{world.path}state/", {"state": "open"})
    assert "Hide the results?" in asking.text
    assert Campaign.objects.get().is_published
    confirm(client, asking)
    assert not Campaign.objects.get().is_published


@pytest.mark.parametrize("has_runs", [False, True])
def test_removing_a_teams_last_member_says_what_follows(has_runs):
    world = make_campaign()
    captain, mate, client = make_team(world), make_user(), logged_in(world.organizer)
    call(mate, "post", f"teams/join/{Team.objects.get().key}/")
    if has_runs:
        hand_in(captain, world.track, RUN)
    assert client.post(f"/teams/{captain.team}/members/{mate.username}/remove/").status_code == 302
    asking = client.post(f"/teams/{captain.team}/members/{captain.username}/remove/")
    assert ("runs stay" if has_runs else "deleted permanently") in asking.text
    assert call(captain, "get", world.path)["team"] == captain.team
    confirm(client, asking)
    assert call(captain, "get", world.path)["team"] is None
    assert ("/teams/join/" in client.get(f"/{world.path}teams/").text) == has_runs


def test_a_team_accepts_only_the_terms_that_it_read():
    world = make_campaign(terms="旧条款")
    user = make_user()
    team = call(user, "post", f"{world.path}teams/", {"name": "甲队"})["id"]
    client, page, path = logged_in(user), f"/{world.path}team/", f"teams/{team}/terms/"
    old = fields_of(client.get(page))
    call(world.organizer, "patch", world.path, {"terms": "新条款"})
    call(user, "post", path, {"terms": "旧条款"}, 409)
    refused = client.post(f"/{path}", old, follow=True)
    assert CHANGED in refused.text
    assert Team.objects.get().accepted_terms == ""
    client.post(f"/{path}", fields_of(refused))
    assert Team.objects.get().accepted_terms == "新条款"


def test_saving_the_settings_in_a_browser_does_not_undo_accepted_terms():
    world = make_campaign(terms="第一条\n第二条")
    make_team(world)
    client, page = logged_in(world.organizer), f"/{world.path}settings/"
    typed = {"name": "新名", "terms": "第一条\r\n第二条"}
    assert client.post(page, fields_of(client.get(page)) | typed).status_code == 302
    assert Team.objects.get().has_accepted_terms


@pytest.mark.parametrize("model", [Campaign, Phase, Track])
def test_an_old_edit_form_keeps_what_another_has_changed(model):
    world = make_campaign("triple")
    path, end, theirs, typed = {
        Campaign: (world.path, "settings/", {"takes_teams": False}, {"name": "新名"}),
        Phase: (f"phases/{world.phase}/", "", {"closes_at": LATER}, {"daily_quota": 9}),
        Track: (f"tracks/{world.track}/", "settings/", {"keep_neutral": 1}, {"keep_implicit": 1}),
    }[model]
    client = logged_in(world.organizer)
    old = fields_of(client.get(f"/{path}{end}"))
    call(world.organizer, "patch", path, theirs)
    wanted = model.objects.values().get() | typed
    assert client.post(f"/{path}{end}", old | typed).status_code == 302
    assert model.objects.values().get() == wanted


def test_a_track_keeps_a_project_that_came_later_or_that_the_saver_cannot_see():
    world = make_campaign("triple")
    client, page = logged_in(world.organizer), f"/tracks/{world.track}/settings/"
    old = fields_of(client.get(page))
    project = start_judging(world)
    assert client.post(page, old).status_code == 302
    project.owner = make_user(is_superuser=True)
    project.save()
    assert client.post(page, fields_of(client.get(page))).status_code == 302
    assert Track.objects.get().project == project


def test_an_old_teams_tab_neither_approves_a_declined_team_nor_replaces_an_extension():
    world = make_campaign()
    ids = [call(make_user(), "post", f"{world.path}teams/", {"name": n})["id"] for n in "甲乙"]
    client, page = logged_in(world.organizer), f"/{world.path}teams/"
    old = client.get(page)
    call(world.organizer, "post", f"teams/{ids[0]}/approval/", {"approved": False})
    body = {"phase": world.phase, "closes_at": LATER}
    call(world.organizer, "post", f"teams/{ids[1]}/extension/", body)
    client.post(f"{page}decide/", {"approve": " ".join(old.context["pending"])})
    assert CHANGED in client.post(page, fields_of(old) | {"team": ids[1]}).text
    found = call(world.organizer, "get", f"{world.path}teams/")
    assert [(t["state"], len(t["extensions"])) for t in found] == [("rejected", 0), ("approved", 1)]


def test_saving_the_official_runs_as_shown_pins_nothing_and_a_pin_says_so():
    world = make_campaign()
    call(world.organizer, "patch", f"phases/{world.phase}/", {"official_runs": 1})
    user, track = make_team(world), f"/tracks/{world.track}/"
    first, client = hand_in(user, world.track, RUN), logged_in(user)
    shown = fields_of(client.get(f"{track}entry/"))
    client.post(f"{track}official/", shown)
    assert hand_in(user, world.track, RUN)["is_official"]
    client.post(f"{track}official/", shown | {"runs": first["id"]})
    assert CHANGED in client.post(f"{track}official/", shown, follow=True).text
    last = hand_in(user, world.track, RUN)
    assert not last["is_official"]
    assert "This run is not official" in client.get(f"/submissions/{last['id']}/").text


def test_with_two_phases_open_an_upload_must_name_one():
    world = make_campaign()
    add_phase(world)
    client, page = logged_in(make_team(world)), f"/tracks/{world.track}/entry/"
    shown = client.get(page)
    # Enter sends the first button's name and value too.
    assert 'button class="primary" name="phase"' not in shown.text
    file = {"file": ContentFile(as_lines(RUN), "run.jsonl")}
    assert "More than one phase is open" in client.post(page, fields_of(shown) | file).text
    assert not Submission.objects.exists()


def test_a_withdrawn_run_is_not_counted_as_accepted_or_as_a_baseline():
    world = make_campaign()
    user = make_team(world)
    baseline = call(world.organizer, "post", f"tracks/{world.track}/baselines/")
    for run in (hand_in(user, world.track, RUN), baseline):
        call(world.organizer, "patch", f"submissions/{run['id']}/", {"withdrawn": True})
    assert "0 runs accepted" in logged_in(user).get(f"/{world.path}team/").text
    assert "Add a baseline" in logged_in(world.organizer).get(f"/{world.path}organize/").text


@pytest.mark.parametrize("kind", ["sentence", "word"])
def test_judging_refuses_at_once_a_crew_that_could_settle_nothing(kind):
    world = make_campaign(kind)
    hand_in(make_team(world), world.track, PERFECT[kind])
    one, two = (each.username for each in world.judges)
    for crew in (
        {"annotators": [one]},
        {"annotators": [one, one], "arbiters": [two]},
        {"annotators": [one, "nobody"]},
        {"annotators": [one, two], "arbiters": [two]},
    ):
        call(world.organizer, "post", f"tracks/{world.track}/judging/", crew, 400)


def test_pooling_again_too_soon_is_refused_at_once():
    world = make_campaign("retrieval")
    hand_in(make_team(world), world.track, PERFECT["retrieval"])
    client, path = logged_in(world.organizer), f"tracks/{world.track}/judging/"
    crew = {"annotators": [each.username for each in world.judges], "depth": 1}
    old = fields_of(client.get(f"/{path}")) | crew
    for body, cause in ((crew, "being prepared"), ({"depth": 2}, "being added")):
        run_job(call(world.organizer, "post", path, body)["job"])
        assert cause in call(world.organizer, "post", path, {"depth": 3}, 409)["detail"]
        finish_jobs()
    # Its people would be dropped in silence.
    assert CHANGED in client.post(f"/{path}", old).text
    project = f"projects/{Track.objects.get().project_id}/"
    call(world.organizer, "patch", project, {"state": "archived"})
    assert "archived" in call(world.organizer, "post", path, {"depth": 3}, 409)["detail"]
    assert not Job.objects.filter(state="failed").exists()


def test_organize_says_that_calibration_waits_for_the_organizer():
    world = make_campaign()
    project = start_judging(world, calibration=2)
    client, page = logged_in(world.organizer), f"/{world.path}organize/"
    assert "Being judged" not in client.get(page).text
    assert f"/projects/{project.pk}/calibration/" in client.get(page).text
    end_calibration(world.organizer, project.pk)
    assert "Being judged" in client.get(page).text


def test_strangers_are_throttled_by_address_with_room_for_a_class(monkeypatch, clock):
    monkeypatch.setattr(throttling, "MAX_SIGN_UPS", 1)
    monkeypatch.setattr(teams, "MAX_CLASS", 1)
    world = make_campaign()

    def stranger(name):
        return login(name) | {"name": name}

    def login(name):
        return {"username": name, "password": PASSWORD}

    path = f"{world.path}teams/"
    join = f"teams/join/{call(None, 'post', path, stranger('a'))['key']}/"
    call(None, "post", join, login("b"))
    call(None, "post", path, stranger("c"), 429)
    call(None, "post", join, login("c"), 429)
    typed = stranger("c") | {"repeated": PASSWORD}
    for page in (f"/{world.path}register/", f"/{join}"):
        assert "Too many attempts" in Client().post(page, typed).text
    assert not User.objects.filter(username="c").exists()
    make_team(world)
    clock(minutes=11)
    call(None, "post", path, stranger("c"))
