import json

import pytest
from django.urls import reverse

from analysis.progress import ProgressReporter
from annotation.kinds.presets import PRESETS
from annotation.models import Suggestion
from annotation.pairs import NewTopic, Pair
from annotation.queue.shares import in_audit, is_unaided
from baobian.jobs.attempt import SupersededError
from baobian.jobs.registry import queue_of
from baobian.jobs.services import cancel_job
from baobian.models import Job
from tests.analysis.campaigns import helpers as campaigns
from tests.analysis.campaigns import test_secrecy as secrecy
from tests.analysis.learning.helpers import call, make_team, settle, truth
from tests.analysis.llm.helpers import examples_in, ok, suggest
from tests.factories import make_project, run_jobs, take


def test_a_pass_suggests_on_its_own_queue_and_lists_what_failed(llm):
    llm.reply = lambda r: "不知道" if r.text.startswith("1号") else {"label": truth(r.text)}
    team = make_team(5)
    made = suggest(team, llm)
    assert (made["state"], made["suggested"], made["failed"]) == ("done", 4, 1)
    assert made["parameters"] == {"model": "stand-in", "prompt": 1}
    assert queue_of(Job.objects.get(pk=made["job"])) == "llm"
    held = take(team.annotators[0], team.project)
    assert held["suggestion"]["label"] == truth(held["text"])
    [failure] = ok(team, f"failures/?job={made['job']}")["failures"]
    assert failure["id"] == "D2"
    assert "不知道" in failure["error"]


def test_unaided_items_are_not_paid_for(llm):
    team = make_team(30, unaided_share=0.5)
    suggest(team, llm)
    wanted = {i.text for i in team.project.items.all() if not is_unaided(team.project, i.pk)}
    assert {each.text for each in llm.requests} == wanted


def test_a_pass_that_ran_out_of_budget_goes_on_and_pays_for_nothing_twice(llm):
    team = make_team(40)
    ok(team, "llm/", {"token_budget": 3000, "reply_tokens": 50, "calls_at_once": 2})
    first = suggest(team, llm)
    assert first["state"] == "failed"
    assert 0 < first["suggested"] == len(llm.requests) < 40
    assert ok(team, "llm/")["tokens_spent"] == 110 * len(llm.requests) <= 3000
    assert llm.most_at_once <= 2
    settle(team, 3)  # This changes the examples.
    ok(team, "llm/", {"token_budget": 10**6})
    assert suggest(team, llm)["suggested"] == 37
    assert len(llm.requests) == Suggestion.objects.count() == 40
    ok(team, "llm/", {"renew": True})
    assert suggest(team, llm)["parameters"]["prompt"] == 2
    assert len(llm.requests) == 77


def test_a_cancelled_pass_keeps_what_it_paid_for(llm, monkeypatch):
    def pulse(*_):
        if len(llm.requests) > 20:
            raise SupersededError

    llm.delay, team = 0.05, make_team(200)
    with monkeypatch.context() as patch:
        patch.setattr(ProgressReporter, "pulse", pulse)
        cancel_job(team.organizer, suggest(team, llm)["job"])
    assert 20 < ok(team, "llm/")["tokens_spent"] / 110 == len(llm.requests) < 200
    assert suggest(team, llm)["suggested"] == len(llm.requests) == 200


def test_examples_are_no_audit_items_or_checks(llm):
    team = make_team(41, audit_share=0.3)
    settle(team, 40)
    team.project.items.filter(position__lte=5).update(is_check=True)
    ok(team, "llm/", {"examples": 50})
    suggest(team, llm)
    usable = team.project.items.filter(state="settled", is_check=False)
    assert examples_in(llm.requests) == {i.text for i in usable if not in_audit(team.project, i.pk)}


@pytest.mark.parametrize("preset", [n for n, p in PRESETS.items() if p.kind.name != "retrieval"])
def test_every_preset_is_asked_about(llm, preset):
    context = dict.fromkeys(PRESETS[preset].kind.context, "手机")
    team = make_project([{"text": "屏幕清晰"} | context], preset=preset)
    made = suggest(team, llm)
    assert (made["state"], made["suggested"] + made["failed"]) == ("done", 1)
    assert [each.text for each in llm.requests] == ["屏幕清晰"]


def test_a_retrieval_item_is_asked_with_its_topic_but_never_by_default(llm):
    llm.reply = lambda request: {"label": "positive"}
    topics = [NewTopic(id="1", query="显示效果")]
    team = make_project(["屏幕清晰"], kind="retrieval", topics=topics, pairs=[Pair("1", "D1")])
    assert call(team, "preannotate/", {"send_to": llm.url}).status_code == 400
    assert suggest(team, llm)["suggested"] == 1
    assert "显示效果" in llm.requests[0].body["messages"][-1]["content"]


