import subprocess
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from baobian.accounts.services import setup_key
from baobian.commands import Command as BaseCommand
from baobian.jobs.registry import LLM, MODELS, NEURAL, QUICK
from baobian.jobs.sweeper import sweep_until
from baobian.serving.database import migrate
from baobian.serving.supervisor import Supervisor, stop_signal
from baobian.serving.web import WebServer, add_web_arguments
from baobian.serving.workers import WorkersOnDemand, start_worker


class Command(BaseCommand):
    help = "Run everything: the web server, the job workers and the sweeper. Ctrl-C stops it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a sample project and accounts")
        add_web_arguments(parser)

    def handle(self, *, demo: bool, host: str, port: int, web_workers: int, **_: Any) -> None:
        server = WebServer.on_free_port(host, port, web_workers)
        migrate()
        # In a separate process, so that jieba's dictionary does not stay in memory.
        if demo and subprocess.call([sys.executable, "-P", "-m", "baobian", "demo"]):
            raise CommandError("The demo could not be added.")
        stopped = stop_signal()
        with Supervisor(server.default_environment()) as supervisor:
            web = supervisor.start("web server", server.arguments)
            # People wait for the first page, so the workers do not compete with it.
            while not server.answers():
                if web.process.poll() is not None:
                    raise CommandError("The web server did not start.")
                if stopped.wait(0.05):
                    return
            start_worker(supervisor, QUICK)
            others = WorkersOnDemand(supervisor, (MODELS, NEURAL, LLM))
            threading.Thread(target=sweep_until, args=[stopped], daemon=True).start()
            self._announce(server.url)
            while not stopped.wait(0.5):
                others.adjust()
                supervisor.revive()

    def _announce(self, url: str) -> None:
        self.stdout.write(f"Data folder: {settings.HOME}")
        if key := setup_key():
            self.stdout.write(f"Create the first admin (this link works once): {url}/setup/{key}/")
        self.stdout.write(f"Baobian is running at {url}/ (Ctrl-C stops it)", self.style.SUCCESS)
        self.stdout.flush()
