"""schemathesis's own runner against a real server. It is slow, so it runs only when named."""

import json
import subprocess
import sys
from pathlib import Path

from tests import PASSWORD
from tests.fuzz import EFFORT
from tests.fuzz.calls import PATHS_OF
from tests.server import Client, Server

_BUILD = """
import json
from tests.fuzz.world import build_world
world = build_world()
print(json.dumps([world.ids, {role: user.username for role, user in world.people.items()}]))
"""
# These would take away what the other calls need, so they come last.
_ENDING = "^DELETE|/delete/|/withdraw/|/approval/|/close/"


def test_schemathesis_meets_no_server_error(tmp_path):
    with Server(tmp_path / "home", "--web-workers", "1") as server:
        server.stop()  # Or its workers would take the jobs that building waits for.
        root = str(Path(__file__).parents[2])
        options = {"PYTHONPATH": root, "BAOBIAN_ALLOWED_HOSTS": "testserver"}
        built = server.run("shell", "-v0", "-c", _BUILD, **options)
        assert built.returncode == 0, built.stderr
        ids, names = json.loads(built.stdout)
        server.start()
        lines = (f'"path.{name}" = {json.dumps(values[0])}' for name, values in ids.items())
        (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
        passes = [
            *((role, "--include-path-regex", paths) for role, paths in PATHS_OF.items()),
            ("organizer", "--exclude-name-regex", _ENDING),
            ("admin", "--include-name-regex", _ENDING, "--exclude-path-regex", "tokens"),
        ]
        statuses = []
        for role, *chosen in passes:
            if role in names:
                token = Client(server.url, names[role], PASSWORD).session.headers["Authorization"]
                chosen += ["--header", f"Authorization: {token}"]
            command = [
                *(Path(sys.executable).with_name("schemathesis"), "run", *chosen),
                *(f"{server.url}/api/openapi.json", "--max-redirects", "0", "--seed", "1"),
                *("--checks", "not_a_server_error,response_schema_conformance"),
                *("--phases", "fuzzing", "--max-examples", str(EFFORT), "--no-shrink"),
                *("--suppress-health-check", "all", "--request-timeout", "120"),
            ]
            statuses.append(subprocess.run(command, cwd=tmp_path).returncode)
        assert "Traceback" not in server.output, server.output
        assert not any(statuses)
