import pytest
from django.urls import reverse

from analysis.llm.asking import Asker
from analysis.method_settings import fitting
from annotation.items.verification import find_faults
from annotation.models import Assignment, Judgment, Project
from annotation.projects.services import remove_member
from annotation.queue.shares import in_audit
from tests.analysis.campaigns.helpers import confirm, logged_in
from tests.analysis.learning.helpers import call, jobs_started_by_a_sweep, make_team, settle, truth
from tests.analysis.llm.helpers import examples_in, ok
from tests.factories import api, make_project, run_jobs, send, take
from tests.llm_stand_in import fault


@pytest.fixture
def short_lead(monkeypatch):
    """It answers 8 items ahead, and again when fewer than 2 are left."""
    monkeypatch.setattr("analysis.learning.priority.RESERVE", 2)
    monkeypatch.setattr("analysis.learning.priority.RESERVE_PER_PERSON", 0)
    monkeypatch.setattr("analysis.seat.jobs._LEASED_AT_ONCE", 8)


def seat(team, llm):
    ok(team, "seat/", {"method": "llm", "send_to": llm.url})
    return ok(team, "seat/")["seated"][0]


def work(team, most=1000):
    for user in team.annotators:
        for _ in range(most):
            if not (held := take(user, team.project)):
                break
            assert send(user, held, {"label": truth(held["text"])}).status_code == 200


def test_one_person_settles_beside_it_and_two_where_it_failed(llm):
    llm.reply = lambda r: "?" if r.text.startswith("1号") else {"label": truth(r.text)}
    team = make_team(10, audit_share=0)
    seated = seat(team, llm)
    assert (seated["answered"], seated["failed"], seated["job"]["state"]) == (9, 1, "done")
    source = {"method": "llm", "model": "stand-in", "prompt": "1"}
    assert [each.source for each in Judgment.objects.all()] == [source] * 9
    assert [each["id"] for each in ok(team, "failures/")["failures"]] == ["D2"]
    assert jobs_started_by_a_sweep() == 0
    work(team)
    assert team.project.items.filter(state="settled").count() == 10
    assert Judgment.objects.filter(source__isnull=True).count() == 11
    assert not list(find_faults())
    assert call(team, "preannotate/", {"method": "llm"}).status_code == 409


def test_it_keeps_ahead_and_learns_from_neither_its_own_gold_nor_the_audit(llm, short_lead):
    team = make_team(60, audit_share=0.3)
    settle(team, 10)
    ok(team, "llm/", {"examples": 50})
    assert 8 <= seat(team, llm)["answered"] < 20
    assert jobs_started_by_a_sweep() == 0
    work(team, 8)
    assert team.project.items.filter(gold__model__isnull=False)
    llm.requests.clear()
    assert jobs_started_by_a_sweep() == 1
    own = team.project.items.filter(state="settled", gold__model=None)
    assert examples_in(llm.requests) == {i.text for i in own if not in_audit(team.project, i.pk)}


def test_learned_is_taught_the_same_gold(db, short_lead, monkeypatch):
    taught, fit = [], fitting.fit_method

    def spy(*arguments, examples, **options):
        taught[:] = examples
        return fit(*arguments, examples=taught, **options)

    monkeypatch.setattr(fitting, "fit_method", spy)
    team = make_team(120, audit_share=0.2)
    settle(team, 80)
    ok(team, "seat/", {"method": "learned"})
    work(team, 8)
    assert team.project.items.filter(gold__model__isnull=False)
    assert jobs_started_by_a_sweep() == 1
    own = team.project.items.filter(state="settled", gold__model=None)
    assert {e.text for e in taught} == {i.text for i in own if not in_audit(team.project, i.pk)}


