"""A form that is sent twice acts once."""

import re
import time
from copy import deepcopy
from functools import partial

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from annotation.models import Project
from annotation.projects import services as projects
from baobian import resubmission
from baobian.models import Submission, Token, User
from corpus.models import Corpus
from tests import PASSWORD
from tests.factories import make_corpus, make_project, make_user
from tests.races.test_queue_races import at_once

pytestmark = pytest.mark.django_db


def browser_of(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def form_on(client, url, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def twin_of(client):
    """The same browser, had it never heard the next reply."""
    twin = browser_of()
    twin.cookies = deepcopy(client.cookies)
    return twin


def new_project_form(client, owner):
    return form_on(
        client,
        "/projects/new/",
        name="项目",
        corpus=make_corpus(owner, ["很好"]).pk,
        kind="sentence",
        annotators=[make_user().username, make_user().username],
        calibration=0,
        arbitration="vote",
        suggest_to="first",
        lease_minutes=30,
    )


def test_a_project_is_created_once_for_each_time_that_its_page_is_loaded():
    client = browser_of(owner := make_user(is_organizer=True))
    form = new_project_form(client, owner)
    first, second = (client.post("/projects/new/", form) for _ in range(2))
    assert first["Location"] == second["Location"] == f"/jobs/{Project.objects.get().job_id}/"
    client.post("/projects/new/", form | form_on(client, "/projects/new/"))
    assert Project.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_second_press_waits_for_the_first(monkeypatch):
    create = projects.create_project
    monkeypatch.setattr(
        projects, "create_project", lambda *a, **k: time.sleep(0.2) or create(*a, **k)
    )
    client, places = browser_of(owner := make_user(is_organizer=True)), []
    form = new_project_form(client, owner)

    def press(twin):
        places.append(twin.post("/projects/new/", form)["Location"])

    at_once(*(partial(press, twin_of(client)) for _ in range(4)))
    assert places == [f"/jobs/{Project.objects.get().job_id}/"] * 4


def test_a_secret_is_shown_again_to_its_owner_alone_and_is_not_stored():
    client = browser_of(make_user())
    form = form_on(client, "/account/", issue="")
    first, second = (client.post("/account/", form) for _ in range(2))
    key = re.search(r'class="secret".*?value="([^"]+)"', first.text, re.DOTALL)[1]
    assert key in second.text
    assert Token.objects.count() == 1
    assert key.encode() not in bytes(Submission.objects.get().reply)
    client.post("/logout/", form_on(client, "/account/"))
    assert client.post("/account/", form)["Location"].startswith("/login/")
    client.force_login(make_user())
    assert key not in client.post("/account/", form).text


@pytest.mark.parametrize("heard_the_first_reply", [True, False])
def test_a_double_click_on_log_in_logs_in(heard_the_first_reply):
    client = browser_of()
    form = form_on(client, "/login/", username=make_user().username, password=PASSWORD)
    second = client if heard_the_first_reply else twin_of(client)
    client.post("/login/", form)
    assert second.post("/login/", form)["Location"] == "/"
    assert second.get("/account/").status_code == 200


def test_a_late_repeat_says_that_nothing_was_done(clock):
    team = make_project(["很好"])
    client, url = browser_of(team.organizer), f"/projects/{team.project.pk}/settings/state/"
    pause = form_on(client, "/", state="paused")
    client.post(url, pause)
    client.post(url, form_on(client, "/", state="open"))
    clock(minutes=1)
    assert "Nothing was done again" in client.post(url, pause, follow=True).text
    assert Project.objects.get().state == "open"


def test_a_form_that_was_refused_can_be_sent_again():
    client = browser_of(owner := make_user(is_organizer=True))
    form = new_project_form(client, owner)
    annotators = User.objects.filter(username__in=form["annotators"])
    annotators.update(is_active=False)
    assert client.post("/projects/new/", form).status_code == 200
    annotators.update(is_active=True)
    assert client.post("/projects/new/", form).status_code == 302


def test_another_file_of_the_same_name_and_size_is_another_submission():
    client = browser_of(make_user(is_organizer=True))
    form = form_on(client, "/corpora/import/", name="语料", split="none")
    for text in ("很好", "很好", "很差"):
        client.post("/corpora/import/", form | {"file": ContentFile(text.encode(), "a.txt")})
    assert Corpus.objects.count() == 2


def test_a_submission_whose_server_died_is_not_done_again(monkeypatch, clock):
    monkeypatch.setattr(resubmission, "MAX_WAIT_SECONDS", 0.1)
    client = browser_of(make_user())
    form = form_on(client, "/account/", issue="")
    client.post("/account/", form)
    Submission.objects.update(reply=None)
    assert client.post("/account/", form).status_code == 409
    assert Token.objects.count() == 1
    clock(days=2)
    client.post("/account/", form_on(client, "/account/", revoke=""))
    assert not Submission.objects.filter(reply=None).exists()
