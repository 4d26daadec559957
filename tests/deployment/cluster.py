"""An installation of several machines, run by the very commands of compose.yaml."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests import PASSWORD
from tests.deployment.services import Process, listens
from tests.server import Client, free_port

ROOT = Path(__file__).resolve().parents[2]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
METRICS_TOKEN = "only-for-tests"


class Cluster(ExitStack):
    """Each process has a data folder of its own. They share only what the settings name."""

    def __init__(self, folder, counts, **settings):
        super().__init__()
        self.folder, self.counts, self.urls, self.processes = folder, counts, [], {}
        self.env = os.environ | {
            "BAOBIAN_SECRET_KEY": "the same on every machine " * 3,
            "BAOBIAN_METRICS_TOKEN": METRICS_TOKEN,
            "BAOBIAN_JOB_SILENCE_SECONDS": "3",
            "TMPDIR": str(folder),
            **settings,
        }
        for name in ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"):
            self.env.pop(name, None)

    def start(self):
        """The migration comes last, as the others must wait for it."""
        for service, count in self.counts.items():
            self.processes[service] = [self._start(service, number) for number in range(count)]
        self.run(*SERVICES["migrate"]["command"][1:])
        for web in self.processes["web"]:
            web.ready()
        self.run("createsuperuser", "--noinput", "--username", "admin")
        self.admin = Client(self.urls[0], "admin", PASSWORD)

    def run(self, *arguments):
        env = self.env | {"BAOBIAN_HOME": str(self.folder), "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        done = subprocess.run(_command(*arguments), env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @property
    def everything(self):
        return [process for group in self.processes.values() for process in group]

    def add_web_server(self, **settings):
        self._start("web", len(self.urls), **settings).ready()
        return self.urls.pop()

    def _start(self, service, number, **settings):
        home, arguments = self.folder / f"{service}-{number}", SERVICES[service]["command"][1:]
        env = self.env | {"BAOBIAN_HOME": str(home)} | settings
        process = Process(_command(*arguments), home.with_suffix(".log"), env=env)
        if service == "web":
            port = free_port()
            process.command += ["--host", "127.0.0.1", "--port", str(port), "--web-workers", "1"]
            process.is_ready = lambda: listens(port)
            self.urls.append(f"http://127.0.0.1:{port}")
        return self.enter_context(process)


def _command(*arguments):
    return [sys.executable, "-m", "baobian", *arguments]
