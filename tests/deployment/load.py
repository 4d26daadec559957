"""Simulated annotators who resend as the editor does, and an audit of what they were told."""

import json
import threading
import time
import zlib
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import count, cycle, pairwise

import requests

from tests import PASSWORD
from tests.server import Client, wait_for

PEOPLE = ("a", "b", "c", "d")
ITEMS, IMPORTED = 6000, 30_000
_files = count()


def upload(lines):
    number = next(_files)
    return {
        "file": (f"{number}.txt", "\n".join(f"第{number}批第{n}间房很干净" for n in range(lines)))
    }


def patiently(call):
    """For an organizer who tries again."""

    def attempt():
        try:
            return [call()]
        except (requests.RequestException, AssertionError):
            return None

    return wait_for(attempt, 90)[0]


class Team:
    def __init__(self, admin, urls):
        self.admin, self.urls, self.acknowledged, self.times = admin, urls, [], []
        for name in PEOPLE:
            admin.post("users/", json={"username": name, "password": PASSWORD})
        self.sessions = {name: Client(urls[0], name, PASSWORD).session for name in PEOPLE}
        corpus = admin.post("corpora/", files=upload(ITEMS))
        assert admin.wait(corpus["job"])["state"] == "done"
        settings = {"name": "房间", "kind": "sentence", "annotators": PEOPLE, "calibration": 0}
        project = admin.post("projects/", json={"corpus": corpus["id"], **settings})
        assert admin.wait(project["job"])["state"] == "done"
        self.path = f"projects/{project['id']}/"

    @contextmanager
    def working(self):
        self.times, self.refusals, stopped = [], [], threading.Event()
        threads = [
            threading.Thread(target=self._work, args=(n, stopped), daemon=True) for n in PEOPLE
        ]
        for thread in threads:
            thread.start()
        try:
            self.wait_for_answers()
            yield
            self.wait_for_answers()
        finally:
            stopped.set()
            for thread in threads:
                thread.join(30)
        assert self.refusals == []

    def wait_for_answers(self, more=12):
        wanted = len(self.times) + more
        wait_for(lambda: len(self.times) >= wanted)

    @property
    def longest_pause(self):
        return max(later - earlier for earlier, later in pairwise(sorted(self.times)))

    def start_import(self):
        made = self.admin.post("corpora/", files=upload(IMPORTED))
        wait_for(lambda: self.admin.get(f"jobs/{made['job']}/")["progress"] > 0)
        return made

    def finish_import(self, made):
        def ended():
            job = patiently(lambda: self.admin.get(f"jobs/{made['job']}/"))
            return job["state"] not in ("queued", "running") and job

        job = wait_for(ended, 90)
        if job["state"] == "done":
            assert (
                patiently(lambda: self.admin.get(f"corpora/{made['id']}/"))["sentences"] == IMPORTED
            )
        return job

    def audit(self):
        path = f"{self.path}export/?what=judgments&as=jsonl"
        rows = map(json.loads, patiently(lambda: self.admin.request("GET", path)).iter_lines())
        stored = [(row["id"], row["annotator"], row["label"]) for row in rows]
        assert Counter(stored) == Counter(self.acknowledged)
        labels = defaultdict(dict)
        for item, name, label in stored:
            assert name not in labels[item]
            labels[item][name] = label
        for given in labels.values():
            assert len(given) <= 2 + (len(set(given.values())) > 1)

    def _work(self, name, stopped):
        urls, held = cycle(self.urls), None
        while not stopped.wait(0.05):
            if not (held := held or self._send(name, urls, f"{self.path}next/", {})):
                continue
            disagrees = zlib.crc32(f"{name}{held['item']}".encode()) % 5 == 0
            label = "negative" if disagrees else "positive"
            following = self._send(
                name, urls, f"assignments/{held['id']}/answer/", {"label": label}
            )
            self.acknowledged.append((held["item"], name, label))
            self.times.append(time.monotonic())
            held = following

    def _send(self, name, urls, path, body):
        for url in urls:
            try:
                reply = self.sessions[name].post(f"{url}/api/v1/{path}", json=body, timeout=15)
            except requests.RequestException:
                time.sleep(0.05)
                continue
            if reply.ok:
                return reply.json()["assignment"]
            if reply.status_code != 503:
                self.refusals.append((reply.status_code, reply.text))
            time.sleep(0.2)
        return None
