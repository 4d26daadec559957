"""Time each command as a process of its own, from its start to its exit."""

import os
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from baobian.home import home
from benchmarks.wide.figures import Measurement
from benchmarks.wide.installations import Installation
from benchmarks.wide.site import ADMIN, ORGANIZER, Site, jsonl_file
from benchmarks.wide.timing import Bench

_AS = f"--user {ORGANIZER}"
# Files hold a tenth as many rows as the installation, but for the 2,000 that are clustered.
_COMMANDS = [
    "split tenth_file.jsonl",
    "predict triple tenth_file.jsonl",
    "induce tenth_file.jsonl",
    "cluster comments.jsonl",
    "score triple gold_file.jsonl gold_file.jsonl",
    f"search {{corpus_id}} 龘 {_AS}",
    f"sample {{corpus_id}} new --size 100 {_AS}",
    f"duplicates {{corpus_id}} {_AS}",
    f"export {{project_id}} -o gold.jsonl {_AS}",
    f"export {{project_id}} --what judgments -o judgments.jsonl {_AS}",
    "agreement judgments.jsonl",
    f"release {{project_id}} {_AS}",
    "verify",
    "backup backup.zip",
    f"import tenth_file.jsonl {_AS}",
    f"pull {{address}}/short_file.jsonl --user {ADMIN}",
    f"labels labels_file.jsonl --project {{project_id}} --use suggestions {_AS}",
]
_ON_AN_EMPTY_SITE = [["restore backup.zip"], ["migrate", "demo"]]
_FILES = ("tenth_file", "gold_file", "short_file", "labels_file")


def time_commands(bench: Bench) -> None:
    site = Site(bench)
    with TemporaryDirectory(dir=home().parent) as folder, _file_server(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site["address"] = f"http://127.0.0.1:{server.server_port}"
        comments = jsonl_file(site.texts.documents(2000), "comments")
        for file in (comments, *(site[name] for name in _FILES)):
            Path(folder, str(file.name)).write_bytes(file.read())
        for line in filter(bench.wants, _COMMANDS):
            _time(site, line, folder, dict(os.environ))
        for lines in (lines for lines in _ON_AN_EMPTY_SITE if bench.wants(lines[-1])):
            (empty := Installation(home().parent, "empty")).create()
            try:
                for line in lines:
                    _time(site, line, folder, empty.environment)
            finally:
                empty.remove()
        server.shutdown()


def _file_server(folder: str) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )


def _time(site: Site, line: str, folder: str, env: dict[str, str]) -> None:
    """A child inherits its parent's peak memory, so a small process stands between."""
    launcher = [sys.executable, "-P", str(Path(__file__).with_name("launcher.py"))]
    command = [*launcher, sys.executable, "-m", "baobian", *line.format_map(site).split()]
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    wall, (cpu, peak) = time.perf_counter() - began, map(float, done.stdout.split())
    name, fault = line.partition(" --user")[0], done.stderr[-300:] if done.returncode else ""
    site.bench.record(
        Measurement("command", name, wall, cpu, peak, f"command {line.split()[0]}", fault)
    )
