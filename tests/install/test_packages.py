"""Installed outside the checkout, Baobian does what it does inside it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Client, Server

ROOT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.installation


def run(*command, **options):
    subprocess.run(command, check=True, **options)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    copy = tmp_path_factory.mktemp("checkout")
    listing = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Copy")):
        run("git", *command, cwd=copy, stdout=subprocess.DEVNULL)
    return copy


def check_demo(program, tmp_path):
    # The app names are common words, so a working folder may well hold its own `corpus.py`.
    (tmp_path / "corpus.py").write_text("raise SystemExit('the wrong corpus')")
    with Server(tmp_path / "home", "--demo", program=program) as server:
        passwords = server.demo_passwords
        assert {"demo-admin", "demo-organizer", "demo-arbiter", "demo-annotator-1"} <= set(
            passwords
        )
        organizer, annotator, arbiter = (
            Client(server.url, name, passwords[name])
            for name in ("demo-organizer", "demo-annotator-1", "demo-arbiter")
        )
        project = min(organizer.get("projects/"), key=lambda each: each["id"])
        path = f"projects/{project['id']}/"
        counts = organizer.get(path)["items"]
        assert all(counts[state] for state in ("open", "third", "disputed", "settled"))
        assert annotator.post(f"{path}next/")["assignment"]["suggestion"]
        assert arbiter.get(f"{path}disputes/")["count"] > 0
        assert organizer.wait(organizer.post(f"{path}preannotate/")["job"])["state"] == "done"
        page = annotator.session.get(f"{server.url}/login/", headers={"Accept-Language": "zh-CN"})
        assert "请使用组织者为你创建的账号" in page.text
        assert annotator.session.get(f"{server.url}/static/baobian/base.css").ok
        server.run("verify").check_returncode()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_the_demo(checkout, tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, checkout)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{checkout.as_uri()}"
    # uv links the dependencies from its cache, where pip would take a minute to unpack them.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    options = ("--python", tmp_path / "venv/bin/python", "-c", checkout / "requirements.txt")
    run(sys.executable, "-m", "uv", "pip", "install", "-q", *options, package)
    check_demo([tmp_path / "venv/bin/baobian"], tmp_path)


def test_the_readme_command_serves_the_demo_from_a_fresh_checkout(checkout, tmp_path):
    assert "python3 run.py serve --demo" in (checkout / "README.md").read_text()
    run(sys.executable, checkout / "run.py", "help", stdout=subprocess.DEVNULL)
    check_demo([sys.executable, checkout / "run.py"], tmp_path)
