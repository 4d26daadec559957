"""COAE2011's four tasks, from draft to published table, through the API of a real server."""

import pytest
import requests

from tests import PASSWORD
from tests.analysis.campaigns.helpers import DOCUMENTS, PERFECT, TOPICS, as_lines, right_answer
from tests.server import Client, Server, wait_for

pytestmark = pytest.mark.real_server


def label_everything(judges, project, kind):
    for judge in judges:
        reply = judge.post(f"{project}next/")
        while held := reply["assignment"]:
            reply = judge.post(f"assignments/{held['id']}/answer/", json=right_answer(kind, held))


def test_a_whole_campaign_runs_through_the_api(tmp_path):
    with Server(tmp_path / "home", "--web-workers", "1") as server, requests.Session() as anyone:
        anyone.trust_env = False
        admin, api = server.admin(), f"{server.url}/api/v1/"
        file = {"file": ("texts.jsonl", as_lines(DOCUMENTS))}
        corpus = admin.post("corpora/", data={"name": "语料", "split": "none"}, files=file)
        admin.wait(corpus["job"])
        made = admin.post("campaigns/", json={"name": "评测"})
        campaign, tracks = f"campaigns/{made['id']}/", {}
        for kind in PERFECT:
            body = {"kind": kind, "corpus": corpus["id"], "topics": TOPICS}
            tracks[kind] = f"tracks/{admin.post(f'{campaign}tracks/', json=body)['id']}/"
        admin.request("PATCH", campaign, json={"state": "open"})
        baseline = admin.post(f"{tracks['retrieval']}baselines/")

        for name, skipped in (("strong", 0), ("weak", 1)):
            body = {"name": name, "username": name, "password": PASSWORD}
            team = f"teams/{anyone.post(f'{api}{campaign}teams/', json=body).json()['id']}/"
            admin.post(f"{team}approval/", json={"approved": True})
            member = Client(server.url, name, PASSWORD)
            member.post(f"{team}terms/")
            for kind, track in tracks.items():
                assert len(member.request("GET", f"{track}files/corpus/").text.splitlines()) == 6
                file = {"file": ("run.jsonl", as_lines(PERFECT[kind][skipped:]))}
                run = member.post(f"{track}submissions/", files=file)
                assert member.wait(run["job"])["state"] == "done"
        assert admin.wait(baseline["job"])["state"] == "done"
        admin.post(f"phases/{made['phases'][0]['id']}/close/")

        def reach(track, stage):
            return wait_for(lambda: (found := admin.get(track))["stage"] == stage and found)

        names = ["judge1", "judge2"]
        for name in names:
            admin.post("users/", json={"username": name, "password": PASSWORD})
        judges = [Client(server.url, name, PASSWORD) for name in names]
        for kind in ("word", "triple", "retrieval"):
            admin.post(f"{tracks[kind]}judging/", json={"annotators": names, "calibration": 0})
            project = f"projects/{reach(tracks[kind], 'judging')['project']}/"
            label_everything(judges, project, kind)
            admin.post(f"{project}releases/")
        for track in tracks.values():
            reach(track, "scored")
        assert member.get(f"submissions/{run['id']}/")["scores"] is None
        assert anyone.get(f"{api}{campaign}overview/").status_code == 403

        admin.request("PATCH", campaign, json={"state": "published"})
        for kind, track in tracks.items():
            rows = anyone.get(f"{api}{track}leaderboard/").json()["rows"]
            values = {row["team"]: round(row["value"], 3) for row in rows}
            weak = 0.5 if kind == "retrieval" else round(6 / 7, 3)
            assert (values["strong"], values["weak"]) == (1, weak)
            assert all(row["low"] <= row["value"] <= row["high"] for row in rows)
        assert values[None] == 1
        assert member.get(f"submissions/{run['id']}/")["release"] == 1
        for format, start in (
            ("csv", "\ufeffTrack,"),
            ("markdown", "| Track"),
            ("latex", "\\begin"),
        ):
            assert anyone.get(f"{api}{campaign}overview/?as={format}").text.startswith(start)
        assert "Traceback" not in server.output
