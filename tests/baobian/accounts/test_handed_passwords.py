import re
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from baobian.accounts.passwords import issue_reset_key
from baobian.accounts.services import create_account
from baobian.models import Token, User
from tests import PASSWORD
from tests.factories import api, make_user

pytestmark = pytest.mark.django_db
OWN = "chosen-by-its-owner"
LOGIN = {"username": "a1", "password": PASSWORD}
ADMIN = "/admin/baobian/user/"


@pytest.fixture
def admin():
    return make_user(is_superuser=True)


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def choose(client, password, page="/password/"):
    return client.post(page, {"new_password1": password, "new_password2": password})


def hand_out(way, admin):
    twice = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
    pk = make_user("a1").pk if "reset" in way else None
    path, body = {
        "form": ("/people/", LOGIN),
        "api": ("/api/v1/users/", LOGIN),
        "list": ("/api/v1/users/class-list/", {"text": f"账号,密码\na1,{PASSWORD}"}),
        "admin": (f"{ADMIN}add/", LOGIN | twice),
        "form reset": (f"/people/{pk}/password/", LOGIN),
        "api reset": (f"/api/v1/users/{pk}/password/", {"password": PASSWORD}),
        "admin reset": (f"{ADMIN}{pk}/password/", twice),
    }[way]
    browser_of(admin).post(path, body)


@pytest.mark.parametrize(
    "way", ["form", "api", "list", "admin", "form reset", "api reset", "admin reset"]
)
def test_a_handed_password_is_replaced_before_anything_else(client, admin, way):
    hand_out(way, admin)
    page = client.post("/login/?next=/account/", LOGIN, follow=True)
    assert "Choose your own password" in page.text
    assert client.post("/account/", {"issue": ""}).url.startswith("/password/")
    assert not Token.objects.exists()
    assert client.get("/api/v1/projects/").status_code == 403
    assert "you were given" in choose(client, PASSWORD).text
    assert choose(client, OWN, page.redirect_chain[-1][0]).url == "/account/"
    assert client.get("/api/v1/projects/").status_code == 200
    assert "Old password" in client.get("/password/").text
    assert (
        Client().post("/login/", LOGIN | {"password": OWN}, follow=True).request["PATH_INFO"] == "/"
    )


def test_djangos_admin_is_no_way_round_and_whoever_else_logged_in_is_put_out(admin):
    person = make_user("a1", is_superuser=True, is_staff=True, has_handed_password=True)
    own, other = Client(), browser_of(person)
    assert "Choose your own" in own.post("/admin/login/?next=/admin/", LOGIN, follow=True).text
    choose(own, OWN)
    assert choose(other, "somebody-elses-one").url.startswith("/login/")


def test_a_script_takes_a_token_with_it_at_no_extra_query(client, admin, settings):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert Client().get("/api/v1/projects/", headers=header).status_code == 200
        return len(made)

    hand_out("api", admin)
    header = {"Authorization": f"Token {client.post('/api/v1/token/', LOGIN).json()['token']}"}
    guarded = queries()
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "OwnPassword" not in each]
    assert queries() == guarded


def test_a_password_chosen_through_a_link_is_ones_own(client, admin):
    link = f"/reset/{issue_reset_key(admin, create_account(admin, **LOGIN).pk)}/"
    assert "you were given" in client.post(link, {"password": PASSWORD, "repeated": PASSWORD}).text
    client.post(link, {"password": OWN, "repeated": OWN})
    assert client.get("/account/").status_code == 200


def test_the_upgrade_marks_accounts_that_were_handed_out_and_never_used(admin):
    unused, _ = make_user(created_by=admin), make_user(created_by=admin, last_login=timezone.now())
    import_module("baobian.migrations.0003_handed_password").mark_unused_accounts(apps, None)
    assert User.objects.get(has_handed_password=True) == unused


@pytest.mark.parametrize("door", ["/login/", "/admin/login/", "/api/v1/token/"])
def test_only_the_right_password_learns_that_an_account_is_deactivated(client, door):
    make_user("a1", is_active=False)
    assert "deactivated" not in client.post(door, LOGIN | {"password": "wrong"}).text
    assert "This account is deactivated" in client.post(door, LOGIN).text
    assert "_auth_user_id" not in client.session
    assert not Token.objects.exists()


def hidden(page, name):
    return {name: unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])}


def test_a_stale_page_replaces_neither_a_name_nor_a_password(admin):
    person, client = make_user("a1", real_name="张三"), browser_of(admin)
    stale = client.get(url := f"/people/{person.pk}/")
    api(admin).post(f"/api/v1/users/{person.pk}/", {"real_name": "张叁"})
    api(admin).post(f"/api/v1/users/{person.pk}/password/", {"password": OWN})
    client.post(f"{url}name/", hidden(stale, "shown") | {"real_name": "张三"})
    refusal = client.post(f"{url}name/", hidden(stale, "shown") | {"real_name": "李四"})
    assert "Someone changed this to “张叁”" in refusal.text
    assert "This changed after" in client.post(f"{url}password/", hidden(stale, "seen")).text
    person.refresh_from_db()
    assert (person.real_name, person.check_password(OWN)) == ("张叁", True)
    client.post(f"{url}name/", hidden(refusal, "shown") | {"real_name": "李四"})
    assert User.objects.get(username="a1").real_name == "李四"
