import pytest
from django.db.models import ProtectedError
from django.test import Client

from annotation.projects.services import add_member
from baobian.accounts.services import setup_key
from baobian.models import Action, Token, User
from tests import PASSWORD
from tests.factories import answer, api, export, make_project, make_user, take

pytestmark = pytest.mark.django_db


def token_client(name):
    reply = api().post("/api/v1/token/", {"username": name, "password": PASSWORD})
    client = api()
    client.credentials(HTTP_AUTHORIZATION=f"Token {reply.json()['token']}")
    return client, reply.json()["token"]


def test_the_setup_link_creates_one_admin_and_then_stops_working(client):
    link = f"/setup/{setup_key()}/"
    form = {"username": "admin", "password": PASSWORD, "repeated": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert setup_key() not in client.get("/login/").text
    assert client.post(link, form).status_code == 302
    assert client.post(link, form | {"username": "second"}).status_code == 404
    assert User.objects.get().is_superuser


def test_a_token_works_until_the_password_changes_and_is_not_stored():
    user = make_user("用户")
    client, key = token_client("用户")
    assert client.get("/api/v1/projects/").status_code == 200
    assert key not in str(list(Token.objects.values()))
    user.set_password("another-long-password")
    user.save()
    assert client.get("/api/v1/projects/").status_code == 401


def test_a_deactivated_account_loses_its_token():
    user = make_user("a")
    client, _ = token_client("a")
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert client.get("/api/v1/projects/").status_code == 401


def test_a_wrong_password_gets_no_token():
    make_user("a")
    assert api().post("/api/v1/token/", {"username": "a", "password": "wrong"}).status_code == 400


def test_the_browsers_login_needs_its_csrf_token():
    client = type(api())(enforce_csrf_checks=True)
    client.force_login(make_user(is_organizer=True))
    assert client.post("/api/v1/users/", {"username": "a", "password": PASSWORD}).status_code == 403


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"username": "TAKEN"}, "is taken"),
        ({"username": "two words"}, "valid username"),
        ({"password": "short"}, "too short"),
        ({"password": "password123"}, "too common"),
    ],
)
def test_a_bad_account_is_refused_with_its_cause(body, cause):
    organizer = make_user("taken", is_organizer=True)
    reply = api(organizer).post("/api/v1/users/", {"username": "new", "password": PASSWORD} | body)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]


def test_only_an_admin_makes_organizers():
    body = {"username": "new", "password": PASSWORD, "organizer": True}
    assert api(make_user(is_organizer=True)).post("/api/v1/users/", body).status_code == 403
    assert api(make_user(is_superuser=True)).post("/api/v1/users/", body).status_code == 201
    assert User.objects.get(username="new").is_organizer


@pytest.mark.parametrize("through", ["people page", "django admin"])
def test_removing_a_graduate_keeps_the_gold_and_frees_their_items(
    client, through, django_capture_on_commit_callbacks
):
    team = make_project(["很好", "很差"], kind="sentence", annotators=3)
    graduate, b, c = team.annotators
    answer(graduate, team.project, "positive")
    answer(b, team.project, "positive")
    assert take(c, team.project) is None

    def results():
        counts = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/").json()["items"]
        return export(team), export(team, "judgments"), counts

    before = results()
    client.force_login(make_user(is_superuser=True))
    with django_capture_on_commit_callbacks(execute=True):
        if through == "people page":
            client.post(f"/people/{graduate.pk}/active/")
        else:
            client.post(
                f"/admin/baobian/user/{graduate.pk}/change/", {"username": graduate.username}
            )
    assert results() == before
    assert take(c, team.project)["item"] == "D2"


def test_nobody_with_answers_can_be_deleted(client):
    graduate = make_project(["很好"]).annotators[0]
    client.force_login(make_user(is_superuser=True))
    assert (
        client.post(f"/admin/baobian/user/{graduate.pk}/delete/", {"post": "yes"}).status_code
        == 403
    )
    with pytest.raises(ProtectedError):
        graduate.delete()


def reset_link(actor, person):
    return api(actor).post(f"/api/v1/users/{person.pk}/reset-link/").json()["link"]


def choose(link, password="a-newly-chosen-one"):
    return Client().post(link, {"password": password, "repeated": password})


def test_a_reset_link_works_once_and_ends_old_logins(client):
    organizer = make_user(is_organizer=True)
    person = make_user("a", created_by=organizer)
    client.force_login(person)
    link = reset_link(organizer, person)
    assert "too short" in choose(link, "short").text
    assert choose(link).status_code == 302
    assert choose(link, "yet-another-one").status_code == 404
    assert client.get("/account/").status_code == 302
    assert client.login(username="a", password="a-newly-chosen-one")


def test_a_reset_link_ends_with_time_or_with_its_issuers_right(settings):
    organizer, admin = make_user(is_organizer=True), make_user(is_superuser=True)
    person = make_user(created_by=organizer)
    link = reset_link(organizer, person)
    User.objects.filter(pk=person.pk).update(is_organizer=True)
    assert choose(link).status_code == 404
    assert choose(link.replace(f"-{organizer.pk}-", f"-{admin.pk}-")).status_code == 404
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert choose(reset_link(admin, person)).status_code == 404


@pytest.mark.parametrize("whose", ["admin", "organizer", "another's", "shared", "own"])
def test_an_organizer_cannot_take_over_an_account(whose):
    organizer, other = make_user(is_organizer=True), make_project(["很好"])
    person = make_user(
        created_by=other.organizer if whose == "another's" else organizer,
        is_superuser=whose == "admin",
        is_organizer=whose == "organizer",
    )
    if whose == "shared":
        add_member(other.organizer, other.project.pk, person.username, "annotator")
    url = f"/api/v1/users/{organizer.pk if whose == 'own' else person.pk}/"
    for call in ("password/", "reset-link/", ""):
        assert api(organizer).post(url + call, {} if call else {"active": False}).status_code == 403


def test_promotion_voids_a_password_that_an_organizer_gave():
    organizer, admin = make_user(is_organizer=True), make_user(is_superuser=True)
    url = f"/api/v1/users/{make_user('a', created_by=organizer).pk}/"
    assert api(organizer).post(url, {"organizer": True}).status_code == 403
    assert api(admin).post(url, {"organizer": True}).json()["organizer"]
    assert not Client().login(username="a", password=PASSWORD)


def test_an_organizer_looks_after_their_people_and_it_is_logged(client):
    organizer = make_user(is_organizer=True)
    made = api(organizer).post("/api/v1/users/", {"username": "a", "password": PASSWORD}).json()
    url = f"/people/{made['id']}/"
    client.force_login(organizer)
    client.post(url + "name/", {"real_name": "张三"})
    password = client.post(url + "password/").context["password"]
    client.post(url + "active/")
    assert not Client().login(username="a", password=password)
    client.post(url + "active/", {"activate": ""})
    assert Client().login(username="a", password=password)
    assert [person.username for person in client.get("/people/?q=张").context["page"]] == ["a"]
    assert [str(action) for action in Action.objects.order_by("pk")] == [
        "Created the account a.",
        "Renamed a to 张三 (a).",
        "Set a new password for 张三 (a).",
        "Deactivated 张三 (a).",
        "Reactivated 张三 (a).",
    ]


def test_a_token_made_on_the_account_page_works_until_revoked(client):
    client.force_login(make_user())
    header = {"Authorization": f"Token {client.post('/account/', {'issue': ''}).context['key']}"}
    assert Client().get("/api/v1/projects/", headers=header).status_code == 200
    client.post("/account/", {"revoke": ""})
    assert Client().get("/api/v1/projects/", headers=header).status_code == 401
