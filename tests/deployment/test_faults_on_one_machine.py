"""`baobian serve`, on SQLite unless DATABASE_URL is set."""

import time

import pytest

from tests.deployment.faults import fault, filled, refuses_an_upload
from tests.deployment.load import Team
from tests.deployment.services import kill_tree, small_disk
from tests.server import Server

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        small_disk(300) as disk,
        Server(
            disk / "home", BAOBIAN_JOB_SILENCE_SECONDS="3", logs=tmp_path_factory.mktemp("log")
        ) as server,
    ):
        yield server


@pytest.fixture(scope="module")
def team(server):
    return Team(server.admin(), [server.url])


@pytest.mark.parametrize("victim", ["granian", "quick"])
def test_a_killed_process_is_replaced(server, team, victim):
    with fault(team, f"serve: kill -9 {victim}"):
        kill_tree(next(each for each in server.children() if victim in each.cmdline()).pid)


def test_everything_is_killed_at_once(server, team):
    with fault(team, "serve: kill -9 everything"):
        kill_tree(server.process.pid)
        server.process.wait()
        server.start()


def test_the_disk_fills(server, team):
    with fault(team, "serve: full disk", "disk is full"), filled(server.home.parent) as fill:
        assert "disk is full" in refuses_an_upload(team, fill)
        time.sleep(2)
    assert team.finish_import(team.start_import())["state"] == "done"
