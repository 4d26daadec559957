"""The preview, who joins, and the reset of a whole list."""

import re
from html import unescape

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.files.base import ContentFile

from annotation.projects.deletion import delete_project
from annotation.projects.services import add_member, remove_member
from baobian.accounts import passwords
from baobian.models import Action, User
from tests import PASSWORD
from tests.factories import api, make_project, make_user

pytestmark = pytest.mark.django_db
PAGE, CALL = "/people/class-list/", "/api/v1/users/class-list/"
MESSY = "计算机一班名单\n9001 张三 男\n9002 买买提·艾力\n合计 2人"


@pytest.fixture
def team(client):
    team = make_project(["很好"])
    client.force_login(team.organizer)
    return team


def press(client, page, button):
    """Send the hidden fields of the form that has this button."""
    [form] = (each for each in page.text.split("<form")[1:] if button in each.split("</form>")[0])
    fields = re.findall(
        r'type="hidden" name="(\w+)"(?: value="([^"]*)")?', form.split("</form>")[0]
    )
    named = dict.fromkeys(re.findall(r'<button name="(edit)"', form), "")
    return client.post(page.request["PATH_INFO"], {k: unescape(v) for k, v in fields} | named)


def handed(page):
    return dict(re.findall(r'"row">([^<]+)</th>(?:(?!</tr>).)*<code>([^<]+)', page.text, re.S))


def enrol(organizer, text, **more):
    return api(organizer).post(CALL, {"text": text} | more)


def test_a_list_is_previewed_then_made_once_and_a_reload_shows_the_passwords(client, team):
    before = User.objects.count()
    preview = client.post(PAGE, {"text": MESSY, "role": "arbiter", "project": team.project.pk})
    assert User.objects.count() == before
    for shown in ("2 accounts will be", "2 people will join", "合计 2人", "A total, not a person"):
        assert shown in preview.text
    assert MESSY in press(client, preview, "Change the list").text
    made, reloaded = (press(client, preview, "Create the accounts") for _ in range(2))
    assert "2 people joined" in made.text
    assert handed(made) == handed(reloaded)
    people = [authenticate(username=name, password=each) for name, each in handed(made).items()]
    assert [person.real_name for person in people] == ["张三", "买买提·艾力"]
    assert team.project.members.filter(role="arbiter").count() == User.objects.count() - before == 2


def test_what_is_left_out_of_many_lines_is_shown_once(client, team):
    page = client.post(PAGE, {"text": "9001 张三 男\n9002 李四 男", "role": "annotator"})
    assert (page.text.count("<td>男</td>"), page.text.count(">1, 2</td>")) == (1, 1)


def test_a_file_is_previewed_without_being_sent_again(client, team):
    file = ContentFile(f"学号,姓名,密码\n9001,=张三,\n9002,李四,{PASSWORD}".encode(), "a.csv")
    made = press(client, client.post(PAGE, {"file": file, "role": "annotator"}), "Create the")
    assert "no-store" in made["Cache-Control"]
    assert list(handed(made)) == ["9001"]
    assert authenticate(username="9002", password=PASSWORD).real_name == "李四"
    sheet = press_download(client, made)
    assert handed(made)["9001"] in sheet
    assert ",=张三" not in sheet


def press_download(client, page):
    reply = client.post(f"{PAGE}passwords/", {"sheet": page.context["sheet"], "csv": 1})
    return reply.getvalue().decode()


def test_a_preview_that_is_out_of_date_is_shown_again(client, team):
    preview = client.post(PAGE, {"text": MESSY, "role": "annotator"})
    enrol(team.organizer, "9001 张三")
    again = press(client, preview, "Create the accounts")
    assert "This changed after" in again.text
    assert not User.objects.filter(username="9002").exists()
    assert list(handed(press(client, again, "Create the accounts"))) == ["9002"]


def test_a_script_can_preview_and_is_told_what_was_left_out(team):
    preview = enrol(team.organizer, MESSY, preview=True).json()
    assert not User.objects.filter(username="9001").exists()
    assert [each["line"] for each in preview["left_out"]] == [1, 2, 4]
    assert enrol(team.organizer, "9003 王五", seen=preview["stamp"]).status_code == 409
    made = enrol(team.organizer, MESSY, seen=preview["stamp"])
    assert (made.status_code, made.json()["left_out"]) == (201, preview["left_out"])


def test_the_reply_says_who_joined(team):
    member, removed = (person.username for person in team.annotators)
    User.objects.filter(username__in=[member, removed]).update(created_by=team.organizer)
    remove_member(team.organizer, team.project.pk, removed)
    reply = enrol(team.organizer, f"{member}\n{removed}\n9001", project=team.project.pk).json()
    assert [each["membership"] for each in reply["people"]] == ["member", "removed", "joins"]
    assert team.project.members.filter(is_active=True).count() == 2


