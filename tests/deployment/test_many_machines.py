"""Two web servers and two workers, with no folder in common: RabbitMQ, S3 and nginx."""

import hashlib
import io
import json
import re
import subprocess
from zipfile import ZipFile

import boto3
import psycopg
import pytest
import requests

from tests import PASSWORD
from tests.deployment import services
from tests.deployment.cluster import METRICS_TOKEN, ROOT, Cluster
from tests.deployment.load import Team, upload
from tests.server import Client, free_port, wait_for

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with (
        services.small_disk(600) as disk,
        services.rabbitmq(folder) as broker,
        services.object_store(folder) as store,
        services.postgres(disk, folder) as database,
        Cluster(
            folder,
            {"web": 2, "quick": 1, "models": 2, "sweeper": 1},
            DATABASE_URL=database.url,
            CELERY_BROKER_URL=broker.url,
            BAOBIAN_FILES="s3://lab/baobian",
            BAOBIAN_ALLOWED_HOSTS="other.example, lab.example",
            BAOBIAN_PROXIES="1",
            BAOBIAN_JOB_SILENCE_SECONDS="20",
            **store.settings,
        ) as cluster,
    ):
        for service in (database, broker, store):
            service.ready()
        with pytest.MonkeyPatch.context() as patch:
            for name, value in store.settings.items():
                patch.setenv(name, value)
            cluster.bucket = boto3.resource("s3").create_bucket(Bucket="lab")
        cluster.database = database
        cluster.start()
        yield cluster


@pytest.fixture(scope="module")
def team(cluster):
    return Team(cluster.admin, cluster.urls)


def browser_session():
    session = requests.Session()
    session.trust_env = False
    return session


def test_a_release_made_through_one_server_is_fetched_from_the_other(cluster, team, tmp_path):
    with team.working():
        team.wait_for_answers(60)
    team.audit()
    made = cluster.admin.post(f"{team.path}releases/", json={})
    assert cluster.admin.wait(made["job"])["state"] == "done"
    other = Client(cluster.urls[1], "admin", PASSWORD)
    archive = other.request("GET", f"{team.path}releases/1/archive/").content
    assert ZipFile(io.BytesIO(archive)).testzip() is None
    [stored] = cluster.bucket.objects.all()
    assert stored.key.startswith("baobian/")
    assert stored.get()["Body"].read() == archive
    assert not list(cluster.folder.glob("**/uploads/*"))
    cluster.run("backup", tmp_path / "all.zip")
    [kept] = json.loads(ZipFile(tmp_path / "all.zip").read("manifest.json"))["files"].values()
    assert kept["sha256"] == hashlib.sha256(archive).hexdigest()


def test_two_workers_share_a_large_preannotation(cluster, team):
    job = cluster.admin.post(f"{team.path}preannotate/")["job"]
    assert cluster.admin.wait(job)["state"] == "done"
    with psycopg.connect(cluster.database.url) as database:
        query = """
            SELECT count(*), count(DISTINCT item_id),
                (SELECT count(*) FROM annotation_item WHERE state = 'open')
            FROM annotation_suggestion"""
        [(suggestions, items, waiting)] = database.execute(query)
    assert suggestions == items == waiting > 5000
    # Each has a data folder of its own, in which it has loaded the dictionary.
    assert all(any((cluster.folder / f"models-{n}/cache").iterdir()) for n in (0, 1))


def test_metrics_need_their_token_and_show_the_queue_and_the_latency(cluster):
    def scrape(token=METRICS_TOKEN):
        headers = {"Authorization": f"Bearer {token}"}
        return browser_session().get(f"{cluster.urls[0]}/metrics", headers=headers)

    def value(series):
        return float(re.search(rf"^{re.escape(series)} (\S+)$", scrape().text, re.MULTILINE)[1])

    assert scrape("wrong").status_code == 404
    [worker] = cluster.processes["quick"]
    worker.stop()
    job = cluster.admin.post("corpora/", files=upload(3))["job"]
    assert value('baobian_jobs{queue="quick",state="queued"}') >= 1
    assert value('baobian_job_age_seconds{queue="quick",state="queued"}') > 0
    worker.start()
    cluster.admin.wait(job)
    wait_for(lambda: value('baobian_jobs{queue="quick",state="queued"}') == 0)
    assert value('baobian_request_seconds_count{route="/api/v1/corpora/",status="2xx"}') >= 1


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_login_and_forms_work_behind_nginx(cluster, tmp_path, scheme):
    port, urls = free_port(), cluster.urls
    if scheme == "https":
        urls = [cluster.add_web_server(BAOBIAN_HTTPS="1")]
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=lab.example"
    names = ["-addext", "subjectAltName=DNS:lab.example", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    site = (ROOT / "deploy/nginx.conf").read_text()
    for old, new in {
        "server 127.0.0.1:8000;": "".join(f"server {url.removeprefix('http://')};" for url in urls),
        "443 ssl": f"127.0.0.1:{port}" + " ssl" * (scheme == "https"),
        "/etc/ssl/baobian.crt": certificate,
        "/etc/ssl/private/baobian.key": key,
    }.items():
        site = site.replace(old, str(new))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    files = "access_log off;" + "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (config := tmp_path / "nginx.conf").write_text(
        f"pid pid; events {{}} http {{ {files}\n{site} }}"
    )
    command = [
        services.program("nginx"),
        "-p",
        tmp_path,
        "-e",
        "stderr",
        "-c",
        config,
        "-g",
        "daemon off;",
    ]
    with services.Process(command, tmp_path / "log", lambda: services.listens(port)) as nginx:
        nginx.ready()
        origin = f"{scheme}://lab.example:{port}"

        def curl(path, *options):
            common = ["--silent", "--location", "--noproxy", "*", "--cacert", certificate]
            common += ["--resolve", f"lab.example:{port}:127.0.0.1", "-H", f"Origin: {origin}"]
            common += ["--cookie", tmp_path / "jar", "--cookie-jar", tmp_path / "jar"]
            return subprocess.check_output(["curl", *common, *options, origin + path], text=True)

        def send(path, *fields):
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', curl(path))[1]
            return curl(path, "--data", "&".join([f"csrfmiddlewaretoken={token}", *fields]))

        assert "Log out" in send("/login/", "username=admin", f"password={PASSWORD}")
        assert re.search(r"\b[0-9a-f]{40}\b", send("/account/", "issue=1"))
        assert "The form has expired" in curl("/account/", "--data", "issue=1")
