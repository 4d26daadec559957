"""A released project, and a campaign on its test split."""

from types import SimpleNamespace

from analysis.demo.simulation import finish_jobs
from tests.analysis.campaigns.helpers import (
    call,
    file_rows,
    logged_in,
    release,
)
from tests.annotation.releases.test_splits import prose
from tests.factories import make_project, send, take

SPLITS = ["test"] * 12 + ["train"] * 2 + ["dev"]


def released(gold, splits=SPLITS, texts=(), **scheme):
    texts = texts or [f"屏幕很亮{prose(n, 12)}" for n in range(len(splits))]
    rows = [
        {"text": text, "split": split, "target": "新手机", "topic": "手机", "作者": "楼主"}
        for text, split in zip(texts, splits, strict=True)
    ]
    team = make_project(rows, **scheme)
    for person in team.annotators:
        while held := take(person, team.project):
            assert send(person, held, gold(texts.index(held["text"]))).status_code == 200
    world = SimpleNamespace(organizer=team.organizer, project=team.project, judges=team.annotators)
    release(world, team.project)
    return world


def another_campaign(world, name="评测"):
    made = call(world.organizer, "post", "campaigns/", {"name": name})
    own = {"id": made["id"], "phase": made["phases"][0]["id"], "path": f"campaigns/{made['id']}/"}
    return SimpleNamespace(**vars(world) | own)


def add_track(world, status=201, **body):
    return call(world.organizer, "post", f"{world.path}tracks/", body, status)


def on_the_test_split(world, **body):
    world = another_campaign(world)
    world.track = add_track(world, project=world.project.pk, split="test", **body)["id"]
    call(world.organizer, "patch", world.path, {"state": "open"})
    return world


def change(world, track=None, status=200, **body):
    return call(world.organizer, "patch", f"tracks/{track or world.track}/", body, status)


def plain_world(**options):
    return released(lambda n: "positive", kind="sentence", **options)


def ids(user, track, name):
    return [row["id"] for row in file_rows(user, track, name)]


def mistakes_page(user, run):
    client, path = logged_in(user), f"/submissions/{run['id']}/mistakes/"
    client.post(path)
    finish_jobs()
    return client.get(path).text
