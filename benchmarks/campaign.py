"""Rehearse an evaluation of COAE2011's size, with simulated teams and annotators.

python benchmarks/campaign.py DATA [--documents 2000] [--pooled-only 1000]

DATA holds the folders triples-phone, triples-restaurant and triples-shopping, one for each domain.
A document is a few of their rows. Each domain has `--documents` that are judged in full, and up
to `--pooled-only` more. The runs and the annotators' answers are the sets' own labels with planted
errors, so the teams' scores mean nothing. Jobs run one at a time in this process.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import django
import orjson

if TYPE_CHECKING:
    from analysis.demo.simulation import Rehearsal
    from baobian.models import User


DOMAINS = ("phone", "restaurant", "shopping")
# As in the paper: 20 teams, and so many runs in each task.
TEAMS, RUNS = 20, {"word": 15, "sentence": 20, "triple": 14, "retrieval": 9}
QUERIES = (
    "屏幕 电池 拍照 系统 信号 小米 华为 牛肉 "
    "服务 汤头 甜点 海鲜 咖啡 环境 物流 质量 包装 客服 价格 味道"
)
DEPTHS = {"word": 500, "retrieval": 100}
LONG_RUN = 100_000


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{what:<62}{wall:8.2f} s {cpu:8.2f} s CPU", flush=True)


def labelled_rows(folder: Path) -> Iterator[tuple[str, Any]]:
    """Those that are one line, and whose triples an annotator could give."""
    from annotation.kinds import TRIPLE
    from baobian.errors import InputError

    for name in ("train.jsonl", "dev.jsonl"):
        for row in map(orjson.loads, (folder / name).read_bytes().splitlines()):
            triples = [each for each in row["triples"] if each["phrase"] and each["polarity"]]
            if (text := row["text"]).isprintable() and text and text == text.strip():
                with suppress(InputError):
                    yield text, TRIPLE.clean(text, {"triples": triples})


def set_up(data: Path, judged: int, more: int) -> "Rehearsal":
    from django.core.files.base import ContentFile
    from django.core.management import call_command

    from analysis.campaigns.services import set_up_campaign
    from analysis.demo.simulation import Known, Rehearsal, Simulation, finish_jobs
    from annotation.pairs import NewTopic
    from baobian.models import User
    from baobian.writing import jsonl_chunks
    from corpus.imports.services import import_corpus
    from corpus.subsets.services import draw_subset

    call_command("migrate", verbosity=0)
    known: dict[str, Any] = {}
    documents = []
    for domain in DOMAINS:
        rows = list(labelled_rows(data / f"triples-{domain}"))
        count = min(judged + more, len(rows))
        for number in range(count):
            key, own = f"{domain[0].upper()}{number:05}", rows[number::count][:4]
            documents.append({"id": key, "domain": domain, "text": "\n".join(t for t, _ in own)})
            known |= {f"{key}-{n}": Known(t, key, answer) for n, (t, answer) in enumerate(own, 1)}
    organizer = User.objects.create(username="organizer", is_organizer=True)
    file = ContentFile(b"".join(jsonl_chunks(documents)), "documents.jsonl")
    corpus = import_corpus(organizer, file=file, split="lines")
    finish_jobs()
    draw_subset(organizer, corpus.pk, name="judged", size=judged, by="domain")
    finish_jobs()
    topics = [NewTopic(str(number), query) for number, query in enumerate(QUERIES.split(), 101)]
    subset = corpus.subsets.get()
    planned = (
        {"kind": kind, "corpus": corpus.pk, "topics": topics}
        | ({} if kind in DEPTHS else {"subset": subset.pk})
        for kind in RUNS
    )
    campaign = set_up_campaign(organizer, planned, name="Rehearsal with simulated teams")
    print(f"{len(documents):,} documents, {subset.document_count:,} of them judged in full")
    return Rehearsal(campaign, Simulation(known, {topic.id: topic.query for topic in topics}))


def collect_runs(rehearsal: "Rehearsal", captains: list["User"]) -> None:
    from analysis.campaigns.baselines import add_default_baselines
    from analysis.demo.simulation import finish_jobs

    for track in rehearsal.campaign.tracks.all():
        count = RUNS[track.kind]
        files = [rehearsal.write_run(track, 0.9 - 0.5 * n / count, n) for n in range(count)]
        lines = sum(file.read().count(b"\n") for file in files)
        with timed(f"Upload and check {count} {track.kind} runs, {lines:,} lines"):
            for captain, file in zip(captains, files, strict=False):
                rehearsal.hand_in(captain, track, file)
    with timed("Make and check 4 baselines"):
        add_default_baselines(rehearsal.organizer, rehearsal.campaign.pk)
        finish_jobs()


def time_long_run(rehearsal: "Rehearsal", captain: "User") -> None:
    """A late run, by the way that any run takes once there is gold. Nothing is cached."""
    from django.core.files.base import ContentFile
    from django.utils import timezone

    from analysis.campaigns import phases, submissions
    from analysis.campaigns.datasets import Dataset
    from analysis.demo.simulation import finish_jobs

    campaign, organizer = rehearsal.campaign, rehearsal.organizer
    track, phase = campaign.tracks.get(kind="triple"), phases.last_test_phase(campaign)
    texts = [t for t in Dataset(track).texts() if len(t.text) > 12 and " " not in t.text]
    lines = (
        f"3\tlong\t{each.document}\t{each.id.rpartition('-')[2]}\t{each.text[:size]}\t"
        f"{each.text[at : at + 3]}\t1\n"
        for size in (2, 3)
        for at in range(10)
        for each in texts
    )
    data = "".join(islice(lines, LONG_RUN)).encode()
    later, count = timezone.now() + timedelta(hours=1), data.count(b"\n")
    phases.extend(organizer, captain.teams.get().team_id, phase=phase.pk, closes_at=later)
    with timed(f"Upload, check, score and rank a {count:,}-line triple run"):
        run = submissions.submit_run(captain, track.pk, file=ContentFile(data, "long.txt"))
        finish_jobs()
    assert track.submissions.get(pk=run.pk).scores.exists()
    phases.close_phase(organizer, phase.pk)


def show_baselines(rehearsal: "Rehearsal") -> None:
    for track in rehearsal.campaign.tracks.all():
        for run in track.submissions.filter(team=None):
            statistic = track.task.measures[track.task.primary].statistic
            names = [criterion.measure(statistic) for criterion in track.task.criteria]
            overall = run.scores.get().summary["overall"]
            values = ", ".join(f"{name} {overall[name]:.3f}" for name in names)
            print(f"Baseline {run.method}, {track.kind}: {values}")


def time_pages(rehearsal: "Rehearsal") -> None:
    from django.test import Client

    from analysis.campaigns.mistakes import start_listing
    from analysis.demo.simulation import finish_jobs

    client, campaign = Client(SERVER_NAME="localhost"), rehearsal.campaign
    client.force_login(rehearsal.organizer)
    track = campaign.tracks.get(kind="triple")
    run = track.submissions.exclude(team=None).latest("pk")
    with timed("List a run's mistakes"):
        start_listing(rehearsal.organizer, run.pk)
        finish_jobs()
    pages = [f"/campaigns/{campaign.pk}/{end}" for end in ("organize/", "teams/", "results/")]
    pages += [f"/tracks/{track.pk}/{end}" for end in ("", "leaderboard/")]
    for page in (*pages, f"/submissions/{run.pk}/", f"/submissions/{run.pk}/mistakes/?page=5"):
        assert client.get(page).status_code == 200
        with timed(f"GET {page}"):
            client.get(page)


def rehearse(data: Path, judged: int, more: int) -> None:
    from django.db import transaction

    from baobian.models import Job, User

    with timed("Import, sample and set up"):
        rehearsal = set_up(data, judged, more)
    captains = [User.objects.create(username=f"simulated-team-{n}") for n in range(1, TEAMS + 1)]
    rehearsal.admit({each.username: each for each in captains})
    collect_runs(rehearsal, captains)
    judges = [User.objects.create(username=f"simulated-annotator-{n}").username for n in (1, 2, 3)]
    with timed("Pool, and prepare 3 projects"):
        rehearsal.start_judging(judges[:2], judges[2:], DEPTHS)
    for project in rehearsal.projects():
        what = f"Simulated annotators settle {project.items.count():,} {project.kind} items"
        with timed(what), transaction.atomic():
            rehearsal.simulation.judge(project, slip_rate=0.1)
    with timed(f"Release, then score and compare {sum(RUNS.values()) + len(RUNS)} runs"):
        rehearsal.release()
    show_baselines(rehearsal)
    time_long_run(rehearsal, captains[-1])
    rehearsal.publish()
    time_pages(rehearsal)
    assert not Job.objects.exclude(state=Job.State.DONE).exists()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--pooled-only", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BAOBIAN_HOME=home, DJANGO_SETTINGS_MODULE="baobian.settings")
        from baobian.home import prepare_home

        prepare_home()
        django.setup()
        rehearse(arguments.data, arguments.documents, arguments.pooled_only)


if __name__ == "__main__":
    main()