def test_a_second_organizer_enrols_a_student_and_gains_no_power_over_them(team):
    first = make_user(is_organizer=True)
    password = enrol(first, "9001 张三").json()["people"][0]["password"]
    text = f"学号,姓名,密码\n9001,张 三,{PASSWORD}"
    [entry] = enrol(team.organizer, text, project=team.project.pk).json()["people"]
    assert (entry["is_new"], entry["password"], entry["membership"]) == (False, None, "joins")
    student = authenticate(username="9001", password=password)
    assert (student.created_by, student.memberships.get().project) == (first, team.project)
    assert api(team.organizer).post(f"/api/v1/users/{student.pk}/password/").status_code == 403
    assert api(team.organizer).post(f"{CALL}reset/", {"text": text}).json()["people"] == []


@pytest.mark.parametrize("text", ["姓名\n张三", "lisi 李四", "9001 王五", "9001", "9002 赵六"])
def test_a_name_or_a_number_alone_brings_nobody_in(team, text):
    first = make_user(is_organizer=True)
    for name, real_name in {"张三": "张三", "lisi": "李四", "9001": "孙七"}.items():
        make_user(name, real_name=real_name, created_by=first)
    make_user("9002", real_name="赵六")
    refusal = enrol(team.organizer, text, project=team.project.pk)
    assert "may belong to someone else" in refusal.json()["detail"]
    assert team.project.members.count() == 2


def test_the_preview_doubts_an_own_account_that_only_the_name_matches(client, team):
    enrol(team.organizer, "张三\n9001")
    page = client.post(PAGE, {"text": "张三\n9001\n李四", "role": "annotator"})
    assert page.text.count("is it the same person?") == 1


@pytest.mark.parametrize("change", ["deleted", "deactivated", "added"])
def test_what_happens_while_passwords_are_hashed_is_noticed(team, monkeypatch, change):
    def hash_slowly(chosen):
        if change == "deleted":
            delete_project(team.organizer, team.project.pk)
        elif change == "deactivated":
            User.objects.filter(pk=team.organizer.pk).update(is_active=False)
        else:
            make_user("A1", created_by=team.organizer)
        return chosen

    monkeypatch.setattr(passwords, "hash_list", hash_slowly)
    status = enrol(team.organizer, "a1\na2", project=team.project.pk).status_code
    assert status == {"deleted": 404, "deactivated": 403, "added": 409}[change]
    assert not User.objects.filter(username="a2").exists()


def test_a_long_list_is_hashed_in_full_and_an_old_light_hash_is_upgraded(settings, monkeypatch):
    organizer = make_user(is_organizer=True)
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    monkeypatch.setattr(PBKDF2PasswordHasher, "iterations", 1000)
    people = enrol(organizer, "\n".join(f"s{n}" for n in range(50))).json()["people"]
    assert User.objects.filter(password__startswith="pbkdf2_sha256$1000$").count() == 50
    assert all(authenticate(username=p["username"], password=p["password"]) for p in people)
    old = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=8)
    User.objects.filter(username="s0").update(password=old)
    reply = api(None).post("/api/v1/token/", {"username": "s0", "password": PASSWORD})
    header = {"Authorization": f"Token {reply.json()['token']}"}
    assert api(None).get("/api/v1/projects/", headers=header).status_code == 200
    assert "$1000$" in User.objects.get(username="s0").password


def test_a_whole_list_is_reset_once_after_asking(client, team):
    [first, _] = enrol(team.organizer, MESSY).json()["people"]
    other = make_project(["别的"])
    add_member(other.organizer, other.project.pk, "9002", "annotator")
    preview = client.post(f"{PAGE}reset/", {"text": f"{MESSY}\n9003 王五"})
    for shown in ("Reset 1 password?", "Not an account that you manage", "Has no account"):
        assert shown in preview.text
    assert authenticate(username="9001", password=first["password"])
    done, reloaded = (press(client, preview, "Reset the passwords") for _ in range(2))
    assert handed(done) == handed(reloaded)
    assert list(handed(done)) == ["9001"]
    assert authenticate(username="9001", password=handed(done)["9001"]).has_handed_password
    assert not authenticate(username="9001", password=first["password"])
    assert str(Action.objects.latest("pk")) == "Set a new password for 张三 (9001)."


def test_a_script_resets_a_list_only_as_it_was_previewed(team):
    old = enrol(team.organizer, "9001 张三").json()["people"][0]["password"]
    reset, body = f"{CALL}reset/", {"text": "9001 张三"}
    preview = api(team.organizer).post(reset, body).json()
    assert not preview["done"]
    assert authenticate(username="9001", password=old)
    done, again = (api(team.organizer).post(reset, body | {"seen": preview["stamp"]}) for _ in "12")
    assert again.status_code == 409
    assert authenticate(username="9001", password=done.json()["people"][0]["password"])
