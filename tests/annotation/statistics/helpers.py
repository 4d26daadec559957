from django.test import Client
from django.utils import timezone

from annotation.models import Assignment
from tests.factories import api, make_project, send, take

LABELS = {"+": "positive", "-": "negative", "0": "none"}
PAGES = ["", "agreement/", "people/", "models/"]


def sentences(count, **settings):
    return make_project([f"第{number}句" for number in range(count)], "sentence", **settings)


def label(user, team, signs, **more):
    """The signs go by the items' positions, in whatever order those are handed out."""
    given = {}
    for _ in signs:
        held = take(user, team.project)
        position = int(held["item"][1:])
        body = {"label": LABELS[signs[(position - 1) % len(signs)]]} | more
        assert send(user, held, body).status_code == 200
        given[position] = held
    return given


def note(team, user, position, purpose, sign, state="noted"):
    assignment = Assignment.objects.create(
        item=team.project.items.get(position=position),
        member=team.project.members.get(user=user),
        purpose=purpose,
        round=int(purpose == "vote"),
        state=state,
        leased_at=timezone.now(),
    )
    assignment.judgment = assignment.judgments.create(answer={"label": LABELS[sign]})
    assignment.save()


def get(team, what):
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/{what}")
    assert reply.status_code == 200, reply.content
    return reply.json()


def people(team):
    return {person["username"]: person for person in get(team, "people/")["people"]}


def browse(team, where, post=None):
    client = Client()
    client.force_login(team.organizer)
    url = f"/projects/{team.project.pk}/{where}"
    reply = client.get(url) if post is None else client.post(url, post, follow=True)
    assert reply.status_code == 200
    return reply
