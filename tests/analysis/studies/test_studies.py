from dataclasses import replace
from hashlib import sha256

import pytest
from django.core.files.storage import default_storage

from analysis import progress, samples
from analysis.method_settings.families import FAMILIES, STUDY_METHODS
from analysis.models.studies import Study
from baobian.jobs.services import cancel_job
from baobian.jobs.sweeper import sweep
from corpus.documents.deletion import delete_corpus
from corpus.subsets.services import delete_subset, draw_subset
from tests.analysis.studies.lab import Lab, reviews
from tests.factories import make_corpus, run_jobs


@pytest.fixture
def corpus(lab):
    return make_corpus(lab.user, reviews(), "auto")


@pytest.fixture
def given(monkeypatch):
    """What `edit` is handed, each time that it runs."""
    seen, survey = [], STUDY_METHODS["edit"]

    def run(material, parameters):
        seen.append(material)
        return survey.run(material, parameters)

    monkeypatch.setitem(STUDY_METHODS, "edit", replace(survey, run=run))
    return seen


@pytest.mark.parametrize("family", FAMILIES)
def test_one_click_leads_to_a_result_page_and_its_downloads(lab, corpus, family):
    method = next(iter(FAMILIES[family].surveys))
    url = f"/corpora/{corpus.pk}/studies/"
    page = lab.submit(url, {"family": family, f"{family}-method": method})
    study = page.context["study"]
    assert f"analysis/studies/{family}.html" in [each.name for each in page.templates]
    assert study.studied == (40 if family == "topics" else 80)
    assert page.request["PATH_INFO"] in lab.pages.get(url).text
    rows = lab.rows({"id": study.pk})
    table = lab.get(f"studies/{study.pk}/rows/", **{"as": "csv"}).decode("utf-8-sig").splitlines()
    assert (table[0].split(","), len(table)) == (list(rows[0]), len(rows) + 1)
    assert lab.get(f"studies/{study.pk}/rows/", **{"as": "xlsx"}).startswith(b"PK")


def test_the_form_reads_only_the_chosen_methods_parameters(lab, corpus):
    url = f"/corpora/{corpus.pk}/studies/"
    form = {"family": "cluster", "cluster-method": "edit", "cluster-isd-clusters": "nonsense"}
    refused = lab.submit(url, form | {"cluster-edit-clusters": "-1", "cluster-seed": "7"})
    assert "must be a whole number from 0" in refused.text
    assert not Study.objects.exists()
    lab.submit(url, form | {"cluster-edit-clusters": "3", "cluster-edit-zipf": "True"})
    parameters = Study.objects.get().parameters
    assert (parameters["clusters"], parameters["zipf"], parameters["penalty"]) == (3, True, "ldis")


def test_a_method_gets_the_subset_dictionary_lexicons_and_seed(lab, corpus, given):
    draw_subset(lab.user, corpus.pk, name="十篇", size=10)
    run_jobs()
    subset = corpus.subsets.get()
    aside, *kept = subset.documents.order_by("position")
    corpus.documents.filter(pk=aside.pk).update(is_excluded=True)
    lab.post(f"corpora/{corpus.pk}/dictionary/", {"words": ["大堂很"]})
    lexicons = [lab.upload("出圈,1"), lab.upload("背刺,-1")][::-1]
    options = {"subset": subset.pk, "unit": "document", "seed": 5, "lexicons": lexicons}
    study = lab.study(corpus, method="edit", **options)
    [material] = given
    assert list(material.texts) == [(each.key, each.text, each.domain) for each in kept]
    assert [each.polarities for each in material.lexicons] == [{"背刺": -1}, {"出圈": 1}]
    assert (material.seed, material.dictionary.split()) == (5, ["大堂很"])
    assert lab.rows(study)[0]["text"] == kept[0].text
    delete_subset(lab.user, corpus.pk, subset.pk)
    assert "十篇" in lab.pages.get(f"/corpora/studies/{study['id']}/").text


def test_a_large_corpus_is_sampled_by_the_seed(lab, corpus):
    studies = [lab.study(corpus, method="edit", size=30, seed=seed) for seed in (1, 1, 2)]
    first, again, other = map(lab.rows, studies)
    assert (studies[0]["studied"], studies[0]["available"]) == (30, 80)
    assert first == again
    assert [row["id"] for row in first] != [row["id"] for row in other]


def test_a_sample_keeps_within_the_characters_without_favouring_late_texts(monkeypatch):
    monkeypatch.setattr(samples, "MAX_CHARACTERS", 5000)
    texts = ["长" * 100] * 1000 + ["短"] * 1000
    drawn, available = samples.sample(texts, str, 2000, seed=0)
    assert (available, 4800 < sum(map(len, drawn)) <= 5000) == (2000, True)
    assert 25 < drawn.count("短") < 80


