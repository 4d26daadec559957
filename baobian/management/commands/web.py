from argparse import ArgumentParser
from typing import Any

from baobian.accounts.services import setup_key
from baobian.commands import Command as BaseCommand
from baobian.serving.database import wait_until_migrated
from baobian.serving.supervisor import replace_process
from baobian.serving.web import WebServer, add_web_arguments


class Command(BaseCommand):
    help = "Run a web server alone. Jobs also need `worker` and `sweeper`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_web_arguments(parser)

    def handle(self, *, host: str, port: int, web_workers: int, **_: Any) -> None:
        server = WebServer.on_free_port(host, port, web_workers)
        wait_until_migrated()
        if key := setup_key():
            self.stdout.write(f"Create the first admin (this link works once) at /setup/{key}/")
            self.stdout.flush()
        replace_process(server.arguments, server.default_environment())
