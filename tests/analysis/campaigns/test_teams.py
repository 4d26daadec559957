import pytest
from django.test import Client

from analysis.demo.simulation import finish_jobs
from annotation.models import Member
from baobian.accounts.access import people_managed_by
from baobian.models import User
from tests import PASSWORD
from tests.analysis.campaigns.helpers import (
    PERFECT,
    call,
    hand_in,
    label,
    make_campaign,
    make_team,
    start_judging,
    upload,
)
from tests.factories import api, make_user

pytestmark = pytest.mark.django_db
NEWCOMER = {"name": "福大", "username": "fzu", "password": PASSWORD}


def test_a_stranger_signs_up_with_a_team_and_gains_nothing_else():
    world = make_campaign()
    project = start_judging(world)
    call(None, "post", f"{world.path}teams/", NEWCOMER | {"is_organizer": True}, status=400)
    team = call(None, "post", f"{world.path}teams/", NEWCOMER)
    user = User.objects.get(username="fzu")
    assert (team["state"], user.organizes, user.created_by) == ("pending", False, None)
    assert call(user, "get", "projects/") == []
    call(user, "post", f"projects/{project.pk}/next/", status=404)
    call(user, "post", f"teams/{team['id']}/approval/", {"approved": True}, status=403)
    corpus = f"tracks/{world.track}/files/corpus/"
    assert "not approved" in call(user, "get", corpus, status=409)["detail"]
    call(world.organizer, "post", f"teams/{team['id']}/approval/", {"approved": True})
    assert "terms" in call(user, "get", corpus, status=409)["detail"]
    assert upload(user, world.track, PERFECT["sentence"]).status_code == 409
    call(user, "post", f"teams/{team['id']}/terms/")
    assert api(user).get(f"/api/v1/{corpus}").status_code == 200
    call(world.organizer, "patch", world.path, {"terms": "新条款"})
    call(user, "get", corpus, status=409)


@pytest.mark.parametrize(
    ("change", "status"), [({"state": "draft"}, 404), ({"takes_teams": False}, 409)]
)
def test_no_account_is_made_unless_the_campaign_is_registering(change, status):
    world = make_campaign()
    call(world.organizer, "patch", world.path, change)
    call(None, "post", f"{world.path}teams/", NEWCOMER, status=status)
    Client().post(f"/{world.path}register/", NEWCOMER | {"repeated": PASSWORD})
    assert not User.objects.filter(username="fzu").exists()
    assert Client().get(f"/{world.path}").status_code == (404 if status == 404 else 200)
    assert ("评测" in Client().get("/campaigns/").text) == (status != 404)


def test_a_refused_registration_leaves_neither_account_nor_team():
    world = make_campaign()
    taken = make_team(world, "福大")
    call(None, "post", f"{world.path}teams/", NEWCOMER, status=400)
    call(
        None,
        "post",
        f"{world.path}teams/",
        NEWCOMER | {"name": "乙", "username": taken.username},
        400,
    )
    call(taken, "post", f"{world.path}teams/", {"name": "丙"}, status=409)
    assert not User.objects.filter(username="fzu").exists()
    assert len(call(world.organizer, "get", f"{world.path}teams/")) == 1


def test_teammates_join_by_a_link_that_ends_when_someone_is_removed():
    world = make_campaign()
    captain = make_team(world)
    join = f"teams/join/{call(captain, 'get', f'teams/{captain.team}/')['key']}/"
    login = {"username": "fzu", "password": PASSWORD}
    assert call(None, "post", join, login)["members"] == [captain.username, "fzu"]
    mate = User.objects.get(username="fzu")
    run = hand_in(mate, world.track, PERFECT["sentence"])
    call(captain, "delete", f"teams/{captain.team}/members/fzu/")
    call(mate, "post", join, status=404)
    call(mate, "get", f"submissions/{run['id']}/", status=404)
    project = start_judging(world)
    member = {"username": "fzu", "role": "annotator"}
    call(world.organizer, "post", f"projects/{project.pk}/members/", member, status=400)


def test_only_the_campaigns_organizer_can_reset_a_teammates_password():
    world, other = make_campaign(), make_user(is_organizer=True)
    student = make_user(created_by=other)
    assert student in people_managed_by(other)
    call(student, "post", f"{world.path}teams/", {"name": "甲"})
    team = call(None, "post", f"{world.path}teams/", NEWCOMER)
    assert not people_managed_by(other)
    assert not people_managed_by(world.organizer)
    call(world.organizer, "post", f"teams/{team['id']}/approval/", {"approved": True})
    assert [each.username for each in people_managed_by(world.organizer)] == ["fzu"]


@pytest.mark.parametrize(
    "way", ["member", "arbiter", "invitation", "class list", "judging", "link"]
)
def test_a_teammate_cannot_come_to_judge_the_test_gold(way):
    world = make_campaign("sentence", "word")
    user, organizer = make_team(world), world.organizer
    User.objects.filter(pk=user.pk).update(created_by=organizer)
    project, name = start_judging(world), user.username
    if way in ("member", "arbiter"):
        body = {"username": name, "role": "arbiter" if way == "arbiter" else "annotator"}
        said = call(organizer, "post", f"projects/{project.pk}/members/", body, 400)["detail"]
    elif way == "invitation":
        client = Client()
        client.force_login(user)
        link = call(organizer, "post", "invitations/", {"project": project.pk})["link"]
        said = client.post(link, follow=True).text
    elif way == "class list":
        said = call(
            organizer, "post", "users/class-list/", {"text": name, "project": project.pk}, 400
        )
        said = said["detail"]
    elif way == "judging":
        body = {"annotators": [each.username for each in world.judges], "arbiters": [name]}
        said = call(organizer, "post", f"tracks/{world.tracks['word']}/judging/", body, 400)[
            "detail"
        ]
    else:
        body = {"name": "别的", "corpus": world.corpus.pk, "kind": "triple", "annotators": [name]}
        other = call(organizer, "post", "projects/", body)["id"]
        finish_jobs()
        said = call(organizer, "patch", f"tracks/{world.track}/", {"project": other}, 400)["detail"]
    assert "cannot judge the test gold" in said
    assert not Member.objects.filter(user=user, project__tracks__isnull=False).exists()


def test_whoever_has_seen_the_test_gold_cannot_come_into_a_team():
    world = make_campaign()
    captain, declined = make_team(world), make_team(world)
    call(world.organizer, "post", f"teams/{declined.team}/approval/", {"approved": False})
    project = start_judging(world, arbiters=[declined.username])
    label(world.judges[:1], project, most=1)
    call(world.organizer, "delete", f"projects/{project.pk}/members/{world.judges[0].username}/")
    key = call(captain, "get", f"teams/{captain.team}/")["key"]
    for user in (*world.judges, world.organizer, make_user(is_superuser=True)):
        call(user, "post", f"{world.path}teams/", {"name": "新队"}, status=400)
        call(user, "post", f"teams/join/{key}/", status=400)
    call(world.organizer, "post", f"teams/{declined.team}/approval/", {"approved": True}, 400)
    assert call(declined, "get", f"teams/{declined.team}/")["state"] == "rejected"
