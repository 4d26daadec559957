import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.projects.deletion import delete_project
from annotation.statistics import PARTS
from annotation.statistics import services as statistics
from baobian.jobs.services import start_job
from baobian.models import Job
from tests.annotation.statistics.helpers import PAGES, browse, label, sentences
from tests.factories import answer, api, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(statistics, "MAX_ANSWERS_AT_ONCE", 1)
    team = sentences(3)
    label(team.annotators[0], team, "+++")
    answer(team.annotators[1], team.project, "positive")
    return team


def test_a_large_projects_figures_are_stored_dated_and_counted_again(large, clock):
    client, url = api(large.organizer), f"/api/v1/projects/{large.project.pk}/agreement/"
    assert [client.get(url).status_code for _ in range(2)] == [202, 202]
    assert Job.objects.filter(kind="figures").count() == 1
    run_jobs()
    answer(large.annotators[1], large.project, "positive")
    first = client.get(url).json()
    assert (first["all"]["n"], first["stored"], first["counting"]) == (1, True, False)
    assert "These are from" in browse(large, "agreement/").text
    assert client.post(url).json() == first | {"counting": True}
    run_jobs()
    answer(large.annotators[1], large.project, "positive")
    clock(minutes=1)
    second = client.get(url).json()
    assert (second["all"]["n"], second["counting"]) == (2, True)
    assert second["as_of"] > first["as_of"]
    run_jobs()
    assert client.get(url).json()["all"]["n"] == 3


@pytest.mark.parametrize("where", PAGES)
def test_a_large_projects_pages_show_before_and_after_the_first_count(large, where):
    assert "Counting…" in browse(large, where).text
    run_jobs()
    assert "Count again" in browse(large, where).text
    assert "Counting…" in browse(large, where, {}).text


def test_a_failed_count_is_said_and_not_repeated_at_once(large, monkeypatch):
    monkeypatch.setitem(PARTS, "people", lambda project: 1 / 0)
    browse(large, "people/")
    run_jobs()
    assert "The last count failed" in browse(large, "people/").text
    assert Job.objects.filter(kind="figures").count() == 1


def test_a_count_that_an_older_version_queued_still_runs(large):
    job = start_job(large.organizer, "figures", "项目", project=large.project.pk, part="people")
    run_jobs()
    job.refresh_from_db()
    assert job.state == Job.State.DONE


def test_a_slow_count_is_repeated_after_ten_times_its_duration(large, clock, monkeypatch):
    count = PARTS["people"]
    monkeypatch.setitem(PARTS, "people", lambda project: clock(minutes=1) or count(project))
    browse(large, "people/")
    run_jobs()
    for minutes, jobs in ((9, 1), (2, 2)):
        clock(minutes=minutes)
        browse(large, "people/")
        assert Job.objects.filter(kind="figures").count() == jobs


def test_a_deleted_projects_statistics_go_with_it(monkeypatch):
    monkeypatch.setattr(statistics, "MAX_ITEMS_AT_ONCE", 0)
    team = sentences(3)
    other = team.project.corpus.tallies.create(subject=f"{team.project.pk}0:people")
    browse(team, "people/")
    run_jobs()
    delete_project(team.organizer, team.project.pk)
    run_jobs()
    assert list(team.project.corpus.tallies.all()) == [other]


def test_queries_do_not_grow_with_items_or_people():
    def queries(items, annotators):
        team = sentences(items, annotators=annotators)
        for user in team.annotators[:2]:
            label(user, team, "+" * items)
        with CaptureQueriesContext(connection) as captured:
            for where in PAGES:
                browse(team, where)
        return len(captured)

    assert queries(2, 2) == queries(8, 5)
