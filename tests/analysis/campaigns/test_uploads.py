import hashlib
from datetime import UTC, datetime

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from analysis.campaigns import jobs as campaigns
from analysis.demo.simulation import finish_jobs
from analysis.models.submissions import Submission
from baobian.jobs.sweeper import MAX_ATTEMPTS, requeue_silent_jobs
from baobian.models import Job
from tests.analysis.campaigns.helpers import (
    PERFECT,
    as_lines,
    call,
    hand_in,
    make_campaign,
    make_team,
    upload,
)
from tests.factories import api

pytestmark = pytest.mark.django_db
RUN = PERFECT["sentence"]


@pytest.fixture
def at(monkeypatch, settings):
    """Stops the clock of a server that keeps UTC."""
    settings.TIME_ZONE = "UTC"

    def stop(text):
        monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(text).astimezone(UTC))

    stop("2031-08-01T09:00:00+08:00")
    return stop


def left(user, world):
    return call(user, "get", f"tracks/{world.track}/")["phases"][0]["runs_left"]


def test_a_run_is_accepted_before_there_is_gold_and_gets_a_receipt():
    world = make_campaign()
    user, data = make_team(world), "2\t福大\tD1\t1\t1\r\n".encode("gbk")
    run = hand_in(user, world.track, data, name="结果.txt")
    assert (run["state"], run["rows"], run["is_official"]) == ("accepted", 1, True)
    assert run["sha256"] == hashlib.sha256(data).hexdigest()
    assert api(user).get(f"/api/v1/submissions/{run['id']}/file/").getvalue() == data


def test_a_refused_run_names_its_lines_in_the_readers_language_and_costs_nothing():
    world = make_campaign()
    user = make_team(world)
    run = hand_in(user, world.track, [RUN[0], {"id": "D9", "label": "none"}, RUN[0]])
    assert run["state"] == "refused"
    assert [error[:17] for error in run["errors"]] == ["run.jsonl, line 2", "run.jsonl, line 3"]
    reply = api(user).get(f"/api/v1/submissions/{run['id']}/", headers={"Accept-Language": "zh-CN"})
    assert "第 2 行" in reply.json()["errors"][0]
    assert upload(user, world.track, b"").status_code == 400
    assert left(user, world) == {"today": 5, "in_all": 20}


def test_the_deadline_is_the_campaigns_own_and_holds_to_the_second(at):
    world = make_campaign(deadline="2031-08-10")
    user = make_team(world)
    assert call(None, "get", world.path)["phases"][0]["closes_at"] == "2031-08-10T23:59:59+08:00"
    assert "2031-08-10 23:59:59 UTC+08:00" in Client().get(f"/{world.path}").text
    at("2031-08-10T15:59:58+00:00")
    first = upload(user, world.track, RUN).json()
    at("2031-08-10T15:59:59.900+00:00")
    assert upload(user, world.track, RUN).status_code == 201
    at("2031-08-10T16:00:01+00:00")
    assert upload(user, world.track, RUN).status_code == 409
    finish_jobs()
    assert call(user, "get", f"submissions/{first['id']}/")["state"] == "accepted"


def test_the_daily_quota_turns_at_the_campaigns_midnight(at):
    world = make_campaign()
    user = make_team(world)
    call(world.organizer, "patch", f"phases/{world.phase}/", {"daily_quota": 1, "total_quota": 2})
    at("2031-08-02T07:00:00+08:00")
    assert upload(user, world.track, RUN).status_code == 201
    at("2031-08-02T23:59:59+08:00")
    assert "Asia/Shanghai" in upload(user, world.track, RUN).json()["detail"]
    at("2031-08-03T00:00:00+08:00")
    assert upload(user, world.track, RUN).status_code == 201
    at("2031-08-04T00:00:00+08:00")
    assert "quota of 2 runs" in upload(user, world.track, RUN).json()["detail"]


def test_a_late_run_gets_one_refusal_by_form_and_api_unless_its_team_has_more_time(at):
    world = make_campaign(deadline="2031-08-02T12:00:00")
    user, extended, client = make_team(world), make_team(world), Client()
    client.force_login(user)
    page = f"/tracks/{world.track}/entry/"
    assert f'name="phase" value="{world.phase}"' in client.get(page).text
    body = {"phase": world.phase, "closes_at": "2031-08-03"}
    call(world.organizer, "post", f"teams/{extended.team}/extension/", body)
    at("2031-08-02T12:00:01+08:00")
    refusal = "“Test phase” closed at 2031-08-02 12:00:00 UTC+08:00."
    for fields in ({}, {"phase": world.phase}):
        assert upload(user, world.track, RUN, **fields).json()["detail"] == refusal
        file = ContentFile(as_lines(RUN), "run.jsonl")
        assert refusal in client.post(page, {"file": file} | fields).text
    assert not Submission.objects.exists()
    assert hand_in(extended, world.track, RUN)["state"] == "accepted"
    said = call(world.organizer, "patch", world.path, {"state": "published"}, 409)["detail"]
    assert "until 2031-08-03 23:59:59" in said


@pytest.mark.parametrize(("deaths", "state"), [(1, "accepted"), (MAX_ATTEMPTS, "failed")])
def test_a_run_whose_worker_dies_is_retried_or_fails_at_no_cost(clock, deaths, state):
    world = make_campaign()
    user = make_team(world)
    run = upload(user, world.track, RUN).json()
    Job.objects.filter(pk=run["job"]).update(state="running", attempt=deaths)
    assert left(user, world)["in_all"] == 19
    clock(minutes=1)
    requeue_silent_jobs()
    finish_jobs()
    run = call(user, "get", f"submissions/{run['id']}/")
    assert (run["state"], bool(run["errors"])) == (state, state == "failed")
    assert left(user, world)["in_all"] == (20 if state == "failed" else 19)


def test_a_check_that_crashes_is_no_success_and_costs_nothing(monkeypatch):
    world = make_campaign()
    user = make_team(world)
    monkeypatch.setattr(campaigns, "check_run", lambda *given: 1 / 0)
    assert hand_in(user, world.track, RUN)["state"] == "failed"
    assert left(user, world)["in_all"] == 20


def test_the_latest_runs_are_official_until_the_team_chooses():
    world = make_campaign()
    user, rival = make_team(world), make_team(world)
    ids = [hand_in(user, world.track, RUN)["id"] for _ in range(3)]
    foreign = hand_in(rival, world.track, RUN)["id"]

    def choose(runs, status=None):
        body = {"phase": world.phase, "runs": runs}
        reply = call(user, "post", f"tracks/{world.track}/official/", body, status)
        return status or [run["id"] for run in reply if run["is_official"]]

    assert choose(ids[:1]) == ids[:1]
    assert choose([]) == ids[1:]
    choose(ids, 400)
    choose([foreign], 400)
    call(world.organizer, "patch", f"submissions/{ids[2]}/", {"withdrawn": True})
    assert (choose([]), left(user, world)["in_all"]) == (ids[:2], 18)
    call(world.organizer, "post", f"phases/{world.phase}/close/")
    choose(ids[:1], 409)


@pytest.mark.parametrize(
    "body",
    [{"time_zone": "CST"}, *({"deadline": f"{year}-01-01T00:00"} for year in ("0001", 2001, 9999))],
)
def test_an_unclear_zone_or_an_impossible_deadline_is_refused(body):
    call(make_campaign().organizer, "post", "campaigns/", {"name": "评测"} | body, status=400)
