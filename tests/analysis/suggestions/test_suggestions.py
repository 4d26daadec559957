from dataclasses import replace

import pytest
from django.urls import reverse

from analysis import progress
from analysis.methods import METHODS, fit_method
from analysis.models import Preannotation
from annotation.models import Suggestion
from annotation.pairs import NewTopic, Pair
from baobian.jobs.registry import queue_of
from baobian.jobs.services import cancel_job
from baobian.jobs.sweeper import sweep
from baobian.models import Job
from tests.analysis.studies.lab import Lab, reviews
from tests.factories import answer, api, export, make_project, run_jobs, send, take

pytestmark = pytest.mark.django_db
TEXT = "屏幕很清晰"


def preannotated(**settings):
    team = make_project([TEXT], **{"annotators": 3} | settings)
    assert (
        api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/preannotate/").status_code
        == 202
    )
    run_jobs()
    return team


def seen_by_each(team):
    labels = ("positive", "negative", "none")
    return [
        answer(user, team.project, label)["suggestion"] is not None
        for user, label in zip(team.annotators, labels, strict=True)
    ]


@pytest.mark.parametrize("kind", ["word", "sentence", "triple"])
def test_a_suggestion_is_an_answer_that_can_be_sent_back_as_it_is(kind):
    team = preannotated(kind=kind)
    held = take(team.annotators[0], team.project)
    assert held["suggestion"]["label"] == ("usable" if kind == "word" else "positive")
    assert send(team.annotators[0], held, held["suggestion"]).status_code == 200
    assert export(team) == []
    assert [row["suggested"] for row in export(team, "judgments")] == [True]


def test_by_default_only_the_first_annotator_sees_one():
    assert seen_by_each(preannotated()) == [True, False, False]


def test_the_third_person_never_sees_one():
    assert seen_by_each(preannotated(suggest_to="both")) == [True, True, False]


def test_a_project_can_show_none():
    assert seen_by_each(preannotated(suggest_to="nobody")) == [False, False, False]


def test_an_expired_lease_does_not_let_two_voters_see_one(clock):
    team = preannotated()
    a, b, _ = team.annotators
    left_open = take(a, team.project)
    clock(hours=1)
    sweep()
    answer(b, team.project, "positive")
    send(a, left_open, "positive")
    assert sorted(row["suggested"] for row in export(team, "judgments")) == [False, True]


def test_a_late_answer_that_saw_one_does_not_break_a_tie(clock):
    team = preannotated()
    a, b, c = team.annotators
    left_open = take(a, team.project)
    clock(hours=1)
    sweep()
    answer(b, team.project, "positive")
    answer(c, team.project, "negative")
    send(a, left_open, "positive")
    assert export(team) == []


def test_asking_twice_starts_one_job():
    team = make_project([TEXT])
    url = f"/api/v1/projects/{team.project.pk}/preannotate/"
    assert api(team.organizer).post(url).json() == api(team.organizer).post(url).json()
    run_jobs()
    assert Suggestion.objects.count() == 1


def test_an_unknown_method_is_refused():
    team = make_project([TEXT])
    reply = api(team.organizer).post(
        f"/api/v1/projects/{team.project.pk}/preannotate/", {"method": "x"}
    )
    assert (reply.status_code, "lexicon" in reply.json()["detail"]) == (400, True)


def suggestions_by(team, **body):
    Lab(team.organizer).post(f"projects/{team.project.pk}/preannotate/", body)
    return list(Suggestion.objects.order_by("pk").values_list("answer", flat=True))


def fit_with(monkeypatch, before):
    lexicon = METHODS["lexicon"]

    def fit(task, parameters):
        before(task, parameters)
        return lexicon.fit(task, parameters)

    monkeypatch.setitem(METHODS, "lexicon", replace(lexicon, fit=fit))


def test_a_method_learns_from_the_projects_texts_and_its_settled_gold_only(monkeypatch):
    team = make_project(["很好", "一般", "很差"], kind="sentence", hidden_labels=["mixed", "void"])
    lab, seen = Lab(team.organizer), []
    for person, second in zip(team.annotators, ("none", "negative"), strict=True):
        answer(person, team.project, "positive")
        answer(person, team.project, second)
    lab.post(f"corpora/{team.project.corpus_id}/dictionary/", {"words": ["一般般"]})

    def note(task, parameters):
        seen.extend([task, parameters, list(task.texts), list(task.examples)])

    fit_with(monkeypatch, note)
    options = {"seed": 3, "parameters": {"blame_weight": 2}, "lexicons": [lab.upload("差,1")]}
    assert suggestions_by(team, **options) == [{"label": "positive"}]
    task, parameters, texts, examples = seen
    assert texts == ["很好", "一般", "很差"]
    assert [(text, gold.label) for text, gold in examples] == [("很好", "positive")]
    assert (task.labels, task.seed) == (("positive", "negative", "none"), 3)
    assert (task.dictionary.split(), parameters.blame_weight) == (["一般般"], 2)
    [listed] = lab.get(f"projects/{team.project.pk}/preannotate/")
    assert (listed["seed"], listed["parameters"]["blame_weight"]) == (3, 2)
    page = lab.pages.get(f"/projects/{team.project.pk}/suggestions/")
    assert listed["lexicons"][1]["checksum"] in page.text


