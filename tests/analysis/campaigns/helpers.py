"""A small campaign, driven through the API."""

import json
from html.parser import HTMLParser
from types import SimpleNamespace

from django.core.files.base import ContentFile
from django.test import Client

from analysis.demo.simulation import finish_jobs
from annotation.models import Project
from tests.factories import api, make_corpus, make_user, send, take

# Text, domain, label, and the target, word and polarity of its opinion.
TEXTS = [
    ("屏幕清晰", "数码", "positive", "屏幕", "清晰", 1),
    ("电池糟糕", "数码", "negative", "电池", "糟糕", -1),
    ("屏幕六英寸", "数码", "none", None, None, 0),
    ("剧情精彩", "影视", "positive", "剧情", "精彩", 1),
    ("演技生硬", "影视", "negative", "演技", "生硬", -1),
    ("周五上映", "影视", "none", None, None, 0),
]
DOCUMENTS = [{"id": f"D{n}", "text": t[0], "domain": t[1]} for n, t in enumerate(TEXTS, 1)]
TOPICS = [{"id": "1", "query": "屏幕"}, {"id": "2", "query": "剧情"}]
PERFECT = {
    "sentence": [{"id": f"D{n}", "label": t[2]} for n, t in enumerate(TEXTS, 1)],
    "triple": [
        {"id": f"D{n}", "target": t[3], "phrase": t[4], "polarity": t[5]}
        for n, t in enumerate(TEXTS, 1)
        if t[3]
    ],
    "word": [
        {"id": f"D{n}", "word": t[4], "polarity": t[5]} for n, t in enumerate(TEXTS, 1) if t[3]
    ],
    "retrieval": [
        {"topic": "1", "id": "D1", "score": 2},
        {"topic": "1", "id": "D3", "score": 1},
        {"topic": "2", "id": "D4", "score": 1},
    ],
}


def right_answer(kind, assignment):
    text, _, label, target, word, polarity = next(t for t in TEXTS if t[0] == assignment["text"])
    if kind == "retrieval":
        query = TOPICS[int(assignment["item"][0]) - 1]["query"]
        return {"label": label if query in text else "irrelevant"}
    if kind == "word":
        return {"words": [{"word": word, "polarity": polarity}] if word else []}
    if kind == "triple":
        return {
            "triples": [{"target": target, "phrase": word, "polarity": polarity}] if word else []
        }
    return {"label": label}


def as_lines(rows):
    return "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()


def call(user, method, path, body=None, status=None):
    reply = getattr(api(user), method)(f"/api/v1/{path}", body)
    assert reply.status_code == status if status else reply.status_code < 300, reply.content
    return reply.json() if reply.content else None


def make_campaign(*kinds, **fields):
    organizer = make_user(is_organizer=True)
    corpus = make_corpus(organizer, DOCUMENTS)
    made = call(organizer, "post", "campaigns/", {"name": "评测"} | fields)
    world = SimpleNamespace(organizer=organizer, corpus=corpus, id=made["id"], tracks={})
    world.phase, world.path = made["phases"][0]["id"], f"campaigns/{made['id']}/"
    world.judges = [make_user(), make_user()]
    for kind in kinds or ["sentence"]:
        body = {"kind": kind, "corpus": corpus.pk, "topics": TOPICS}
        world.tracks[kind] = call(organizer, "post", f"{world.path}tracks/", body)["id"]
    world.track = next(iter(world.tracks.values()))
    call(organizer, "patch", world.path, {"state": "open"})
    return world


def make_team(world, name=None):
    """Its one member, who has `team`."""
    user = make_user()
    user.team = call(user, "post", f"{world.path}teams/", {"name": name or user.username})["id"]
    call(world.organizer, "post", f"teams/{user.team}/approval/", {"approved": True})
    call(user, "post", f"teams/{user.team}/terms/")
    return user


def upload(user, track, rows, name="run.jsonl", **fields):
    file = ContentFile(rows if isinstance(rows, bytes) else as_lines(rows), name)
    path = f"/api/v1/tracks/{track}/submissions/"
    return api(user).post(path, {"file": file} | fields, format="multipart")


def hand_in(user, track, rows, **fields):
    reply = upload(user, track, rows, **fields)
    assert reply.status_code == 201, reply.content
    finish_jobs()
    return call(user, "get", f"submissions/{reply.json()['id']}/")


def start_judging(world, track=None, **fields):
    path = f"tracks/{track or world.track}/"
    body = {"annotators": [each.username for each in world.judges], "calibration": 0} | fields
    call(world.organizer, "post", f"{path}judging/", body)
    finish_jobs()
    return Project.objects.get(pk=call(world.organizer, "get", path)["project"])


def label(judges, project, most=100):
    for judge in judges:
        for _ in range(most):
            if assignment := take(judge, project):
                reply = send(judge, assignment, right_answer(project.kind, assignment))
                assert reply.status_code == 200, reply.content
            else:
                break


def release(world, project, **split):
    call(world.organizer, "post", f"projects/{project.pk}/releases/", split)
    finish_jobs()


def make_gold(world, track=None):
    project = start_judging(world, track)
    label(world.judges, project)
    release(world, project)
    return project


def publish(world, **fields):
    call(world.organizer, "post", f"phases/{world.phase}/close/")
    call(world.organizer, "patch", world.path, {"state": "published"} | fields)


def board(user, track, query=""):
    return call(user, "get", f"tracks/{track}/leaderboard/{query}")


def fetch(user, path):
    reply = api(user).get(f"/api/v1/{path}")
    assert reply.status_code == 200
    return reply.getvalue()


def file_rows(user, track, name):
    return [json.loads(line) for line in fetch(user, f"tracks/{track}/files/{name}/").splitlines()]


def logged_in(user):
    client = Client()
    client.force_login(user)
    return client


def fields_of(page):
    """What a browser would send from the page's main part, with nothing touched."""
    found = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, pairs):
            given = dict(pairs)
            if tag in ("select", "textarea"):
                self.name = given["name"]
            elif tag == "option" and ("selected" in given or self.name not in found):
                found[self.name] = given["value"]
            elif tag == "input" and "name" in given and given.get("type") != "file":
                is_unticked = given.get("type") in ("checkbox", "radio") and "checked" not in given
                if not is_unticked:
                    found[given["name"]] = given.get("value", "on" * ("checked" in given))

        def handle_data(self, data):
            if self.lasttag == "textarea":
                found.setdefault(self.name, data.strip())

    Reader().feed(page.text.split("<main")[1].split("</main")[0])
    # Each post is to be a new press, and not the same one again.
    del found["csrfmiddlewaretoken"]
    return found


def confirm(client, asking):
    return client.post(asking.wsgi_request.path, fields_of(asking))
