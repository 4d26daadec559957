"""The commands inside the Dockerfile and the systemd unit, and the production settings."""

import json
import os
import re
import secrets
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import load_command_class

from tests.deployment.cluster import ROOT
from tests.deployment.services import Process, listens
from tests.server import free_port

pytestmark = pytest.mark.deployment

BIN = Path(sys.executable).parent


@pytest.fixture
def env(tmp_path):
    inherited = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    return inherited | {"BAOBIAN_HOME": str(tmp_path / "home")}


def test_check_deploy_is_clean_with_the_documented_settings(env):
    settings = {
        "BAOBIAN_HTTPS": "1",
        "BAOBIAN_ALLOWED_HOSTS": "baobian.example.edu",
        "BAOBIAN_SECRET_KEY": secrets.token_hex(32),
    }
    command = ["baobian", "check", "--deploy", "--fail-level", "WARNING"]
    said = subprocess.check_output(command, env=env | settings, text=True)
    assert "no issues (0 silenced)" in said


def test_the_image_s_command_passes_its_health_check(env, tmp_path):
    lines = dict(
        re.findall(r"^(CMD|HEALTHCHECK CMD) (.*)$", (ROOT / "Dockerfile").read_text(), re.M)
    )
    port = free_port()
    command = [*json.loads(lines["CMD"]), "--host", "127.0.0.1", "--port", port]
    check = json.loads(lines["HEALTHCHECK CMD"].replace("8000", str(port)))
    assert subprocess.run(check, env=env, capture_output=True).returncode == 1
    env |= {"BAOBIAN_HTTPS": "1", "BAOBIAN_ALLOWED_HOSTS": "baobian.example.edu"}
    with Process(command, tmp_path / "log", lambda: listens(port), env=env) as server:
        server.ready()
        subprocess.run(check, env=env | {"http_proxy": "unusable://proxy"}, check=True)


def test_each_instance_of_the_unit_names_a_command():
    unit = (ROOT / "deploy/baobian@.service").read_text()
    start = re.search(r"^ExecStart=(.*)$", unit, re.M)[1].replace(
        "/opt/baobian/bin/baobian", "echo"
    )
    instances = re.findall(r"baobian@([a-z-]+)", unit)
    assert len(instances) == 5
    for instance in instances:
        line = shlex.split(start.replace("%i", instance).replace("$$", "$"))
        name, *arguments = subprocess.check_output(line, text=True).split()
        load_command_class("baobian", name).create_parser("baobian", name).parse_args(arguments)
