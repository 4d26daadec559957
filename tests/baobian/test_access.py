"""Every URL with every role. A new URL fails here until the table says who may use it."""

import re
from contextlib import suppress
from copy import deepcopy
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from analysis.runs.services import submit_run
from baobian.api.endpoints import each_of
from tests.baobian import roles
from tests.factories import answer, jsonl, make_project, make_user, run_jobs

AREAS = [import_module(f"{roles.__name__}.{each.name}") for each in iter_modules(roles.__path__)]
ALLOWED = {route: allowed for area in AREAS for route, allowed in area.ALLOWED.items()}
REFUSALS = (401, 403, 404)
# For each URL that has no request of its own in the table.
BODY = {"label": "none", "reason": "看不懂", "stamp": "old", "username": "nobody", "withdrawn": 1}


def routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield route


ROUTES = set(routes(get_resolver().url_patterns))
DJANGO_ADMIN = {route for route in ROUTES if route.startswith("admin/")}


@pytest.fixture
def world(llm):
    team = make_project(["很好", "很差"], kind="sentence", annotators=3, arbiters=1, models=1)
    other = make_project(["别的"], arbiters=1)
    project, (annotator, second, removed) = team.project, team.annotators
    held = answer(annotator, project, "none")
    answer(second, project, "none")
    project.members.filter(user=removed).update(is_active=False)
    run = submit_run(team.organizer, project.pk, file=jsonl([{"id": "D1", "label": "none"}]))
    run_jobs()
    people = {
        "anonymous": None,
        "admin": make_user(is_superuser=True),
        "organizer": team.organizer,
        "arbiter": team.arbiters[0],
        "annotator": annotator,
        "model": team.models[0],
        "removed": removed,
        "other organizer": other.organizer,
        "other annotator": other.annotators[0],
        "other arbiter": other.arbiters[0],
    }
    ids = {
        "key": "guess",
        "user_id": second.pk,
        "username": second.username,
        "job_id": project.job_id,
        "corpus_id": project.corpus_id,
        "project_id": project.pk,
        "assignment_id": held["id"],
        "item_id": project.items.first().pk,
        "run_id": run.pk,
    }
    clients = {role: Client() for role in people}
    for role, user in people.items():
        if user:
            clients[role].force_login(user)
    return clients, ids, team


def declared(method, url, given, part):
    """The table has one request for all of a URL's methods, and the API refuses what is extra."""
    with suppress(Resolver404):
        if call := getattr(resolve(url).func, "calls", {}).get(method):
            shapes = each_of(getattr(call, part)) + (each_of(call.form or ()) * (part == "body"))
            known = [name for shape in shapes for name in shape().fields]
            return {name: value for name, value in given.items() if name in known}
    return given


def send(client, method, url, body):
    if method in ("GET", "DELETE"):
        query = {name: value for name, value in (body or {}).items() if isinstance(value, str)}
        query = declared(method, url, query, "query")
        return client.generic(method, url, query_params=query)
    data, options = declared(method, url, dict(body or BODY), "body"), {}
    if "file" in data:
        data["file"] = ContentFile(data["file"], "rows.jsonl")
    elif url.startswith("/api/"):
        options["content_type"] = "application/json"
    return getattr(client, method.lower())(url, data, **options)


def outcome(client, method, url, body=None, refusals=REFUSALS):
    """True if admitted, False if refused, None if the URL has no such method.

    A 400 says nothing of the role, as input may be checked first, so it fails the test. A 409 is
    about an object's state, which only those who are admitted may learn.
    """
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        reply = send(client, method, url, body)
        transaction.set_rollback(True)
    client.cookies = cookies
    status = reply.status_code
    assert status < 400 or status in (*refusals, 405, 409), (method, url, reply.text[-400:])
    if status == 405:
        return None
    return status not in refusals and "login/?next=" not in reply.get("Location", "")


def test_the_table_lists_every_url():
    assert set(ALLOWED) == ROUTES - DJANGO_ADMIN


@pytest.mark.any_database
@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.__name__.rpartition(".")[2])
def test_each_url_admits_its_roles_and_no_others(world, area):
    people, ids, team = world
    ids |= getattr(area, "make_ids", lambda team: {})(team)
    requests = getattr(area, "valid_requests", lambda team, ids: {})(team, ids)
    assert set(requests) <= set(area.ALLOWED)
    for route, allowed in area.ALLOWED.items():
        body, url = dict(requests.get(route, {})), f"/{route}"
        for name in re.findall(r"<(\w+)>", route):
            url = url.replace(f"<{name}>", str(body.pop(f"<{name}>", ids[name])))
        refusals = dict.fromkeys(people, REFUSALS)
        refusals |= dict.fromkeys(getattr(area, "REFUSED_WITH_400", {}).get(route, ()), (400,))
        # Pages take no other methods than a browser's.
        for method in ("GET", "POST", "DELETE", *["PATCH"] * route.startswith("api/v1/")):
            outcomes = {
                role: outcome(each, method, url, body, refusals[role])
                for role, each in people.items()
            }
            admitted = {role for role, result in outcomes.items() if result}
            expected = allowed.get(method, set()) if isinstance(allowed, dict) else allowed
            unsupported = None in outcomes.values()
            assert admitted == (set() if unsupported else expected), (method, route)


def test_djangos_admin_is_for_admins_alone(world):
    people, ids, _ = world
    for route in DJANGO_ADMIN - {"admin/login/", "admin/logout/"}:
        if "(?P" not in route:
            url = "/" + re.sub(r"<\w+>", str(ids["user_id"]), route)
            admitted = {role for role, client in people.items() if outcome(client, "GET", url)}
            assert admitted <= roles.ADMIN, route
    assert outcome(people["admin"], "GET", "/admin/baobian/user/")


def test_a_name_with_a_nul_is_simply_not_found(world):
    people, ids, _ = world
    url = f"/api/v1/projects/{ids['project_id']}/members/a%00/withdraw/"
    assert people["admin"].post(url).status_code == 404


def test_ids_too_large_for_the_database_are_simply_not_found(world):
    people, *_ = world
    for route in ALLOWED:
        if "_id>" in route:
            url = "/" + re.sub(r"<(\w+)>", "9" * 30, route)
            assert not any(outcome(people["admin"], method, url) for method in ("GET", "POST")), (
                route
            )
