import io

import pytest
from django.contrib.auth import authenticate
from django.core.files.base import ContentFile
from django.test import Client
from xlsxwriter import Workbook

from annotation.projects.deletion import delete_project
from annotation.projects.services import remove_member
from baobian.models import User
from tests import PASSWORD
from tests.factories import api, make_project, make_user, take

pytestmark = pytest.mark.django_db


def enrol(organizer, text, **more):
    return api(organizer).post("/api/v1/users/class-list/", {"text": text} | more)


def test_an_excel_list_makes_accounts_that_can_start_work():
    team, data = make_project(["很好"]), io.BytesIO()
    with Workbook(data) as book:
        sheet = book.add_worksheet()
        rows = [["学号", "姓名", "密码"], [202400000001, "=张三"], [2, "李四", PASSWORD]]
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
    form = {"file": ContentFile(data.getvalue(), "名单.xlsx"), "project": team.project.pk}
    reply = api(team.organizer).post("/api/v1/users/class-list/", form, format="multipart")
    made_up, given = (person["password"] for person in reply.json()["people"])
    assert given is None
    assert authenticate(username="2", password=PASSWORD).real_name == "李四"
    assert take(authenticate(username="202400000001", password=made_up), team.project)


def test_every_faulty_line_is_named_and_nothing_is_created():
    organizer = make_user("taken", is_organizer=True)
    text = "学号,姓名,密码\ngood,甲,\nTAKEN,乙,\nGood,丙,\n,丁,\nweak,戊,123\na/b,己,"
    lines = enrol(organizer, text).json()["detail"].splitlines()
    assert [line.split(":")[0] for line in lines[1:]] == [f"Line {n}" for n in range(3, 8)]
    assert User.objects.count() == 1


def test_a_list_used_again_keeps_passwords_and_joins_the_project():
    team = make_project(["很好"])
    [first] = enrol(team.organizer, "a1 张三").json()["people"]
    [again] = enrol(team.organizer, "a1 张三", project=team.project.pk).json()["people"]
    assert (again["is_new"], again["password"]) == (False, None)
    assert take(authenticate(username="a1", password=first["password"]), team.project)
    assert enrol(team.organizer, "a1 李四").status_code == 400
    assert enrol(make_user(is_organizer=True), "b1", project=team.project.pk).status_code == 400


def invite(team, **more):
    body = {"project": team.project.pk} | more
    return api(team.organizer).post("/api/v1/invitations/", body).json()


def sign_up(link, name):
    form = {"username": name, "real_name": "王五", "password": PASSWORD, "repeated": PASSWORD}
    return Client().post(link, form)


def test_an_invitation_admits_as_many_as_it_has_places():
    team = make_project(["很好"])
    link = invite(team, role="arbiter", places=1)["link"]
    assert "is taken" in sign_up(link, team.organizer.username).text
    assert sign_up(link, "first").status_code == 302
    assert sign_up(link, "second").status_code == 404
    member = team.project.members.get(user__username="first")
    assert (member.role, member.user.created_by) == ("arbiter", team.organizer)
    assert not member.user.organizes


@pytest.mark.parametrize(
    "end", ["expired", "revoked", "altered", "demoted", "deactivated", "deleted"]
)
def test_an_invitation_that_has_ended_admits_nobody(end, clock):
    team = make_project(["很好"])
    made, inviter = invite(team, days=2), User.objects.filter(pk=team.organizer.pk)
    assert Client().get(made["link"]).status_code == 200
    {
        "expired": lambda: clock(days=2),
        "revoked": lambda: api(team.organizer).delete(f"/api/v1/invitations/{made['id']}/"),
        "altered": lambda: made.update(link=made["link"][:-2] + "/"),
        "demoted": lambda: inviter.update(is_organizer=False),
        "deactivated": lambda: inviter.update(is_active=False),
        "deleted": lambda: delete_project(team.organizer, team.project.pk),
    }[end]()
    assert sign_up(made["link"], "late").status_code == 404


def test_a_link_lets_an_account_join_but_not_change_role_or_undo_a_removal(client):
    team = make_project(["很好"])
    (staying, removed), newcomer = team.annotators, make_user()
    remove_member(team.organizer, team.project.pk, removed.username)
    link = invite(team, role="arbiter")["link"]
    for person in (staying, removed, newcomer):
        client.force_login(person)
        client.post(link)
    members = team.project.members.filter(is_active=True).values_list("user", "role")
    assert dict(members) == {staying.pk: "annotator", newcomer.pk: "arbiter"}
    assert api(team.organizer).post(f"/api/v1/users/{newcomer.pk}/password/").status_code == 403
