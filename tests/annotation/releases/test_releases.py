import hashlib
import io
import json
import threading
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from annotation import statistics
from annotation.items.bulk_changes import reopen_items, withdraw_answers
from annotation.models import Item, Suggestion
from annotation.pairs import NewTopic, Pair
from annotation.releases import building, card, reading
from annotation.releases.services import start_release
from baobian.jobs.attempt import Attempt
from baobian.models import Job
from tests.factories import answer, api, export, make_project, make_user, run_jobs, triple

pytestmark = pytest.mark.django_db
TEXTS = [{"text": f"第{n}台的屏幕很亮。好评！", "domain": "数码"} for n in range(10)]


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


def settle(team, count, body="positive"):
    for person in team.annotators[:2]:
        for _ in range(count):
            answer(person, team.project, body)


def release(team, **choices):
    reply = api(team.organizer).post(f"/api/v1/projects/{team.project.pk}/releases/", choices)
    assert reply.status_code == 202, reply.content
    run_jobs()
    return Job.objects.get(pk=reply.json()["job"]).release


def fetch(team, path):
    return api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/releases/{path}")


def files(team, number=1):
    with ZipFile(io.BytesIO(fetch(team, f"{number}/archive/").getvalue())) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def front_matter(readme):
    lines = readme.decode().split("---\n")[1].splitlines()
    return {key: json.loads(value) for key, _, value in (line.partition(": ") for line in lines)}


@pytest.fixture
def team():
    team = make_project(TEXTS, kind="sentence", annotators=3, split="auto")
    settle(team, 11)
    return team


