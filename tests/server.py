"""A real `baobian serve`, on the test run's kind of database and broker but none of its data."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from urllib.parse import urlsplit

import psutil
import psycopg
import requests

from tests import PASSWORD
from tests.kernels import share_kernels


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


class Server:
    def __init__(
        self,
        home,
        *arguments,
        program=(sys.executable, "-m", "baobian"),
        cwd=None,
        logs=None,
        **env,
    ):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*program, "serve", "--port", str(self.port), *arguments]
        self.cwd = cwd or home.parent
        self.log = (logs or home.parent) / f"{home.name}.log"
        self.env = os.environ | {"BAOBIAN_HOME": str(home)} | env
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.database = f"test_baobian_{uuid.uuid4().hex}"
        if url := self.env.get("DATABASE_URL"):
            self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{self.database}").geturl()
        if (url := self.env.get("CELERY_BROKER_URL", "")).startswith("redis"):
            # Tests that run side by side must not take each other's messages.
            worker = self.env.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
            self.env["CELERY_BROKER_URL"] = urlsplit(url)._replace(path=f"/{worker}").geturl()

    def __enter__(self):
        self._administer(f"CREATE DATABASE {self.database}")
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, cwd=self.cwd, stdout=log, stderr=log
            )
        wait_for(lambda: "Baobian is running" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        share_kernels(self.home)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)

    @property
    def output(self):
        return self.log.read_text()

    @property
    def setup_link(self):
        return re.search(r"http://\S+/setup/\S+", self.output)[0]

    @property
    def demo_passwords(self):
        return dict(re.findall(r"^  (demo-\S+) +(\S+)$", self.output, re.MULTILINE))

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def run(self, *arguments, **env):
        program = self.command[: self.command.index("serve")]
        return subprocess.run(
            [*program, *arguments], env=self.env | env, cwd=self.cwd, capture_output=True, text=True
        )

    def admin(self):
        arguments = ("createsuperuser", "--noinput", "--username", "admin")
        self.run(*arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD).check_returncode()
        return Client(self.url, "admin", PASSWORD)

    def _administer(self, statement):
        if url := os.environ.get("DATABASE_URL"):
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute(statement)


class Client:
    def __init__(self, url, username, password):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        token = self.post("token/", json={"username": username, "password": password})["token"]
        self.session.headers["Authorization"] = f"Token {token}"

    def request(self, method, path, **options):
        reply = self.session.request(method, f"{self.url}/api/v1/{path}", timeout=60, **options)
        assert reply.ok, reply.text
        return reply

    def get(self, path):
        return self.request("GET", path).json()

    def post(self, path, **options):
        return self.request("POST", path, **options).json()

    def wait(self, job_id):
        def ended():
            job = self.get(f"jobs/{job_id}/")
            return job if job["state"] not in ("queued", "running") else None

        return wait_for(ended)
