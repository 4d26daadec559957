"""A data folder of any earlier version opens whole, and work goes on in it."""

import json
import tarfile

import pytest

from tests.server import Client, Server
from tests.stored.replies import ARCHIVES, known_part, reply_to


@pytest.mark.parametrize("version", ["0.1.0"])
def test_it_says_what_it_said_then_and_takes_more(version, tmp_path):
    home = tmp_path / "home"
    with tarfile.open(ARCHIVES / f"{version}.tar.xz") as archive:
        archive.extractall(home, filter="data")
    record = json.loads((home / "record.json").read_bytes())
    # The sweeper would expire the old leases, and so change what was recorded.
    settings = {"DATABASE_URL": "", "CELERY_BROKER_URL": "", "BAOBIAN_JOB_SILENCE_SECONDS": "3600"}
    with Server(home, "--demo", "--web-workers", "1", **settings) as server:
        admin = Client(server.url, "admin", record["password"])
        admin.session.headers["Authorization"] = record["token"]
        for call, old in record["replies"].items():
            assert known_part(reply_to(admin, call), old) == old, call

        project = min(admin.get("projects/"), key=lambda each: each["id"])
        assert (project["answers"], project["unaided_share"]) == (2, 0)
        path, name = f"projects/{project['id']}/", "demo-annotator-2"
        annotator = Client(server.url, name, server.demo_passwords[name])
        judgments = f"{path}export/?what=judgments&as=jsonl"
        before = len(reply_to(admin, judgments))
        held = annotator.post(f"{path}next/")["assignment"]
        annotator.post(f"assignments/{held['id']}/answer/", json={"label": "none"})
        assert len(reply_to(admin, judgments)) > before
        labelling = admin.post(f"{path}labellings/", json={"corpus": project["corpus"]})
        assert admin.wait(labelling["job"])["state"] == "done"
        checked = server.run("verify")
        assert (checked.returncode, checked.stdout) == (0, ""), checked.stderr
