import pytest

from annotation.team.invitations import invite
from baobian.accounts import throttling, tokens
from baobian.accounts.passwords import set_password
from baobian.models import LoginAttempt
from tests import PASSWORD
from tests.factories import make_user

pytestmark = pytest.mark.django_db
DOORS = ("/login/", "/admin/login/", "/api/v1/token/")


def knock(client, name, password=PASSWORD, door=DOORS[2], address="192.0.2.1", **headers):
    return client.post(
        door, {"username": name, "password": password}, REMOTE_ADDR=address, **headers
    )


@pytest.mark.parametrize("door", DOORS)
def test_ten_wrong_guesses_shut_every_door_for_ten_minutes(client, clock, door):
    name = make_user(is_superuser=True).username
    for number in range(10):
        refusal = knock(client, name, "wrong", door, HTTP_X_FORWARDED_FOR=f"192.0.2.{number}")
        assert "Too many" not in refusal.text
    assert all("Too many attempts" in knock(client, name, door=each).text for each in DOORS)
    assert knock(client, name).status_code == 429
    assert "_auth_user_id" not in client.session
    clock(minutes=11)
    assert knock(client, name).status_code == 200
    assert not LoginAttempt.objects.exists()


def test_classmates_and_the_person_elsewhere_still_get_in(client):
    victim, classmate = make_user().username, make_user().username
    for _ in range(12):
        knock(client, victim, "wrong")
    assert knock(client, classmate).status_code == 200
    assert knock(client, victim, address="192.0.2.2").status_code == 200


def test_guesses_from_many_addresses_or_at_many_names_are_limited_too(client, monkeypatch):
    monkeypatch.setitem(throttling.MAX_FAILURES, ("name",), 3)
    monkeypatch.setitem(throttling.MAX_FAILURES, ("address",), 3)
    spread = [knock(client, "one", address=f"192.0.2.{n}").status_code for n in range(10, 14)]
    sprayed = [knock(client, f"name{n}").status_code for n in range(4)]
    assert spread == sprayed == [400, 400, 400, 429]


def test_behind_a_proxy_the_address_is_the_one_that_it_adds(client, settings):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": 1}
    name = make_user().username
    for number in range(10):
        knock(client, name, "wrong", HTTP_X_FORWARDED_FOR=f"192.0.2.{number}, 192.0.2.50")
    assert knock(client, name, HTTP_X_FORWARDED_FOR="192.0.2.50").status_code == 429
    assert knock(client, name, HTTP_X_FORWARDED_FOR="192.0.2.51").status_code == 200


def test_a_new_password_from_an_admin_lets_the_person_in_at_once(client):
    person = make_user()
    for _ in range(10):
        knock(client, person.username, "wrong")
    password = set_password(make_user(is_superuser=True), person.pk)
    assert knock(client, person.username, password).status_code == 200


def test_tokens_cannot_be_made_without_end(client, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_NEW_TOKENS", 2)
    name = make_user().username
    assert [knock(client, name).status_code for _ in range(3)] == [200, 200, 429]


def test_sign_ups_are_limited_by_address_and_leave_room_for_a_class(client, clock, monkeypatch):
    monkeypatch.setattr(throttling, "MAX_SIGN_UPS", 1)
    link = f"/join/{invite(make_user('taken', is_organizer=True), places=2).key}/"

    def sign_up(name, address="192.0.2.1"):
        client.logout()
        form = {"username": name, "password": PASSWORD, "repeated": PASSWORD}
        return client.post(link, form, REMOTE_ADDR=address)

    assert all("is taken" in sign_up("taken").text for _ in range(3))
    assert "Too many attempts" in sign_up("first").text
    assert knock(client, "taken").status_code == 200
    assert sign_up("first", "192.0.2.2").status_code == 302
    clock(minutes=11)
    assert sign_up("second").status_code == 302
