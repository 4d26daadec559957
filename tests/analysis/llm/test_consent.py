import pytest
from django.apps import apps
from django.urls import reverse

from analysis.models.llm import Failure, StoredReply, Usage
from annotation.models import Suggestion
from baobian.models import Job
from tests.analysis.campaigns.helpers import confirm, logged_in
from tests.analysis.learning.helpers import call, jobs_started_by_a_sweep, make_team, settle, switch
from tests.analysis.llm.helpers import ok, suggest, try_prompt
from tests.factories import api, make_corpus, run_jobs
from tests.llm_stand_in import KEY, StandIn, fault


def senders(team):
    return {
        "preannotate/": {"method": "llm"},
        "llm/trials/": {},
        "seat/": {"method": "llm"},
        "labellings/": {"method": "llm", "corpus": team.project.corpus_id},
    }


def page(team, name="llm", *ids):
    return logged_in(team.organizer).get(reverse(name, args=[team.project.pk, *ids])).text


def test_without_an_address_every_interface_says_how_to_set_one(db, monkeypatch):
    monkeypatch.delenv("BAOBIAN_LLM_URL", raising=False)
    team = make_team(3)
    for path, body in senders(team).items():
        reply = call(team, path, body)
        assert reply.status_code == 400
        assert "BAOBIAN_LLM_URL" in reply.text
    assert "BAOBIAN_LLM_URL" in page(team)
    assert 'value="llm"' not in page(team, "suggestions") + page(team, "seat")


@pytest.mark.parametrize("named", [{}, {"send_to": "http://127.0.0.1/other"}])
def test_nothing_starts_until_the_organizer_names_the_address(llm, named):
    team = make_team(3)
    jobs = Job.objects.count()
    for path, body in senders(team).items():
        reply = call(team, path, body | named)
        assert reply.status_code == 409
        assert llm.url in reply.text
    assert (Job.objects.count(), llm.requests) == (jobs, [])
    assert not team.project.members.exclude(method="")


def test_defaults_and_retraining_send_nothing_even_after_consent(llm):
    team = make_team(60)
    assert ok(team, "llm/consent/", {"send_to": llm.url})["agreed"]
    settle(team, 40)
    ok(team, "preannotate/", {})
    switch(team, on=True)
    ok(team, "labellings/", {"corpus": team.project.corpus_id})
    jobs_started_by_a_sweep()
    assert llm.requests == []


def test_the_page_asks_once_logs_it_and_asks_again_for_another_address(llm, monkeypatch):
    team = make_team(3)
    client, url = logged_in(team.organizer), reverse("suggestions", args=[team.project.pk])
    asking = client.post(url, {"method": "llm"})
    assert llm.url in asking.text
    assert confirm(client, asking).status_code == 302
    run_jobs()
    assert Suggestion.objects.count() == len(llm.requests) == 3
    assert llm.url in page(team, "project-log")
    assert client.post(url, {"method": "llm"}).status_code == 302
    with StandIn() as other:
        monkeypatch.setenv("BAOBIAN_LLM_URL", other.url)
        run_jobs()
        assert Job.objects.latest("pk").state == "failed"
        assert other.url in confirm(client, asking).text
        run_jobs()
        assert other.requests == []


def test_another_corpus_needs_its_own_consent(llm):
    team = make_team(3)
    ok(team, "llm/consent/", {"send_to": llm.url})
    body = {"method": "llm", "corpus": make_corpus(team.organizer, ["有泳池"]).pk}
    assert call(team, "labellings/", body).status_code == 409
    ok(team, "labellings/", body | {"send_to": llm.url})
    ok(team, "labellings/", body)
    assert [each.text for each in llm.requests] == ["有泳池"]


def test_withdrawing_stops_a_job_that_is_waiting(llm):
    team = make_team(3)
    call(team, "preannotate/", {"method": "llm", "send_to": llm.url})
    reply = api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/llm/consent/")
    run_jobs()
    assert (reply.json()["agreed"], llm.requests) == (False, [])


@pytest.mark.parametrize("status", [200, 400, 401, 402, 404, 500])
def test_a_server_that_echoes_the_key_puts_it_in_no_table_page_or_log(llm, caplog, status):
    caplog.set_level("DEBUG")
    echo = lambda request: f"Bad: {request.headers['authorization']}"  # noqa: E731
    llm.reply = echo if status == 200 else lambda request: fault(status, echo(request))
    team = make_team(3)
    suggest(team, llm)
    trial = try_prompt(team, llm)
    ok(team, "seat/", {"method": "llm"})
    assert Failure.objects.exists() or trial["error"]
    assert llm.requests[0].headers["authorization"] == f"Bearer {KEY}"
    tables = [list(model._base_manager.values()) for model in apps.get_models()]
    pages = [page(team, name) for name in ("llm", "seat", "failures", "project-log")]
    assert KEY not in f"{tables} {pages} {page(team, 'trial', trial['id'])} {caplog.text}"


def test_replies_go_with_the_project(llm):
    llm.reply = lambda request: "?"
    team = make_team(3)
    suggest(team, llm)
    try_prompt(team, llm)
    ok(team, "seat/", {"method": "llm"})
    assert StoredReply.objects.exists()
    assert api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/").status_code < 300
    run_jobs()
    assert not any(model.objects.exists() for model in (StoredReply, Usage, Failure))
    assert not type(team.project).objects.exists()
