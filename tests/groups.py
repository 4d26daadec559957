"""The slow groups of tests, which `.ci/run` runs when their files differ from those that passed.

    python3 -m tests.groups changed          print the groups whose files have changed
    python3 -m tests.groups record GROUP...  note in .ci/passed.json that these groups passed

The record holds digests of contents, so it needs no history and no base commit.
"""

import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RECORD = ".ci/passed.json"
_STARTING = [
    "baobian/__main__.py",
    "baobian/cli.py",
    "baobian/home.py",
    "baobian/management",
    "baobian/serving",
    "baobian/settings.py",
    "baobian/wsgi.py",
    "tests/server.py",
]
_FOR_ALL = [".ci/run", "requirements.txt"]
# Each marker, with the files and folders that its tests are about.
GROUPS = {
    "deployment": [
        *_FOR_ALL,
        *_STARTING,
        "Dockerfile",
        "baobian/celery.py",
        "baobian/db.py",
        "baobian/jobs",
        "baobian/metrics.py",
        "baobian/middleware.py",
        "baobian/outages.py",
        "baobian/uploads.py",
        "deploy",
        "tests/deployment",
    ],
    "installation": [
        *_FOR_ALL,
        *_STARTING,
        ".gitignore",
        "analysis/demo",
        "annotation/releases/card.py",
        "annotation/releases/columns.py",
        "pyproject.toml",
        "run.py",
        "tests/install/test_datasets.py",
        "tests/install/test_packages.py",
    ],
    "neural": [
        *_FOR_ALL,
        "analysis/methods/interface.py",
        "analysis/methods/learned",
        "analysis/methods/neural",
        "analysis/methods/parameters.py",
        "analysis/methods/registry.py",
        "annotation/kinds",
        "tests/analysis/methods/neural",
    ],
}


def digest(paths, root=ROOT):
    """Of the files as they are now, committed or not, less those that git ignores."""
    if missing := [path for path in paths if not (root / path).exists()]:
        sys.exit(f"tests/groups.py names files that do not exist: {', '.join(missing)}")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *paths]
    names = sorted(subprocess.check_output(listing, cwd=root, text=True).split("\0"))
    files = {name: root / name for name in names if (root / name).is_file()}
    digests = {name: sha256(file.read_bytes()).hexdigest() for name, file in files.items()}
    return sha256(json.dumps(digests).encode()).hexdigest()


def changed(groups=GROUPS, root=ROOT):
    passed = json.loads((root / RECORD).read_text())
    return [name for name, paths in groups.items() if passed.get(name) != digest(paths, root)]


def record(names, groups=GROUPS, root=ROOT):
    passed = json.loads((root / RECORD).read_text())
    passed |= {name: digest(groups[name], root) for name in names}
    (root / RECORD).write_text(json.dumps(passed, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["changed"]:
            print(*changed())
        case ["record", *names]:
            record(names)
        case _:
            sys.exit(__doc__)
