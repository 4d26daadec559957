"""A team whose gold a lexicon cannot guess: rooms with a pool are praised, and bills blamed."""

from random import Random

from analysis.models.learning import Learner
from annotation.models import Item, Resolution
from annotation.queue.state import advance, lock_items
from baobian.jobs.sweeper import sweep
from baobian.models import Job
from tests.factories import api, make_project, run_jobs

THINGS = {
    "positive": ["泳池", "阳台", "早餐", "花园", "沙滩", "露台", "浴缸", "喷泉"],
    "negative": ["发票", "电梯", "退房", "押金", "账单", "排队", "施工", "罚款"],
}


def texts(count):
    random = Random(0)
    sides = list(THINGS.values())
    return [f"{n}号房：" + "，".join(random.sample(sides[n % 2], 3)) for n in range(count)]


def truth(text):
    return "positive" if text[-2:] in THINGS["positive"] else "negative"


def make_team(count=120, **settings):
    return make_project(texts(count), **{"kind": "sentence"} | settings)


def settle(team, count, label_of=truth):
    """Rule on the first open items, which is far quicker than answering each twice."""
    items = team.project.items.filter(state=Item.State.OPEN).order_by("position")
    sheets = lock_items(team.project, list(items.values_list("pk", flat=True)[:count]))
    for sheet in sheets:
        sheet.ruling = Resolution(
            item=sheet.item,
            round=sheet.item.round,
            answer={"label": label_of(sheet.item.text)},
            basis="ruled",
            ruled_by=team.organizer,
        )
    advance(sheets)


def call(team, path, body=None, user=None):
    client, url = api(user or team.organizer), f"/api/v1/projects/{team.project.pk}/{path}"
    return client.get(url) if body is None else client.post(url, body)


def switch(team, **settings):
    reply = call(team, "learning/", settings)
    assert reply.status_code == 200, reply.content
    run_jobs()
    return state_of(team)


def state_of(team):
    state = call(team, "learning/").json()
    assert not state["job"] or state["job"]["state"] == "done", state
    return state


def jobs_started_by_a_sweep():
    before = Job.objects.count()
    sweep()
    started = Job.objects.count() - before
    run_jobs()
    return started


def model_file(team):
    return Learner.objects.get(project=team.project).fit.file
