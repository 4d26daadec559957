import json

import pytest
from django.core.management import call_command

from baobian.errors import InputError
from corpus.subsets.sampling import MAX_STRATA, draw
from tests.factories import api, make_corpus, make_project, make_user, run_jobs

ROWS = [{"text": f"第{n}条评论", "domain": "数码" if n < 20 else "财经"} for n in range(22)]


@pytest.fixture
def corpus(db):
    return make_corpus(make_user(is_organizer=True), ROWS)


def sample(corpus, name, **recipe):
    client, url = api(corpus.owner), f"/api/v1/corpora/{corpus.pk}/"
    assert client.post(url + "subsets/", {"name": name, **recipe}).status_code == 202
    run_jobs()
    subset = client.get(url + "subsets/").json()[-1]
    documents = client.get(url + "documents/", {"subset": subset["id"]}).json()["documents"]
    return subset, [document["id"] for document in documents]


def test_a_seed_gives_the_same_sample_on_any_database_and_says_what_was_short(corpus):
    subset, ids = sample(corpus, "甲", by="domain", size=3, seed=7)
    assert ids == ["D5", "D6", "D15", "D21", "D22"]
    assert (subset["documents"], subset["short"]) == (5, ["财经"])
    assert sample(corpus, "乙", by="domain", size=3, seed=8)[1] != ids
    assert set(sample(corpus, "丙", by="domain", size=6, seed=7)[1]) > set(ids)


def test_the_order_of_the_documents_does_not_matter_and_each_is_as_likely():
    members = [(number, f"D{number}", "") for number in range(10)]
    assert draw(members, 4, 1) == draw(reversed(members), 4, 1)
    drawn = [number for seed in range(1000) for number in draw(members, 3, seed)[0].drawn]
    assert all(250 < drawn.count(number) < 350 for number in range(10))


def test_too_many_strata_are_refused():
    with pytest.raises(InputError, match="at most"):
        draw(((n, str(n), str(n)) for n in range(MAX_STRATA + 1)), 1, 1)


def test_documents_set_aside_are_never_drawn(corpus):
    corpus.documents.filter(position__gt=1).update(is_excluded=True)
    assert sample(corpus, "甲", size=5)[1] == ["D1", "D2"]


def test_the_page_draws_warns_and_links_to_a_new_project(corpus, client):
    client.force_login(corpus.owner)
    url, form = (
        f"/corpora/{corpus.pk}/subsets/",
        {"name": "甲", "size": 3, "by": "domain", "seed": 1},
    )
    client.post(url, form)
    client.post(url, form)
    run_jobs()
    page = client.get(url).text
    assert f"?corpus={corpus.pk}&amp;subset={corpus.subsets.get().pk}" in page
    assert "fewer than 3 documents" in page
    assert "already a subset named" in client.post(url, form).text


def test_a_subset_can_be_deleted_unless_a_project_is_built_on_it(db):
    team = make_project(["很好", "很差"])
    corpus = team.project.corpus
    used, unused = (sample(corpus, name, size=1)[0]["id"] for name in "甲乙")
    corpus.projects.update(subset=used)
    url = f"/api/v1/corpora/{corpus.pk}/subsets/"
    assert api(team.organizer).delete(f"{url}{used}/").status_code == 409
    assert api(team.organizer).delete(f"{url}{unused}/").status_code == 204
    assert corpus.subsets.get().documents.count() == 1


def test_the_commands_do_the_work_when_no_worker_runs(transactional_db, capsys, monkeypatch):
    monkeypatch.setattr("baobian.jobs.progress_bar.WAIT_FOR_WORKER_SECONDS", 0)
    corpus = make_corpus(make_user(is_superuser=True), [*ROWS, ROWS[0]])
    call_command("sample", corpus.pk, "甲", "--size=3", "--by=domain")
    printed = capsys.readouterr()
    assert json.loads(printed.out)["documents"] == 5
    assert "财经" in printed.err
    call_command("duplicates", corpus.pk)
    copy = json.loads(capsys.readouterr().out)
    assert (copy["id"], copy["original"], copy["identical"]) == ("D23", "D1", True)
