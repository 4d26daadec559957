"""What an organizer's settings do to suggestions, and what the pages say of them."""

import pytest

from analysis.lexicons.services import copy_lexicon
from annotation.models import Assignment
from annotation.projects.settings import change_settings
from tests.analysis.campaigns.helpers import fields_of
from tests.analysis.learning.helpers import (
    call,
    make_team,
    state_of,
    switch,
)
from tests.factories import make_project, run_jobs, take

pytestmark = pytest.mark.django_db


def test_a_threshold_of_0_that_is_set_before_learning_is_kept():
    team = make_team(5)
    assert state_of(team)["threshold"] == 0.5
    assert switch(team, threshold=0)["threshold"] == 0
    assert switch(team, on=True)["threshold"] == 0


def test_training_with_too_little_gold_says_so(client):
    team = make_team(5)
    switch(team, on=True)
    client.force_login(team.organizer)
    path, english = f"/projects/{team.project.pk}/learning/train/", {"Accept-Language": "en"}
    assert "This project has 0." in client.post(path, follow=True, headers=english).text


@pytest.mark.parametrize("is_held", [False, True])
def test_a_suggestion_of_a_label_that_was_hidden_since_is_not_offered(is_held):
    team = make_team(1)
    call(team, "suggestions/", {"method": "own", "rows": [{"id": "D1", "label": "mixed"}]})
    if is_held:
        assert take(team.annotators[0], team.project)["suggestion"]["label"] == "mixed"
    change_settings(team.organizer, team.project.pk, labels=["positive", "negative"])
    assert take(team.annotators[0], team.project)["suggestion"] is None
    assert bool(Assignment.objects.get().suggestion) == is_held


def test_a_suggestion_of_a_neutral_mark_is_not_offered_once_those_are_disabled():
    team = make_project(["屏幕一般"], allow_neutral=True)
    row = {"id": "D1", "triples": [{"target": "屏幕", "phrase": "一般", "polarity": 0}]}
    call(team, "suggestions/", {"method": "own", "rows": [row]})
    assert take(team.annotators[0], team.project)["suggestion"]
    change_settings(team.organizer, team.project.pk, allow_neutral=False)
    assert take(team.annotators[0], team.project)["suggestion"] is None


def test_deleting_a_lexicon_names_the_projects_whose_model_uses_it(client):
    team = make_team(5)
    lexicon = copy_lexicon(team.organizer, None)
    run_jobs()
    switch(team, lexicons=[lexicon.pk])
    client.force_login(team.organizer)
    asking = client.post(f"/lexicons/{lexicon.pk}/delete/", headers={"Accept-Language": "en"})
    assert f"The model of “{team.project.name}” uses it" in asking.text
    assert state_of(team)["lexicons"] == [lexicon.pk]
    client.post(asking.wsgi_request.path, fields_of(asking), headers={"Accept-Language": "en"})
    assert state_of(team)["lexicons"] == []
