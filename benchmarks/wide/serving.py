"""Real servers: how soon they start, and annotating while they are busy with other work."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import median, quantiles
from typing import Any

import requests

from baobian.accounts.tokens import issue_token
from baobian.jobs.sweeper import sweep
from baobian.models import User
from benchmarks.wide.figures import Measurement
from benchmarks.wide.site import ANNOTATORS, ORGANIZER, Site
from benchmarks.wide.timing import Bench

_READING_SECONDS, _IDLE_SECONDS, _MAX_START_LENGTH = 0.2, 5, 120
_METRICS_TOKEN = secrets.token_urlsafe()


class _Remote:
    def __init__(self, port: int, username: str) -> None:
        token = issue_token(User.objects.get(username=username))
        self.url, self.headers = f"http://127.0.0.1:{port}", {"Authorization": f"Token {token}"}

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        url = self.url + (path if path.startswith("/") else f"/api/v1/{path}")
        with requests.Session() as session:
            session.trust_env = False
            session.headers.update(self.headers)
            reply = session.request(method, url, **options)
        reply.raise_for_status()
        return reply

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + _MAX_START_LENGTH
        while time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                self.request("GET", "projects/")
                return
            time.sleep(0.05)
        raise SystemExit("The server did not start.")

    def finish_job(self, path: str, **options: Any) -> Any:
        made = self.request("POST", path, **options).json()
        while (state := self.request("GET", f"jobs/{made['job']}/").json()["state"]) != "done":
            if state not in ("queued", "running"):
                raise SystemExit(f"{path}: {state}")
            time.sleep(0.2)
        return made.get("id")

    def import_corpus(self, file: bytes) -> Any:
        return self.finish_job(
            "corpora/", files={"file": ("a.jsonl", file)}, data={"split": "none"}
        )

    def download(self, path: str) -> None:
        for _ in self.request("GET", path, stream=True).iter_content(1 << 20):
            pass

    def label(self, project: str, is_over: Callable[[], bool]) -> list[float]:
        held, waits = self.request("POST", f"{project}next/").json()["assignment"], list[float]()
        while held and (len(waits) < 2 or not is_over()):
            began = time.perf_counter()
            reply = self.request(
                "POST", f"assignments/{held['id']}/answer/", json={"label": "none"}
            )
            waits.append(time.perf_counter() - began)
            held = reply.json()["assignment"]
            time.sleep(_READING_SECONDS)
        return waits


def time_servers(bench: Bench) -> None:
    site = Site(bench)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    organizer, annotator = _Remote(port, ORGANIZER), _Remote(port, ANNOTATORS[4])
    bench.apart("command", "sweeper, one round", _sweep, "command sweeper")
    with _running(f"web --port {port}"), _running("worker quick"):
        with _timed(bench, "web, until it replies", "command web"):
            organizer.wait_until_up()
        with _timed(bench, "worker, until it has then done a small import", "command worker"):
            organizer.import_corpus(site["short_file"].read())
    with _running(f"serve --port {port}"):
        with _timed(bench, "serve, until it replies", "command serve"):
            organizer.wait_until_up()
        _work_together(site, organizer, annotator)
        scraper = {"Authorization": f"Bearer {_METRICS_TOKEN}"}
        waits = (organizer.request("GET", "/metrics", headers=scraper).elapsed for _ in range(5))
        bench.record(
            Measurement("request", "GET /metrics, on", median(w.total_seconds() for w in waits), 0)
        )


def _work_together(site: Site, organizer: _Remote, annotator: _Remote) -> None:
    bench, project, file = site.bench, f"projects/{site['project_id']}/", site["tenth_file"].read()
    organizer.import_corpus(site["short_file"].read())  # So that the worker is up.
    with _timed(bench, "serve, from uploading a tenth until its first item", "command serve"):
        team = {"name": "new", "kind": "triple", "annotators": ANNOTATORS}
        new = organizer.finish_job(
            "projects/", json=team | {"corpus": organizer.import_corpus(file)}
        )
        annotator.request("POST", f"projects/{new}/next/")
    end = time.monotonic() + _IDLE_SECONDS
    _record(bench, "an idle server", annotator.label(project, lambda: time.monotonic() > end))
    with ThreadPoolExecutor() as pool:
        work = [
            pool.submit(organizer.import_corpus, file),
            pool.submit(organizer.finish_job, f"{project}learning/train/"),
            pool.submit(organizer.download, f"{project}export/"),
        ]
        waits = annotator.label(project, lambda: all(each.done() for each in work))
        _record(bench, "beside an import, an export and a fit", waits)
        for each in work:
            each.result()


def _record(bench: Bench, name: str, waits: list[float]) -> None:
    print(f"{len(waits)} answers")
    high = quantiles(waits, n=20, method="inclusive")[-1]
    for what, wait in {"median": median(waits), "95%": high, "longest": max(waits)}.items():
        bench.record(Measurement("answer", f"{name}, {what}", wait, 0))


def _sweep() -> str:
    sweep()
    return ""


@contextmanager
def _timed(bench: Bench, name: str, covers: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    bench.record(Measurement("command", name, time.perf_counter() - began, 0, 0, covers))


@contextmanager
def _running(arguments: str) -> Iterator[None]:
    command = [sys.executable, "-m", "baobian", *arguments.split()]
    env = os.environ | {"BAOBIAN_METRICS_TOKEN": _METRICS_TOKEN}
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()
