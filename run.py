#!/usr/bin/env python3
"""Run Baobian from a checkout, making its environment in .venv first if need be.

python3 run.py serve --demo    any `baobian` command
python3 run.py test            the tests, side by side; further arguments go to pytest
python3 run.py check           the linters, the types and the migrations
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = ROOT / ".venv" / "bin"
CHECKS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    "baobian makemigrations --check --dry-run",
)


def install(*requirements: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", *requirements))
    stamp = BIN.parent / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing into .venv, which takes a minute the first time.", file=sys.stderr)
    if not (BIN / "pip").exists():
        venv.create(BIN.parent, with_pip=True, symlinks=True)
    files = [f"--requirement={name}" for name in requirements]
    pip = [str(BIN / "python"), "-m", "pip", "install", "--quiet", *files, "--editable", "."]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.touch()


def check() -> None:
    with tempfile.TemporaryDirectory() as home:
        for program, *arguments in map(str.split, CHECKS):
            env = os.environ | {"BAOBIAN_HOME": home}
            subprocess.run([str(BIN / program), *arguments], cwd=ROOT, env=env, check=True)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] not in ("test", "check"):
        install("requirements.txt")
        os.execv(BIN / "baobian", [str(BIN / "baobian"), *arguments])
    install("requirements.txt", "requirements-dev.txt")
    if arguments[0] == "check":
        check()
    else:
        os.chdir(ROOT)
        # The tests start many processes, each of which would compile the source again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.execv(BIN / "pytest", [str(BIN / "pytest"), "--numprocesses=auto", *arguments[1:]])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Baobian needs Python 3.11 or newer.")
    try:
        main(sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
