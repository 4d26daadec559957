"""How the web server is started."""

import errno
import ipaddress
import socket
import tempfile
from argparse import ArgumentParser
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from typing import Self

from django.conf import settings
from django.core.management import CommandError


def add_web_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to the network")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--web-workers", type=int, default=2, metavar="N")


@dataclass(frozen=True)
class WebServer:
    host: str
    address: str
    port: int
    workers: int

    @classmethod
    def on_free_port(cls, host: str, port: int, workers: int) -> Self:
        """The web server shares a busy port silently, and would then get half its visitors."""
        try:
            family, _, _, _, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
            socket.create_server((str(address[0]), port), family=family).close()
        except (OSError, OverflowError) as error:
            busy = getattr(error, "errno", None) == errno.EADDRINUSE
            cause = "it is in use. Choose another with --port." if busy else error
            raise CommandError(f"Cannot listen on {host}, port {port}: {cause}") from error
        return cls(host, str(address[0]), port, workers)

    @property
    def arguments(self) -> list[str]:
        options = "--interface wsgi --http 1 --no-ws --blocking-threads 4 --log-level warning"
        return [
            *f"granian {options} --respawn-failed-workers --workers-kill-timeout 3".split(),
            *("--host", self.address, "--port", str(self.port), "--workers", str(self.workers)),
            "baobian.wsgi:application",
        ]

    def default_environment(self) -> dict[str, str]:
        # On a network, people come by whatever name or address the machine has there.
        on_loopback = ipaddress.ip_address(self.address).is_loopback
        hosts = [self.host, _in_url(self.address)] if on_loopback else ["*"]
        defaults = {"BAOBIAN_ALLOWED_HOSTS": ",".join(hosts)}
        if settings.METRICS_TOKEN:
            # The workers add up their metrics through files, which must start out empty.
            defaults["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="baobian-metrics-")
        return defaults

    @property
    def url(self) -> str:
        return f"http://{_in_url(self._local_address)}:{self.port}"

    def answers(self) -> bool:
        probe = HTTPConnection(self._local_address, self.port, timeout=1)
        try:
            probe.request("GET", "/healthz")
            probe.getresponse()
        except (OSError, HTTPException):
            return False
        finally:
            probe.close()
        return True

    @property
    def _local_address(self) -> str:
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.address, self.address)


def _in_url(address: str) -> str:
    return f"[{address}]" if ":" in address else address