def test_a_labelled_corpus_names_the_model_and_leaves_out_what_failed(llm):
    llm.reply = lambda r: "?" if r.text.startswith("1号") else {"label": truth(r.text)}
    team = make_team(4)
    body = {"method": "llm", "corpus": team.project.corpus_id, "send_to": llm.url}
    made = ok(team, "labellings/", body)
    [listed] = ok(team, "labellings/")
    assert (listed["state"], listed["rows"], listed["failed"]) == ("done", 3, 1)
    rows = list(
        map(json.loads, call(team, f"labellings/{made['id']}/rows/").getvalue().splitlines())
    )
    assert [row["id"] for row in rows] == ["D1", "D3", "D4"]
    facts = {"label": "positive", "method": "llm", "model": "stand-in", "prompt": "1"}
    assert rows[0].items() >= (facts | {"confidence": None, "machine_labelled": True}).items()
    page = campaigns.logged_in(team.organizer).get(reverse("learning", args=[team.project.pk]))
    assert "stand-in" in page.text


def baseline(world, llm):
    path = f"tracks/{world.track}/baselines/"
    campaigns.call(world.organizer, "post", path, {"method": "llm"}, status=409)
    run = campaigns.call(world.organizer, "post", path, {"method": "llm", "send_to": llm.url})
    run_jobs()
    return campaigns.call(world.organizer, "get", f"submissions/{run['id']}/")


def test_a_baseline_sees_no_test_gold_or_guideline_and_lists_what_failed(llm):
    llm.reply = lambda request: "?" if request.text == "电池糟糕" else {"label": "none"}
    world = campaigns.make_campaign("sentence")
    campaigns.make_gold(world)
    client = campaigns.logged_in(world.organizer)
    client.post(reverse("campaign-baselines", args=[world.id]))
    run_jobs()
    assert llm.requests == []
    assert 'value="llm"' in client.get(reverse("track", args=[world.track])).text
    run = baseline(world, llm)
    assert (run["state"], run["rows"], run["name"]) == ("accepted", 5, "llm (stand-in)")
    assert "D2" in str(run["warnings"])
    assert [len(each.body["messages"]) for each in llm.requests] == [2] * 6
    assert "Guideline" not in llm.requests[0].body["messages"][0]["content"]


def test_a_retrieval_baseline_drops_what_the_model_calls_irrelevant(llm):
    llm.reply = lambda r: {"label": "irrelevant" if "英寸" in r.text else "positive"}
    run = baseline(campaigns.make_campaign("retrieval"), llm)
    assert (run["state"], run["rows"], len(llm.requests)) == ("accepted", 2, 3)


def test_a_word_baseline_is_accepted_and_its_track_can_be_deleted(llm):
    llm.reply = lambda request: {"words": [{"word": request.text[-2:], "polarity": 1}]}
    world = campaigns.make_campaign("word")
    assert baseline(world, llm)["rows"] == 6
    run_jobs()
    campaigns.call(world.organizer, "delete", f"tracks/{world.track}/")


def test_a_baselines_examples_are_the_training_rows_that_teams_get(llm):
    llm.reply = lambda request: {"label": "none"}
    world = secrecy.make_campaign(secrecy.REVIEWS, "auto")
    secrecy.train_on(world, [*secrecy.REVIEWS, secrecy.OTHER])
    assert baseline(world, llm)["state"] == "accepted"
    assert examples_in(llm.requests) == {secrecy.OTHER}


@pytest.mark.parametrize("is_on_the_page", [True, False])
def test_a_tracks_consent_can_be_withdrawn(llm, is_on_the_page):
    world = campaigns.make_campaign("sentence")
    client, page = campaigns.logged_in(world.organizer), reverse("track", args=[world.track])
    path, stop = f"tracks/{world.track}/", reverse("track-stop-sending", args=[world.track])
    body = {"method": "llm", "send_to": llm.url}
    run = campaigns.call(world.organizer, "post", f"{path}baselines/", body)
    assert stop in client.get(page).text
    for _ in range(2):
        if is_on_the_page:
            client.post(stop)
        else:
            campaigns.call(world.organizer, "delete", f"{path}llm/consent/")
    run_jobs()
    assert llm.requests == []
    assert "has not agreed" in str(
        campaigns.call(world.organizer, "get", f"submissions/{run['id']}/")
    )
    assert stop not in client.get(page).text
    campaigns.call(world.organizer, "post", f"{path}baselines/", {"method": "llm"}, status=409)
