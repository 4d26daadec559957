import json
import threading
from zipfile import ZipFile

import pytest

from tests.analysis.learning.helpers import texts, truth
from tests.llm_stand_in import KEY, StandIn, fault
from tests.server import Server, wait_for

pytestmark = pytest.mark.real_server


def test_an_import_passes_a_slow_pass_and_no_file_holds_the_key(tmp_path):
    go_on = threading.Event()

    def reply(request):
        go_on.wait(60)
        if request.text.startswith("1号"):
            return fault(400, request.headers["authorization"])
        return {"label": truth(request.text)}

    def import_texts():
        file = ("rows.jsonl", "\n".join(json.dumps({"text": text}) for text in texts(30)))
        corpus = admin.post(
            "corpora/", data={"name": "酒店", "split": "none"}, files={"file": file}
        )
        assert admin.wait(corpus["job"])["state"] == "done"
        return corpus["id"]

    with (
        StandIn(reply) as llm,
        Server(tmp_path / "home", "--web-workers", "1", **llm.environment) as server,
    ):
        admin = server.admin()
        settings = {"kind": "sentence", "annotators": ["admin"], "calibration": 0, "name": "酒店"}
        project = admin.post("projects/", json=settings | {"corpus": import_texts()})
        admin.wait(project["job"])
        path = f"projects/{project['id']}/"
        job = admin.post(f"{path}preannotate/", json={"method": "llm", "send_to": llm.url})["job"]
        wait_for(lambda: llm.requests)
        import_texts()
        assert admin.get(f"jobs/{job}/")["state"] == "running"
        go_on.set()
        assert admin.wait(job)["state"] == "done"

        [seated] = admin.post(f"{path}seat/", json={"method": "llm"})["seated"]
        assert admin.wait(seated["job"]["id"])["state"] == "done"
        assert admin.get(f"{path}seat/")["seated"][0]["answered"] == 29
        paid = [each.text for each in llm.requests if not each.text.startswith("1号")]
        assert len(paid) == 29
        assert "***" in admin.get(f"{path}failures/")["failures"][0]["error"]
        server.run("backup", str(tmp_path / "backup.zip")).check_returncode()
    with ZipFile(tmp_path / "backup.zip") as backup:
        contents = [backup.read(name) for name in backup.namelist()]
    contents += [each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()]
    assert not any(KEY.encode() in each for each in contents)
