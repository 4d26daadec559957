"""Every URL with every role. A new URL fails here until the table says who may use it."""

import re
from copy import deepcopy
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from analysis.runs.services import submit_run
from tests.baobian import roles
from tests.factories import answer, jsonl, make_project, make_user, run_jobs

AREAS = [import_module(f"{roles.__name__}.{each.name}") for each in iter_modules(roles.__path__)]
ALLOWED = {route: allowed for area in AREAS for route, allowed in area.ALLOWED.items()}
# Well formed for every call, so that a refusal is about the role and nothing else.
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
def world(db):
    team = make_project(["很好", "很差"], kind="sentence", annotators=3, arbiters=1)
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


def outcome(client, method, url):
    """True if let in, False if turned away, None if the URL has no such method."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        options = {"data": BODY} if method in ("POST", "PATCH") else {}
        if url.startswith("/api/"):
            options["content_type"] = "application/json"
        reply = getattr(client, method.lower())(url, **options)
        transaction.set_rollback(True)
    client.cookies = cookies
    assert reply.status_code < 500
    if reply.status_code == 405:
        return None
    to_login = "login/?next=" in reply.get("Location", "")
    return reply.status_code not in (401, 403, 404) and not to_login


def test_the_table_lists_every_url():
    assert set(ALLOWED) == ROUTES - DJANGO_ADMIN


@pytest.mark.any_database
@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.__name__.rpartition(".")[2])
def test_each_url_admits_its_roles_and_no_others(world, area):
    people, ids, team = world
    ids |= getattr(area, "make_ids", lambda team: {})(team)
    for route, allowed in area.ALLOWED.items():
        url = "/" + re.sub(r"<(\w+)>", lambda match: str(ids[match[1]]), route)
        # Pages take no other methods than a browser's.
        for method in ("GET", "POST", "DELETE", *["PATCH"] * route.startswith("api/v1/")):
            outcomes = {role: outcome(client, method, url) for role, client in people.items()}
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