def test_a_release_holds_all_the_gold_with_its_checksums(team):
    made, contents = release(team), files(team)
    assert hashlib.sha256(fetch(team, "1/archive/").getvalue()).hexdigest() == made.sha256
    sums = dict(line.split()[::-1] for line in contents.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    rows = {row["id"]: row for row in reading.release_rows(made)}
    assert len(rows) == 20
    assert all(row.items() <= rows[row["id"]].items() for row in export(team))
    assert rows["D3-2"]["document"] == "D3"
    assert made.summary["sizes"]["rows"] == {"train": 8, "dev": 1, "test": 2, "withheld": 9}
    assert "好评" not in contents["data/train.jsonl"].decode()
    assert "| Positive | 8 | 1 | 2 | 9 | 20 |" in contents["README.md"].decode()
    assert fetch(team, "1/archive/?file=data/dev.jsonl").getvalue() == contents["data/dev.jsonl"]
    assert fetch(team, "1/archive/?file=../secret-key").status_code == 404
    assert fetch(team, "").json() == [fetch(team, "1/").json()]


def test_nothing_that_happens_later_changes_a_release(team, client):
    first, before = release(team), fetch(team, "1/archive/").getvalue()
    page = f"/projects/{team.project.pk}/releases/1/"
    a, b, _ = team.annotators
    client.force_login(make_user(is_superuser=True))
    gold = export(team)
    client.post("/admin/baobian/user/", {"action": "deactivate", "_selected_action": [a.pk]})
    assert export(team) == gold
    withdraw_answers(team.organizer, team.project.pk, b.username)
    run_jobs()
    assert export(team) == []
    type(team.project).objects.update(name="改名", titles={"positive": "好"})
    assert fetch(team, "1/archive/").getvalue() == before
    assert len(list(reading.release_rows(first))) == 20
    assert "Positive" in client.get(page).text


def test_the_next_release_lists_its_differences_and_keeps_splits_and_pseudonyms(team):
    first = release(team, seed=5, test_percent=30)
    items = team.project.items.filter(key__in=["D1-1", "D2-1"])
    reopen_items(team.organizer, team.project.pk, [item.pk for item in items])
    run_jobs()
    settle(team, 1, "negative")
    second = release(team)
    assert (second.number, second.seed, second.test_percent) == (2, 5, 30)
    assert second.pseudonyms == first.pseudonyms
    assert reading.document_splits(second) == reading.document_splits(first)
    assert list(reading.file_rows(second, reading.CHANGES)) == [
        {"id": "D1-1", "change": "changed"},
        {"id": "D2-1", "change": "removed"},
    ]
    assert [row["id"] for row in reading.unresolved_rows(second)] == ["D2-1"]
    settle(team, 1)
    changes = release(team, seed=6).summary["changes"]
    assert (changes["since"], changes["added"], changes["changed"]) == (2, 1, 0)
    assert changes["moved"] > 0


def test_no_name_note_or_open_answer_gets_out():
    team = make_project([{"text": "很好", "作者": "楼主"}, "很差"], kind="sentence")
    first = team.project.items.get(position=1)
    Suggestion.objects.create(
        item=first, method="lexicon", answer={"label": "positive"}, confidence=1
    )
    settle(team, 1, {"label": "positive", "note": "私下的话"})
    answer(team.annotators[0], team.project, "negative")
    made = release(team)
    published = b"".join(files(team).values()).decode()
    for secret in (team.organizer, *team.annotators, "私下的话", "楼主", "很差"):
        assert str(secret) not in published
    rows = list(reading.release_judgments(made))
    assert {(row["id"], row["annotator"]) for row in rows} == {("D1", "A1"), ("D1", "A2")}
    assert [row["suggested"] for row in rows] == [True, False]
    assert "suggestion on screen: 1" in published


def fits(value, feature):
    if value is None:
        return True
    if isinstance(feature, list):
        return list(value) == [each["name"] for each in feature] and all(
            fits(value[each["name"]], each) for each in feature
        )
    if rows := feature.get("struct"):
        return all(fits(each, next(r for r in rows if r["name"] == n)) for n, each in value.items())
    if inner := feature.get("list"):
        return all(fits(v, inner if isinstance(inner, list) else {"dtype": inner}) for v in value)
    return (
        type(value)
        is {"string": str, "int64": int, "float64": float, "bool": bool}[feature["dtype"]]
    )


TEXT = "屏幕很亮"
WORD = {"words": [{"word": "亮", "word_span": [3, 4], "polarity": 1}]}
TOPICS = [NewTopic("7", "屏幕"), NewTopic("8", "很亮")]
SHAPES = {
    "triple": ({}, [{"triples": []}, {"triples": [triple(TEXT, None, "很亮", 1)]}]),
    "word": ({}, [{"label": "void", "reason": "advert"}, WORD]),
    "sentence": ({}, ["none", "positive"]),
    "emotion": ({}, ["none", "like"]),
    "retrieval": ({"topics": TOPICS}, ["irrelevant", "positive", "none"]),
    "word candidates": (
        {"pairs": [Pair("亮", "D1"), Pair("屏幕", "D1"), Pair("亮", "D2"), Pair("屏幕", "D2")]},
        [{"words": []}] * 3,
    ),
}


def release_of_shape(shape, client):
    settings, answers = SHAPES[shape]
    texts = [f"{TEXT}{n}。" for n in range(2 if settings else 3)]
    team = make_project(texts, kind=shape.split()[0], split="auto", **settings)
    for body in answers:
        settle(team, 1, body)
    client.force_login(team.organizer)
    return team, release(team, language="zh-hans", dev_percent=0, test_percent=50)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_row_has_the_types_that_the_card_declares(shape, client):
    team, made = release_of_shape(shape, client)
    contents = files(team)
    declared = front_matter(contents["README.md"])
    counts = []
    for config, info in zip(declared["configs"], declared["dataset_info"], strict=True):
        lines = b"".join(contents[file["path"]] for file in config["data_files"]).splitlines()
        assert all(fits(json.loads(line), info["features"]) for line in lines)
        counts.append(len(lines))
        first = contents[config["data_files"][0]["path"]]
        assert hashlib.sha256(first).hexdigest() in info["description"]
    assert counts == [len(SHAPES[shape][1]), 2 * len(SHAPES[shape][1])]
    assert "规模" in contents["README.md"].decode()
    [left_out] = reading.unresolved_rows(made)
    assert ("topic" in left_out, "word" in left_out) == (shape == "retrieval", " " in shape)
    assert "changes.jsonl" not in reading.file_names(release(team))
    for each in reading.formats_of(made):
        assert fetch(team, f"1/rows/?as={each.name}").getvalue() or each.name == "coae"
    assert client.get(f"/projects/{team.project.pk}/releases/1/").status_code == 200


def test_a_split_comes_in_any_format_that_suits_the_kind(team):
    release(team)
    assert len(fetch(team, "1/rows/?split=train&as=csv").getvalue().splitlines()) == 1 + 8
    assert len(fetch(team, "1/rows/?split=test&what=judgments").getvalue().splitlines()) == 4
    assert "only as" in fetch(team, "1/rows/?as=qrels").json()["detail"]


def test_the_form_makes_a_release_and_bad_requests_say_why(team, client):
    client.force_login(team.organizer)
    page = f"/projects/{team.project.pk}/releases/"
    form = {"dev_percent": 60, "test_percent": 50, "seed": 1, "language": "en"}
    assert "from 0 to 100 percent" in client.post(page, form).text
    form |= {"dev_percent": 0, "description": "<b>初版</b>\n---"}
    job = client.post(page, form).url
    assert "already being made" in client.post(page, form).text
    run_jobs()
    assert "&lt;b&gt;初版" in client.get(job, follow=True).text
    assert "\\<b\\>初版" in files(team)["README.md"].decode()
    assert "data/dev.jsonl" not in files(team)
    empty = make_project(["很好"])
    assert (
        api(empty.organizer).post(f"/api/v1/projects/{empty.project.pk}/releases/").status_code
        == 409
    )


def test_a_cancelled_release_leaves_no_file_and_uses_no_number(team, monkeypatch):
    def cancel_first(attempt):
        Job.objects.filter(pk=attempt.job.pk).update(state="cancelled")
        return last_step(attempt)

    last_step = Attempt.last_step
    with monkeypatch.context() as patch:
        patch.setattr(Attempt, "last_step", cancel_first)
        start_release(team.organizer, team.project.pk)
        run_jobs()
    made = release(team)
    assert made.number == 1
    assert default_storage.listdir("")[1] == [made.archive]


@pytest.mark.django_db(transaction=True)
def test_a_release_shows_one_moment_while_people_work(monkeypatch):
    team = make_project(["很好", "很差"], kind="sentence")
    settle(team, 1)

    def work():
        settle(team, 1)
        connection.close()

    def agreement_after_some_work(project):
        (worker := threading.Thread(target=work)).start()
        worker.join(20)
        return agreement_of(project)

    agreement_of = statistics.agreement_statistics
    monkeypatch.setattr(building, "agreement_statistics", agreement_after_some_work)
    summary = release(team).summary
    assert Item.objects.filter(state="settled").count() == 2
    assert (summary["rows"], summary["answers"], summary["agreement"]["all"]["n"]) == (1, 2, 1)
    assert summary["unresolved"] == {"open": 1}


@pytest.mark.django_db(transaction=True)
def test_the_command_makes_lists_and_saves(tmp_path, capfd):
    team = make_project(["很好"], kind="sentence")
    settle(team, 1)
    command = ("release", team.project.pk, "--user", team.organizer.username)
    call_command(*command, "-o", tmp_path / "one.zip")
    call_command(*command, "--list")
    made, listed = map(json.loads, capfd.readouterr().out.splitlines())
    assert made == listed
    assert hashlib.sha256((tmp_path / "one.zip").read_bytes()).hexdigest() == made["sha256"]
    with pytest.raises(CommandError, match="No such project"):
        call_command(*command, "--number", 2)


def test_the_card_says_why_rows_are_withheld_also_for_a_release_that_kept_no_reasons(team):
    made = release(team)
    assert made.summary["withheld"] == {"same": 9}
    assert "| The same as a held-out text | 9 |" in files(team)["README.md"].decode()
    shown = card.sections_of(made)
    del made.summary["withheld"]
    assert card.sections_of(made) == shown