def test_the_page_runs_a_method_that_is_fitted_on_the_texts():
    team = make_project(list(reviews()), kind="sentence")
    form = {"method": "wlda", "wlda-sweeps": "30"}
    Lab(team.organizer).submit(f"/projects/{team.project.pk}/suggestions/", form)
    assert Preannotation.objects.get().parameters["sweeps"] == 30
    first = Suggestion.objects.order_by("item__position")[:3]
    assert [each.answer["label"] for each in first] == ["negative", "positive", "positive"]


def test_an_emotion_project_gets_only_the_emotions_that_it_offers():
    team = make_project(["吓死我了", "太开心了"], kind="emotion", hidden_labels=["fear"])
    scared, glad = suggestions_by(team)
    assert (scared["label"] in team.project.labels, glad["label"]) == (True, "happiness")


def test_a_candidate_gets_a_suggestion_for_itself_alone():
    pairs = [Pair("清晰", "D1"), Pair("屏幕", "D1")]
    team = make_project(["屏幕很清晰，外壳很粗糙"], kind="word", pairs=pairs)
    assert [row["words"] for row in suggestions_by(team)] == [
        [{"word": "清晰", "word_span": [3, 5], "polarity": 1}],
        [],
    ]
    url = f"projects/{team.project.pk}/preannotate/"
    assert "not candidate words" in Lab(team.organizer).refusal(url, {"method": "learned"})
    page = Lab(team.organizer).pages.get(f"/projects/{team.project.pk}/suggestions/")
    assert 'value="learned"' not in page.text


def test_a_retrieval_project_is_told_that_no_method_fits():
    team = make_project([TEXT], kind="retrieval", topics=[NewTopic("1", "屏幕")])
    lab, message = Lab(team.organizer), "No method suggests answers"
    assert message in lab.refusal(f"projects/{team.project.pk}/preannotate/")
    assert message in lab.pages.get(f"/projects/{team.project.pk}/suggestions/").text


def test_cancelling_stops_a_fit(monkeypatch):
    team, ended = make_project([TEXT]), []

    def cancel_midway(task, parameters):
        task.progress(0.5)
        cancel_job(team.organizer, Preannotation.objects.get().job_id)
        task.progress(0.6)
        ended.append(True)

    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REPORTS", 0)
    fit_with(monkeypatch, cancel_midway)
    assert (suggestions_by(team), ended) == ([], [])
    job = Preannotation.objects.get().job
    assert (job.state, job.progress) == ("cancelled", 0.3)


def test_a_resumed_pass_starts_again_only_if_a_lexicon_has_changed():
    team = make_project(["很出圈"], kind="sentence")
    lab = Lab(team.organizer)
    lexicon = lab.upload("出圈,1")
    suggestions_by(team, lexicons=[lexicon])
    job = Job.objects.filter(preannotation__isnull=False)
    for change in ({"polarity": 1}, {"polarity": -1}):
        job.update(state="queued", is_closed=False)
        lab.post(f"lexicons/{lexicon}/words/", {"word": "出圈"} | change)
    labels = [each.answer["label"] for each in Suggestion.objects.order_by("pk")]
    assert (labels, Preannotation.objects.get().suggested) == (["positive", "negative"], 1)


@pytest.mark.parametrize(("method", "queue"), [("learned", "models"), ("neural", "neural")])
def test_fine_tuning_has_a_queue_of_its_own(method, queue):
    team = make_project([TEXT])
    api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/preannotate/", {"method": method})
    assert queue_of(Preannotation.objects.get().job) == queue


@pytest.mark.parametrize("teach", [False, True])
def test_a_stored_pass_with_the_removed_teach_option_still_opens(teach, client, monkeypatch):
    stand_in = replace(
        METHODS["neural"], fit=lambda task, _: fit_method("lexicon", task.kind).model
    )
    monkeypatch.setitem(METHODS, "neural", stand_in)
    team = make_project([TEXT])
    url = f"/api/v1/projects/{team.project.pk}/preannotate/"
    api(team.organizer).post(url, {"method": "neural"})
    Preannotation.objects.update(
        parameters=Preannotation.objects.get().parameters | {"teach": teach}
    )
    run_jobs()
    work = Preannotation.objects.get()
    assert (work.job.state, work.suggested) == (("failed", 0) if teach else ("done", 1))
    client.force_login(team.organizer)
    page = client.get(reverse("suggestions", args=[team.project.pk])).text
    assert "Fine-tuned encoder" in page
    assert ("<dt>teach</dt>" in page) == teach
