"""Builders that go through the same services as users do."""

import json
from itertools import count
from types import SimpleNamespace

from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from annotation.projects.services import create_project
from baobian.jobs.runner import run_job
from baobian.models import Job, User
from corpus.imports.services import import_corpus
from tests import PASSWORD

_serial = count(1)


def make_user(name=None, **fields):
    return User.objects.create_user(name or f"person{next(_serial)}", password=PASSWORD, **fields)


def run_jobs():
    for job in Job.objects.filter(is_closed=False).order_by("pk"):
        run_job(job.pk)


def jsonl(rows, name="rows.jsonl"):
    lines = (json.dumps(row, ensure_ascii=False) for row in rows)
    return ContentFile("\n".join(lines).encode(), name)


def make_corpus(owner, texts, split="none"):
    """A text may be a whole row. Documents are named D1, D2 and so on."""
    rows = (
        {"id": f"D{number}"} | (text if isinstance(text, dict) else {"text": text})
        for number, text in enumerate(texts, 1)
    )
    corpus = import_corpus(owner, file=jsonl(rows), name="语料", split=split)
    run_jobs()
    corpus.refresh_from_db()
    return corpus


def make_project(texts, kind="", annotators=2, arbiters=0, split="none", models=0, **settings):
    """Takes `scheme`, `preset`, `answers` and the shares too. The default kind is the triple.

    Every item may get a suggestion, unless `unaided_share` is given.
    """
    organizer = make_user(f"organizer{next(_serial)}", is_organizer=True)
    team = SimpleNamespace(
        organizer=organizer,
        annotators=[make_user(f"annotator{next(_serial)}") for _ in range(annotators)],
        arbiters=[make_user(f"arbiter{next(_serial)}") for _ in range(arbiters)],
        models=[make_user(f"model{next(_serial)}") for _ in range(models)],
    )
    team.project = create_project(
        organizer,
        corpus=make_corpus(organizer, texts, split).pk,
        kind=kind or ("" if settings.get("preset") else "triple"),
        annotators=[user.username for user in team.annotators],
        arbiters=[user.username for user in team.arbiters],
        models=[user.username for user in team.models],
        **{"name": "项目", "calibration": 0, "unaided_share": 0} | settings,
    )
    run_jobs()
    team.project.refresh_from_db()
    return team


def api(user=None):
    client = APIClient()
    client.default_format = "json"
    if user:
        client.force_authenticate(user)
    return client


def ask(user, project, query=""):
    reply = api(user).post(f"/api/v1/projects/{project.pk}/next/{query}")
    assert reply.status_code == 200, reply.content
    return reply.json()


def take(user, project):
    return ask(user, project)["assignment"]


def send(user, assignment, body, action="answer"):
    body = {"label": body} if isinstance(body, str) else body
    return api(user).post(f"/api/v1/assignments/{assignment['id']}/{action}/", body)


def answer(user, project, body):
    """Take the next item and answer it with a row, or just a label."""
    assignment = take(user, project)
    reply = send(user, assignment, body)
    assert reply.status_code == 200, reply.content
    return assignment


def triple(text, target, phrase, polarity):
    def span(string):
        return string and [text.index(string), text.index(string) + len(string)]

    return {
        "target": target,
        "target_span": span(target),
        "phrase": phrase,
        "phrase_span": span(phrase),
        "polarity": polarity,
    }


def export(team, what="gold"):
    reply = api(team.organizer).get(
        f"/api/v1/projects/{team.project.pk}/export/?what={what}&as=jsonl"
    )
    assert reply.status_code == 200
    return [json.loads(line) for line in reply.getvalue().splitlines()]


def disputes(user, project):
    return api(user).get(f"/api/v1/projects/{project.pk}/disputes/").json()["disputes"]


def rule(user, dispute, body):
    body = {"label": body} if isinstance(body, str) else body
    return api(user).post(
        f"/api/v1/items/{dispute['id']}/ruling/", body | {"stamp": dispute["stamp"]}
    )