@pytest.mark.parametrize("ending", ["removed", "paused", "archived", "deleted"])
@pytest.mark.parametrize("is_under_way", [False, True])
def test_it_stops(llm, short_lead, monkeypatch, ending, is_under_way):
    team = make_team(30)
    [seated] = call(team, "seat/", {"method": "llm", "send_to": llm.url}).json()["seated"]

    def end():
        if ending == "removed":
            remove_member(team.organizer, team.project.pk, seated["username"])
        elif ending == "deleted":
            reply = api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/")
            assert reply.status_code < 300
        else:
            Project.objects.update(state=ending)

    def ending_batches(*arguments, batches=Asker.batches):
        found = list(batches(*arguments))
        end()
        return found

    monkeypatch.setattr(Asker, "batches", ending_batches) if is_under_way else end()
    run_jobs()
    run_jobs()
    assert len(llm.requests) == 8 * is_under_way
    assert jobs_started_by_a_sweep() == 0
    assert not Judgment.objects.exists()
    assert not Assignment.objects.filter(state="leased")


def test_a_stopped_server_costs_no_item_and_it_can_be_started_again(llm):
    good, llm.reply = llm.reply, lambda request: fault(401)
    team = make_team(5)
    seated = seat(team, llm)
    assert (seated["failed"], seated["job"]["state"]) == (0, "failed")
    assert jobs_started_by_a_sweep() == 0
    llm.reply = good
    assert seat(team, llm)["answered"] == 5


def test_the_page_seats_and_removes_it_and_it_waits_for_consent(llm):
    team = make_team(5)
    client, url = logged_in(team.organizer), reverse("seat", args=[team.project.pk])
    confirm(client, client.post(url, {"method": "llm"}))
    client.post(reverse("llm-consent", args=[team.project.pk]), {"withdraw": "1"})
    run_jobs()
    [seated] = ok(team, "seat/")["seated"]
    assert (seated["may_answer"], llm.requests) == (False, [])
    client.post(url, {"remove": seated["username"]})
    assert ok(team, "seat/")["seated"] == []


def test_the_lexicon_can_sit_but_not_under_a_scheme_that_it_cannot_fill(db):
    team = make_project(["屏幕很清晰"])
    ok(team, "seat/", {"method": "lexicon"})
    assert Judgment.objects.get().source == {"method": "lexicon"}
    fields = [{"name": "讽刺", "type": "choice", "options": ["是", "否"]}]
    other = make_project(["屏幕很清晰"], scheme={"fields": fields})
    assert call(other, "seat/", {"method": "lexicon"}).status_code == 400


@pytest.mark.parametrize("settings", [{"calibration": 3}, {"answers": 1}, {"answers": 3}])
def test_no_idle_job_is_started(llm, settings):
    team = make_team(10, annotators=3, **settings)
    seat(team, llm)
    assert jobs_started_by_a_sweep() == 0
    work(team, 2)
    assert jobs_started_by_a_sweep() == 0


def test_it_catches_up_on_the_audit_of_a_project_that_people_have_finished(llm):
    llm.reply = lambda r: {"label": truth(r.text)}
    team = make_team(20, audit_share=0.5)
    work(team)
    audit = sum(in_audit(team.project, item.pk) for item in team.project.items.all())
    seat(team, llm)
    assert Assignment.objects.filter(purpose="model", state="noted").count() == audit > 0
    assert jobs_started_by_a_sweep() == 0
    assert not list(find_faults())


def test_the_guideline_reaches_it_without_the_examples_that_are_audit_items(llm):
    team = make_team(40, audit_share=0.5)
    settle(team, 30)
    by_audit = {
        in_audit(team.project, item.pk): item for item in team.project.items.filter(state="settled")
    }
    for item in by_audit.values():
        ok(team, "guideline/examples/", {"item": item.pk, "comment": f"理由{item.pk}号"})
    seat(team, llm)
    sent = "".join(each.body["messages"][0]["content"] for each in llm.requests)
    for is_audited, item in by_audit.items():
        shown = [f"> {item.text}\n" in sent, f"理由{item.pk}号" in sent]
        assert shown == [not is_audited] * 2
    assert len(by_audit) == 2
