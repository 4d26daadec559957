"""`baobian serve`, with its real web server, workers and broker."""

import json
import socket
import subprocess
import sys

import psutil
import pytest
import requests

from tests import PASSWORD
from tests.server import Client, Server, wait_for

pytestmark = pytest.mark.real_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("serve") / "数据"
    with Server(home, BAOBIAN_JOB_SILENCE_SECONDS="2") as server:
        server.first_link = server.setup_link
        server.client = server.admin()
        yield server


def get(url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, timeout=10, **options)


def test_it_listens_on_loopback_alone_with_debug_off(server):
    listening = {
        connection.laddr.ip
        for child in server.children()
        for connection in child.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}
    assert get(f"{server.url}/healthz").status_code == 200
    assert "DEBUG" not in get(f"{server.url}/missing/").text
    assert get(f"{server.url}/login/", headers={"Host": "other.example"}).status_code == 400


def test_the_data_folder_is_private_and_the_setup_link_is_spent(server):
    assert server.home.stat().st_mode & 0o077 == 0
    assert get(server.first_link).status_code == 404


def test_a_second_server_on_the_same_port_is_refused(server):
    result = server.run("serve", "--port", str(server.port))
    assert (result.returncode, "in use" in result.stderr) == (1, True)


def test_an_import_survives_a_killed_worker(server):
    lines = "\n".join(f"第{n}句。下一句。" for n in range(60_000))
    made = server.client.post("corpora/", files={"file": ("a.txt", lines)})
    wait_for(lambda: server.client.get(f"jobs/{made['job']}/")["progress"] > 0)
    [worker] = [child for child in server.children() if "quick" in child.cmdline()]
    worker.kill()
    assert server.client.get(f"jobs/{made['job']}/")["state"] == "running"
    assert server.client.wait(made["job"])["state"] == "done"
    corpus = server.client.get(f"corpora/{made['id']}/")
    assert (corpus["documents"], corpus["sentences"]) == (60_000, 120_000)


def test_files_that_a_crash_left_in_the_embedded_broker_stop_no_worker(tmp_path):
    (folder := tmp_path / "data" / "broker" / "control").mkdir(parents=True)
    (folder / "quick.exchange").touch()
    (damaged := folder.parent / "0_damaged.quick.msg").touch()
    with Server(tmp_path / "data", CELERY_BROKER_URL="filesystem://") as server:
        client = server.admin()
        made = client.post("corpora/", files={"file": ("a.txt", "屏幕很清晰。")})
        assert client.wait(made["job"])["state"] == "done"
        assert not damaged.exists()
        assert "damaged message" in server.output
        assert "Traceback" not in server.output


def test_the_import_command_reports_counts_or_the_bad_line(server, tmp_path):
    (good := tmp_path / "good.txt").write_text("很好。很差。")
    (bad := tmp_path / "bad.jsonl").write_text('{"text": "很好"}\n{')
    assert json.loads(server.run("import", good).stdout)["sentences"] == 2
    result = server.run("import", bad)
    assert (result.returncode, "bad.jsonl, line 2" in result.stderr) == (1, True)


def test_ctrl_c_stops_every_process_and_a_restart_keeps_the_data(server, tmp_path):
    children = server.children()
    assert server.stop() == 0
    assert psutil.wait_procs(children, timeout=2)[1] == []
    (file := tmp_path / "offline.txt").write_text("没有服务器也能导入。")
    made = json.loads(server.run("import", file).stdout)
    server.start()
    assert Client(server.url, "admin", PASSWORD).get(f"corpora/{made['id']}/")["ready"]


def test_killing_the_supervisor_leaves_nothing_running(server):
    children = server.children()
    server.process.kill()
    server.process.wait()

    def is_gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(lambda: all(map(is_gone, children)), seconds=15)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", server.port))
    server.start()


def test_the_offline_commands_make_no_data_folder(server, tmp_path):
    (file := tmp_path / "a.txt").write_text("屏幕很清晰。")
    for arguments in (["split", file], ["predict", "triple", file]):
        result = server.run(*arguments, BAOBIAN_HOME=str(tmp_path / "unmade"))
        assert (result.returncode, "很清晰" in result.stdout) == (0, True)
    assert not (tmp_path / "unmade").exists()


def test_a_web_worker_starts_without_the_heavy_libraries(server):
    script = "import sys, baobian.wsgi; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=server.env, text=True)
    heavy = {"celery", "drf_spectacular", "jieba", "nh3", "numpy", "regex", "xlsxwriter"}
    assert heavy.isdisjoint(loaded.split())


def test_a_process_that_serves_no_page_does_not_load_the_api(server):
    script = "import sys, django; django.setup(); print(*sys.modules)"
    env = server.env | {"DJANGO_SETTINGS_MODULE": "baobian.settings"}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert "rest_framework.serializers" not in loaded.split()