def test_cancelling_stops_the_method_at_its_next_report(lab, corpus, monkeypatch):
    steps = []

    def run(material, parameters):
        for step in range(3):
            material.progress(step / 2)
            job = Study.objects.get().job
            steps.append(job.progress)
            if step == 1:
                cancel_job(lab.user, job.pk)

    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setitem(STUDY_METHODS, "edit", replace(STUDY_METHODS["edit"], run=run))
    started = lab.post(f"corpora/{corpus.pk}/studies/", {"method": "edit"})
    assert steps == pytest.approx([0.05, 0.515])
    assert lab.get(f"studies/{started['id']}/")["state"] == "cancelled"
    assert lab.api.get(f"/api/v1/studies/{started['id']}/rows/").status_code == 409
    assert "Cancelled" in lab.pages.get(f"/corpora/studies/{started['id']}/").text


def test_bad_requests_say_what_is_wrong(lab, corpus):
    url = f"corpora/{corpus.pk}/studies/"
    for body, cause in [
        ({}, "induce, topics, cluster"),
        ({"family": "topics", "method": "edit"}, "wlda"),
        ({"method": "edit", "parameters": {"colour": 1}}, "no parameter “colour”"),
        ({"method": "edit", "parameters": {"clusters": 400}}, "too few distinct texts"),
        ({"method": "edit", "subset": 999}, "no subset"),
        ({"method": "edit", "size": 10**9}, "200000"),
        ({"method": "edit", "lexicons": [10**18]}, "no lexicon"),
        ({"method": "edit", "lexicons": [Lab().upload("好,1")]}, "no lexicon"),
    ]:
        assert cause in lab.refusal(url, body)
    corpus.documents.update(is_excluded=True)
    assert "are excluded" in lab.refusal(url, {"method": "edit"})


def test_the_record_outlasts_its_lexicon(lab, corpus):
    lexicon = lab.upload("出圈,1", "俚语.csv")
    checksum = sha256(lab.get(f"lexicons/{lexicon}/export/")).hexdigest()
    study = lab.study(corpus, method="edit", lexicons=[lexicon])
    page = f"/corpora/studies/{study['id']}/"
    assert [each["name"] for each in study["lexicons"]] == ["Baobian", "俚语"]
    assert study["lexicons"][1]["checksum"] == checksum
    assert "Changed since" not in lab.pages.get(page).text
    lab.post(f"lexicons/{lexicon}/words/", {"word": "出圈", "polarity": -1})
    assert "Changed since" in lab.pages.get(page).text
    waiting = lab.api.post(
        f"/api/v1/corpora/{corpus.pk}/studies/", {"method": "edit", "lexicons": [lexicon]}
    ).json()
    asking = lab.pages.post(path := f"/lexicons/{lexicon}/delete/")
    lab.submit(path, {"confirmed": asking.context["asked"]})
    assert "Deleted since" in lab.pages.get(page).text
    assert lab.get(f"studies/{study['id']}/") == study
    assert "“俚语” has been deleted" in lab.get(f"studies/{waiting['id']}/")["error"]


def test_files_go_with_their_study_or_its_corpus(lab, corpus, django_capture_on_commit_callbacks):
    first, _ = (lab.study(corpus, method="edit") for _ in range(2))
    waiting = lab.api.post(f"/api/v1/corpora/{corpus.pk}/studies/", {"method": "edit"}).json()
    files = [study.rows for study in Study.objects.order_by("pk")[:2]]
    with django_capture_on_commit_callbacks(execute=True):
        for study in (first, waiting):
            assert lab.api.delete(f"/api/v1/studies/{study['id']}/").status_code == 204
    assert lab.get(f"jobs/{waiting['job']}/")["state"] == "cancelled"
    run_jobs()
    sweep()
    assert list(map(default_storage.exists, files)) == [False, True]
    with django_capture_on_commit_callbacks(execute=True):
        delete_corpus(lab.user, corpus.pk)
        run_jobs()
        sweep()
    assert (Study.objects.exists(), default_storage.exists(files[1])) == (False, False)


def test_the_api_lists_each_method_with_its_parameters(lab):
    methods = lab.get("methods/")
    edit = next(each for each in methods["studies"] if each["name"] == "edit")
    assert (edit["family"], edit["parameters"]["clusters"]["most"]) == ("cluster", 500)
    assert "triple" in methods["suggestions"][0]["kinds"]
