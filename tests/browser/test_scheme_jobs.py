"""From the new-project page, through two annotators and a ruling, to a release."""

import json
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from annotation.models import Project
from tests.browser.helpers import drag, mark, press, switch_login, wait_for_item, wait_until_saved
from tests.browser.test_rulings import key_beside
from tests.factories import make_corpus, make_user, run_jobs, triple

TEXT = "服务很周到，就是太贵"
SERVICE = triple(TEXT, "服务", "很周到", 1)


def quadruple(page, category):
    mark(page, "服务", "很周到", 1)
    press(page, category, "Enter")


def dimensional(page, keys):
    drag(page, "服务")
    drag(page, "很周到")
    press(page, *keys, "Enter")


def grid(page, price):
    press(page, "Shift+B", "1", "Shift+C", price, "Enter")


# How each of two annotators answers, the arbiter's one question and choice, and the released row.
JOBS = {
    "quadruple": (
        quadruple,
        ("8", "1"),
        ("They differ on Category", "服务"),
        {"label": "positive", "triples": [SERVICE | {"category": "服务"}]},
    ),
    "dimensional": (
        dimensional,
        ("778", "848"),
        ("They differ on Arousal", "7"),
        {"triples": [SERVICE | {"category": "服务", "valence": 7.5, "arousal": 7}]},
    ),
    "grid": (
        grid,
        ("3", "2"),
        ("They differ on Aspects · 价格", "Negative"),
        {"aspects": {"服务": 1, "价格": -1}},
    ),
    "stance": (
        press,
        ("1", "2"),
        ("Which label is right?", "Against"),
        {"label": "against", "target": "涨价"},
    ),
}


def finish_job(page, url):
    page.wait_for_url(re.compile("/jobs/"))
    run_jobs()
    page.wait_for_url(url)


@pytest.mark.parametrize("preset", JOBS)
def test_a_preset_goes_from_a_new_project_to_a_release(preset, live_server, new_page):
    give, keys, (question, choice), expected = JOBS[preset]
    organizer, people = make_user(is_organizer=True), [make_user(), make_user()]
    corpus = make_corpus(organizer, [{"text": TEXT, "target": "涨价", "split": "train"}])
    page = new_page()
    page.goto(f"{live_server.url}/login/")

    def open_as(user, path):
        switch_login(page, user)
        page.goto(f"{live_server.url}/projects/{path}")

    open_as(organizer, f"new/?corpus={corpus.pk}")
    page.fill("[name=name]", "餐厅")
    page.check(f"[name=kind][value={preset}]")
    for person in people:
        page.check(f"[name=annotators][value={person.username}]")
    page.fill("[name=calibration]", "0")
    page.get_by_text("More settings").click()
    page.check("[name=arbitration][value=review]")
    page.get_by_role("button", name="Create project").click()
    finish_job(page, re.compile(r"/projects/\d+/$"))
    project = Project.objects.get()

    for person, own in zip(people, keys, strict=True):
        open_as(person, f"{project.pk}/label/")
        wait_for_item(page, TEXT)
        give(page, own)
        expect(page.locator("#item")).to_be_hidden()
        wait_until_saved(page)

    open_as(organizer, f"{project.pk}/rulings/")
    wait_for_item(page, TEXT)
    expect(page.locator(".part h2")).to_have_text([question])
    if project.scheme.context:
        expect(page.locator("#columns")).to_contain_text("涨价")
    press(page, key_beside(page, choice))
    expect(page.get_by_text("Nothing to rule on")).to_be_visible()

    open_as(organizer, f"{project.pk}/releases/")
    page.get_by_role("button", name="Make a release").click()
    finish_job(page, re.compile("/releases/1/"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    with ZipFile(download.value.path()) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("data/train.jsonl")]
        [row] = map(json.loads, archive.read(name).splitlines())
    if "aspects" in row:
        row["aspects"] = {name: each for name, each in row["aspects"].items() if each is not None}
    assert (row["text"], row["basis"]) == (TEXT, "ruled")
    assert {name: row[name] for name in expected} == expected
