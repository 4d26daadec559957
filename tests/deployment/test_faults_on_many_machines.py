import signal
import time

import pytest
from celery import Celery

from tests.deployment import services
from tests.deployment.cluster import Cluster
from tests.deployment.faults import fault, filled, refuses_an_upload
from tests.deployment.load import Team, patiently, upload

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two web servers, two workers on each queue and two sweepers, on PostgreSQL and Redis."""
    folder = tmp_path_factory.mktemp("cluster")
    with (
        services.small_disk(600) as disk,
        services.postgres(disk, folder) as database,
        services.redis(folder) as broker,
        Cluster(
            folder,
            {"web": 2, "quick": 2, "models": 2, "sweeper": 2},
            DATABASE_URL=database.url,
            CELERY_BROKER_URL=broker.url,
            BAOBIAN_FILES=str(disk / "files"),
        ) as cluster,
    ):
        cluster.disk, cluster.database, cluster.broker = disk, database.ready(), broker.ready()
        cluster.start()
        yield cluster


@pytest.fixture(scope="module")
def team(cluster):
    return Team(cluster.admin, cluster.urls)


def test_a_web_server_is_killed(cluster, team):
    with fault(team, "kill -9 a web server"):
        cluster.processes["web"][1].kill()
    cluster.processes["web"][1].start().ready()


def test_the_workers_are_killed(cluster, team):
    with fault(team, "kill -9 both workers"):
        for worker in cluster.processes["quick"]:
            worker.kill()
            worker.start()


def test_everything_is_killed_at_once(cluster, team):
    with fault(team, "kill -9 everything"):
        everything = [cluster.database, cluster.broker, *cluster.everything]
        for process in everything:
            process.kill()
        for process in everything:
            process.start().ready()


def test_postgresql_restarts(cluster, team):
    with fault(team, "restart PostgreSQL"):
        cluster.database.stop()
        time.sleep(1)
        cluster.database.start().ready()
    assert all(process.is_running for process in cluster.everything)


def test_people_go_on_labelling_while_redis_hangs_and_is_down(cluster, team):
    with fault(team, "stop Redis"):
        cluster.broker.process.send_signal(signal.SIGSTOP)
        waiting = team.admin.post("corpora/", files=upload(10))
        cluster.broker.kill()
        team.wait_for_answers(50)
        assert team.admin.get(f"jobs/{waiting['job']}/")["state"] == "queued"
        cluster.broker.start().ready()
        assert team.admin.wait(waiting["job"])["state"] == "done"


def test_a_message_is_delivered_again_and_again(cluster, team):
    app = Celery(set_as_current=False)
    with fault(team, "repeat a message") as made, app.connection(cluster.broker.url) as broker:
        for _ in range(10):
            app.send_task("baobian.attend_job", [made["job"]], queue="quick", connection=broker)


def test_the_disk_fills(cluster, team):
    with fault(team, "full disk", "disk is full"):
        with filled(cluster.disk) as fill:
            refuses_an_upload(team, fill)
            time.sleep(2)
        # PostgreSQL gives up if its log cannot be written.
        if not cluster.database.is_running:
            cluster.database.start().ready()
    assert team.finish_import(patiently(team.start_import))["state"] == "done"
