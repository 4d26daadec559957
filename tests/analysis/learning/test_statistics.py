import pytest

from annotation.statistics import services as statistics
from tests.analysis.learning.helpers import call, make_team
from tests.factories import answer, run_jobs

pytestmark = pytest.mark.django_db


def answered(labels):
    """The first annotator is shown “none” on every item, and the second nothing."""
    team = make_team(len(labels))
    rows = [{"id": f"D{n + 1}", "label": "none"} for n in range(len(labels))]
    call(team, "suggestions/", {"rows": rows})
    for seat, person in enumerate(team.annotators):
        for pair in labels:
            answer(person, team.project, {"label": pair[seat], "seconds": 2 + 3 * seat})
    return team


def test_the_figures_compare_who_saw_a_suggestion_with_who_did_not():
    team = answered([("none", "none")] * 15 + [("none", "mixed")] * 9 + [("mixed", "mixed")] * 6)
    found = call(team, "assistance/").json()
    assert found["accepted"] == {"n": 30, "share": 0.8}
    assert found["paired_seconds"] == {
        "with": {"n": 30, "median": 2},
        "without": {"n": 30, "median": 5},
    }
    assert found["sway"] == {
        **{"n": 30, "aided": 0.8, "unaided": 0.5, "difference": 0.3, "is_clear": True},
        "margin": pytest.approx(1.96 * (0.3 * 0.7 / 30) ** 0.5),
    }
    assert found["gold"] == {"n": 21, "same": 15 / 21, "unaided": 15 / 21}


def test_a_large_project_is_counted_by_a_job_and_few_items_prove_nothing(monkeypatch, client):
    team = answered([("none", "mixed")])
    monkeypatch.setattr(statistics, "MAX_ITEMS_AT_ONCE", 0)
    client.force_login(team.organizer)
    assert client.get(f"/projects/{team.project.pk}/learning/").status_code == 200
    assert call(team, "assistance/").status_code == 202
    run_jobs()
    sway = call(team, "assistance/").json()["sway"]
    assert (sway["n"], sway["margin"], sway["is_clear"]) == (1, None, False)
