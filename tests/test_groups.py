import subprocess

import pytest

from tests.groups import GROUPS, RECORD, ROOT, changed, record


def test_the_files_of_each_group_exist():
    assert [path for paths in GROUPS.values() for path in paths if not (ROOT / path).exists()] == []


def test_a_group_counts_as_changed_until_it_passes_with_these_very_files(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for name, text in {RECORD: "{}", ".gitignore": "*.pyc", "a/x.py": "", "b.py": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    where = {"groups": {"first": ["a"], "second": ["b.py"]}, "root": tmp_path}
    assert changed(**where) == ["first", "second"]
    record(["first", "second"], **where)
    (tmp_path / "a/x.pyc").write_text("ignored")
    assert changed(**where) == []

    (tmp_path / "a/x.py").rename(tmp_path / "a/y.py")
    assert changed(**where) == ["first"]
    (tmp_path / "b.py").write_text("edited")
    record(["first"], **where)
    assert changed(**where) == ["second"]

    (tmp_path / "b.py").unlink()
    with pytest.raises(SystemExit, match=r"b\.py"):
        changed(**where)
