"""Hugging Face's own reader opens a release of every preset, with each value equal."""

import json
import os
import subprocess
import sys

import pytest

from tests.annotation.releases.test_releases import files, storage  # noqa: F401
from tests.annotation.releases.test_schemes import ANSWERS, release_of

pytestmark = [pytest.mark.installation, pytest.mark.django_db]
READ = """
import json, sys
from datasets import load_dataset

for path in sys.argv[1:]:
    for config, folder in (("default", "data"), ("judgments", "judgments")):
        for split, rows in load_dataset(path, config).items():
            print(json.dumps([f"{path}/{folder}/{split}.jsonl", list(rows)]))
"""


def without_nulls(value):
    """A grid's unmentioned rows load as None."""
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def test_load_dataset_gives_every_row_as_it_was_released(tmp_path):
    expected, folders = {}, [tmp_path / f"release-{n}" for n in range(len(ANSWERS))]
    for name, folder in zip(ANSWERS, folders, strict=True):
        for inner, data in files(release_of(name)[0]).items():
            (folder / inner).parent.mkdir(parents=True, exist_ok=True)
            (folder / inner).write_bytes(data)
            if inner.startswith(("data/", "judgments/")):
                expected[f"{folder}/{inner}"] = list(map(json.loads, data.splitlines()))
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "datasets>=5.2"], check=True)
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache")}
    printed = subprocess.check_output([python, "-I", "-c", READ, *folders], env=offline)
    assert len(expected) == 4 * len(ANSWERS)
    assert without_nulls(dict(map(json.loads, printed.splitlines()))) == without_nulls(expected)
