"""Forms that make accounts, pressed twice on a server that is slow to answer."""

import time

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import MD5PasswordHasher
from playwright.sync_api import expect

from annotation.team.invitations import invite
from baobian.accounts.services import setup_key
from baobian.models import User
from tests import PASSWORD
from tests.browser.helpers import log_in, serious_findings
from tests.factories import make_user


@pytest.fixture(autouse=True)
def slow_hashing(monkeypatch):
    encode = MD5PasswordHasher.encode
    monkeypatch.setattr(MD5PasswordHasher, "encode", lambda *all: time.sleep(0.2) or encode(*all))


def press_twice(page):
    """The second press drops the first request, whose reply is then never seen."""
    with page.expect_event("load"):
        page.locator("main button.primary").evaluate(
            "(button) => { button.click(); setTimeout(() => button.click(), 100); }"
        )


def test_a_class_keeps_its_passwords_and_a_student_chooses_their_own(live_server, new_page):
    log_in(page := new_page(), live_server.url, make_user(is_organizer=True).username, PASSWORD)
    for path in ("class-list", "class-list/reset"):
        page.goto(f"{live_server.url}/people/{path}/")
        page.fill("[name=text]", "一班名单\n9001 张三 男")
        page.get_by_role("button", name="Preview").click()
        expect(page.locator("#left-out")).to_contain_text("一班名单")
        assert serious_findings(page) == []
        press_twice(page)
        password = page.locator("#people code").inner_text()
        page.reload()
        expect(page.locator("#people code")).to_have_text(password)

    log_in(student := new_page(), live_server.url, "9001", password)
    for field in ("new_password1", "new_password2"):
        student.fill(f"[name={field}]", PASSWORD)
    press_twice(student)
    assert student.url == f"{live_server.url}/"
    assert authenticate(username="9001", password=PASSWORD)


@pytest.mark.parametrize("door", ["setup", "join"])
def test_signing_up_twice_logs_in_once(live_server, new_page, door):
    key = setup_key() if door == "setup" else invite(make_user(is_organizer=True), places=1).key
    (page := new_page()).goto(f"{live_server.url}/{door}/{key}/")
    for field, value in {"username": "new", "password": PASSWORD, "repeated": PASSWORD}.items():
        page.fill(f"[name={field}]", value)
    press_twice(page)
    expect(page.get_by_title("Your account")).to_have_text("new")
    assert not User.objects.get(username="new").has_handed_password
