import json

import pytest

from tests.analysis.learning.helpers import texts, truth
from tests.server import Server, wait_for

pytestmark = pytest.mark.real_server


def test_a_server_left_alone_learns_from_new_gold(tmp_path):
    rows = [{"id": f"D{n}", "text": text} for n, text in enumerate(texts(90))]
    gold = [row | {"label": truth(row["text"])} for row in rows[:80]]

    def file_of(rows):
        return {"file": ("rows.jsonl", "\n".join(map(json.dumps, rows)))}

    with Server(tmp_path / "home", "--web-workers", "1", BAOBIAN_JOB_SILENCE_SECONDS="8") as server:
        admin = server.admin()
        corpus = admin.post("corpora/", data={"name": "酒店", "split": "none"}, files=file_of(rows))
        admin.wait(corpus["job"])
        settings = {"kind": "sentence", "annotators": ["admin"], "calibration": 0}
        project = admin.post("projects/", json={"name": "酒店", "corpus": corpus["id"], **settings})
        admin.wait(project["job"])
        path = f"projects/{project['id']}/"
        started = admin.post(f"{path}learning/", json={"on": True})["job"]["id"]
        assert admin.wait(started)["state"] == "done"
        admin.post(f"{path}labels/", data={"use": "gold"}, files=file_of(gold))

        def has_learned():
            state = admin.get(f"{path}learning/")
            return state["model"]["trained_on"] and state["job"]["state"] == "done"

        wait_for(has_learned)
        held = admin.post(f"{path}next/")["assignment"]
        assert held["suggestion"]["label"] == truth(held["text"])
