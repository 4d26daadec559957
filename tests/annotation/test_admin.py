import re
from html import unescape

import pytest

from annotation.models import Judgment
from baobian.accounts.admin import site
from baobian.models import Action, User
from tests import PASSWORD
from tests.factories import answer, export, make_project, make_user, take

pytestmark = pytest.mark.django_db
PEOPLE, EXPORTS = "/admin/baobian/user/", "/admin/annotation/projectexport/"


@pytest.fixture
def admin(client):
    client.force_login(user := make_user(is_superuser=True))
    return user


@pytest.fixture
def team():
    team = make_project(["很好", "很差"], kind="sentence", annotators=4)
    for person in team.annotators[:2]:
        answer(person, team.project, "positive")
    return team


def test_removing_people_frees_their_items_and_keeps_their_answers(client, admin, team):
    a, b, c, _ = team.annotators
    before = export(team), export(team, "judgments")
    assert (take(a, team.project)["item"], take(b, team.project)["item"]) == ("D2", "D2")
    assert take(c, team.project) is None
    chosen = {"_selected_action": [admin.pk, a.pk]}
    page = client.post(PEOPLE, chosen | {"action": "deactivate"}, follow=True).text
    assert "cannot deactivate your own" in page
    assert take(c, team.project)["item"] == "D2"
    assert (export(team), export(team, "judgments")) == before
    client.post(PEOPLE, chosen | {"action": "reactivate"})
    a.refresh_from_db()
    assert a.is_active


def test_each_export_link_gives_a_file(client, admin, team):
    links = re.findall(r'href="([^"]+/export/\?[^"]+)"', client.get(EXPORTS).text)
    assert len(links) == 6
    replies = [client.get(unescape(link)) for link in links]
    assert [reply.status_code for reply in replies] == [200] * 6
    assert [len(replies[n].getvalue().splitlines()) for n in (0, 3)] == [1, 2]


def test_nothing_can_be_deleted_and_only_accounts_changed(client, admin, team, rf):
    request = rf.get("/admin/")
    request.user = admin
    for model, each in site._registry.items():
        assert not each.has_delete_permission(request)
        assert each.has_change_permission(request) == (model is type(admin))
    for page, pk in ((PEOPLE, team.annotators[0].pk), (EXPORTS, team.project.pk)):
        assert client.post(f"{page}{pk}/delete/", {"post": "yes"}).status_code == 403
        client.post(page, {"action": "delete_selected", "_selected_action": [pk], "post": "yes"})
    assert client.post(f"{EXPORTS}{team.project.pk}/change/", {"name": "x"}).status_code == 403
    assert client.get("/admin/annotation/judgment/").status_code == 404
    assert Judgment.objects.count() == 2


def test_a_rename_cannot_copy_a_name_in_another_case(client, admin):
    person, _ = make_user(), make_user("lin")
    assert "is taken" in client.post(f"{PEOPLE}{person.pk}/change/", {"username": "LIN"}).text


def test_promotion_ends_a_password_that_an_organizer_may_know(client, admin):
    person = make_user(created_by=make_user(is_organizer=True))
    form = {"username": person.username, "is_active": "on", "is_superuser": "on"}
    client.post(f"{PEOPLE}{person.pk}/change/", form)
    person.refresh_from_db()
    assert person.is_superuser
    assert not person.has_usable_password()


def test_every_change_is_logged_and_no_password_is(client, admin):
    twice = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
    client.post(f"{PEOPLE}add/", {"username": "a"} | twice)
    page = f"{PEOPLE}{(pk := User.objects.get(username='a').pk)}/"
    promoted = {"username": "b", "real_name": "张三", "is_organizer": "on", "is_superuser": "on"}
    for form in (promoted, promoted, {"username": "b", "real_name": "张三", "is_active": "on"}):
        client.post(f"{page}change/", form)
    client.post(f"{page}password/", twice | {"password2": "mistyped"})
    client.post(f"{page}password/", twice)
    client.post(f"{page}password/", {"usable_password": "false", "unset-password": ""})
    client.post(PEOPLE, {"_selected_action": [pk], "action": "deactivate"})
    assert [str(each).replace("张三 (b)", "X") for each in Action.objects.order_by("pk")] == [
        "Created the account a.",
        "Renamed a to X.",
        *("Deactivated X.", "Made X an organizer.", "Made X an admin."),
        *("Reactivated X.", "Ended the organizer role of X.", "Ended the admin role of X."),
        *("Set a new password for X.", "Removed the password of X.", "Deactivated X."),
    ]
    assert set(Action.objects.values_list("actor", flat=True)) == {admin.pk}


def test_a_stale_form_does_not_bring_back_someone_who_was_deactivated(client, admin):
    person = make_user("a")
    page = client.get(url := f"{PEOPLE}{person.pk}/change/").text
    shown = unescape(re.search('name="shown" value="([^"]*)"', page)[1])
    client.post(PEOPLE, {"_selected_action": [person.pk], "action": "deactivate"})
    client.post(url, {"username": "a", "real_name": "张三", "is_active": "on", "shown": shown})
    person.refresh_from_db()
    assert (person.real_name, person.is_active) == ("张三", False)
