"""No request may end in a server error, and what people write stays text."""

import csv
import io
import json
import logging
import re
import zipfile
from random import Random
from urllib.parse import urlsplit

import pytest
import requests
import schemathesis
from django.core.files.storage import default_storage
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from baobian.api.reference import schema_json
from tests.baobian.test_access import ALLOWED
from tests.fuzz import EFFORT
from tests.fuzz.calls import addresses, foreign_calls, known_values, odd_calls, role_for, send_call
from tests.fuzz.pages import crawl, odd_forms, send
from tests.fuzz.visiting import Faults, Visitor
from tests.fuzz.world import build_world

pytestmark = pytest.mark.django_db
FORMATS = ["csv", "xlsx", "markdown", "latex"]
CHOICES = {
    "export/": ["what=judgments", "what=sentences", "what=documents", "what=gold"],
    "rows/": ["what=judgments", "what=gold"],
    "search/": ["q=script"],
}


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        made = build_world()
        made.visitors = {role: Visitor(user) for role, user in made.people.items()}
        made.visitors["anonymous"] = Visitor(None)
        yield made
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def visits(world):
    calls = [
        f"{route}?as={format}&{choice}"
        for route in ALLOWED
        if re.search("(export|rows|dropped|work-done|leaderboard|overview)/$", route)
        for format in FORMATS
        for choice in CHOICES.get(route.split("/")[-2] + "/", [""])
    ]
    return list(crawl(world, [*ALLOWED, *calls, "corpora/<corpus_id>/search/?q=script"]))


@pytest.fixture
def faults(monkeypatch):
    monkeypatch.setattr(default_storage, "delete", lambda name: None)  # No rollback undoes it.
    logging.root.addHandler(handler := Faults())
    yield handler
    logging.root.removeHandler(handler)
    print(f"{handler.statuses.total()} cases, by status: {dict(handler.statuses)}", handler.found)


def check_download(url, reply):
    disposition = reply["Content-Disposition"]
    assert re.fullmatch(
        r"""attachment; filename(="[^"\\]+"|\*=utf-8''[\w%.~-]+|="([^"\\]|\\")+")""", disposition
    )
    assert "html" not in reply["Content-Type"]
    files = {disposition.rstrip('"'): reply.body}
    if reply.body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(reply.body))
        files = {name: archive.read(name) for name in archive.namelist()}
        assert not any(re.search(r'^/|\.\./|[\\\r\n<>"]', name) for name in files), url
    for name, content in files.items():
        text = content.decode("utf-8-sig")
        if name.endswith(".csv"):
            cells = (cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row)
            assert not any(cell.lstrip().startswith("=") for cell in cells), url
        elif name.endswith(".xml"):
            assert not re.search("<f>|<script>", text), url
        elif name.endswith(".tex"):
            assert "\\input" not in text, url
        elif name.endswith(".md") and "GUIDELINE" not in name:
            assert not re.search(r"(?<!\\)<script", text), (url, name)


@pytest.mark.any_database
def test_what_people_write_stays_text_in_every_page_and_download(visits):
    shown = downloads = 0
    for _, url, reply in visits:
        assert reply.status_code < 500, url
        assert not any("\n" in value for value in reply.headers.values())
        if "Content-Disposition" in reply:
            check_download(url, reply)
            downloads += 1
        elif hasattr(reply, "page"):
            assert b"1<script" not in reply.body, url
            assert not reply.page.xpath("//script[not(@src) and not(@type='application/json')]")
            names = {name for each in reply.page.iter("*") for name in each.attrib}
            assert all(re.fullmatch(r"[\w:-]+", name) for name in names), url
            # Escaped twice, it would be shown wrongly.
            assert b"&amp;lt;script" not in reply.body, url
            shown += "<script>" in reply.page.text_content()
    assert shown > 50
    assert downloads > 20


@pytest.mark.any_database
def test_a_call_on_ones_own_things_cannot_name_those_of_others(world, faults):
    """The role tables try another's id in each address. This tries one beside one's own."""
    strangers, let_in, refused = build_world(), set(), 0
    for role, method, url, how, values, theirs in foreign_calls(
        world, strangers, json.loads(schema_json())
    ):
        with faults.trying(method, url, values):
            reply = send_call(world.visitors[role], method, url, how, values)
        with faults.trying(method, *theirs):
            foreign = send_call(world.visitors[role], method, theirs[0], how, theirs[1])
        if foreign.status_code < 400:
            let_in.add(url.split("/")[-2])
        refused += reply.status_code < 400 <= foreign.status_code
    faults.check()
    assert let_in == {"documents", "requeue"}, "There, an id only narrows a list of one's own."
    assert refused > 20


def some(cases):
    cases = list(cases)
    print(f"Of {len(cases)}:")
    return Random(0).sample(cases, min(len(cases), 60 * EFFORT))


def test_odd_values_in_forms_queries_and_addresses_break_nothing(world, visits, faults):
    for role, *case in some(odd_forms(world, visits)):
        with faults.trying(*case):
            faults.count(send(world.visitors[role], *case))
    faults.check()


def test_odd_values_in_calls_break_nothing(world, faults):
    for role, *case in some(odd_calls(world, json.loads(schema_json()))):
        with faults.trying(*case):
            faults.count(send_call(world.visitors[role], *case))
    faults.check()


def test_requests_drawn_from_the_schema_get_the_replies_that_it_describes(world, faults):
    schema, known = schemathesis.openapi.from_dict(json.loads(schema_json())), known_values(world)
    operations = [each.ok() for each in schema.get_all_operations()]

    @settings(
        max_examples=2 * EFFORT, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(st.data())
    def try_out(operation, data):
        mode = data.draw(st.sampled_from(schemathesis.GenerationMode))
        case = data.draw(operation.as_strategy(mode))
        chance = data.draw(st.randoms(use_true_random=True))
        if isinstance(case.body, dict):
            real = (name for name in case.body if name in known and chance.random() < 0.7)
            case.body |= {name: known[name] for name in real if "json" in case.media_type}
        parts = case.as_transport_kwargs("http://testserver")
        request = requests.Request(**parts).prepare()
        url = f"{chance.choice(addresses(case.path, world.ids))}?{urlsplit(request.url).query}"
        role = role_for(case.path) if chance.random() < 0.7 else chance.choice([*world.visitors])
        with faults.trying(role, case.method, url, request.body):
            media = request.headers.get("Content-Type", "")
            reply = world.visitors[role].generic(case.method, url, request.body or b"", media)
            faults.count(reply)
        headers = {name: [value] for name, value in reply.items()}
        if reply.status_code != 204:
            operation.validate_response(
                schemathesis.Response(reply.status_code, headers, reply.body, request, 0, False)
            )

    for operation in operations if EFFORT > 1 else Random(0).sample(operations, 20):
        try_out(operation)
    faults.check()
