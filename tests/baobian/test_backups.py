import io
import json
import os
import shutil
import subprocess
import sys
import threading
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, models
from django.test.utils import isolate_apps

from annotation.models import Judgment
from baobian.backups import saving, schema
from baobian.backups.archive import open_checked
from baobian.backups.restoring import restore
from baobian.backups.saving import back_up
from baobian.backups.tables import dump_rows, fields_of, load_rows
from baobian.errors import ConflictError, InputError
from baobian.home import secret_key_file
from baobian.jobs.sweeper import requeue_silent_jobs
from baobian.models import Job, User
from corpus.imports.services import import_corpus
from tests.factories import answer, export, jsonl, make_project, make_user, run_jobs, triple

pytestmark = pytest.mark.django_db(transaction=True)
TEXT = "👍屏幕很亮\t\\N\"，'\u2028𠮷"


@pytest.fixture
def team(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    team = make_project([TEXT, {"text": "太贵", "价格": 1.5}, "还行"])
    for person in team.annotators:
        answer(person, team.project, {"triples": [triple(TEXT, None, "很亮", 1)]})
    default_storage.save("folder/文件", ContentFile(b"\0\xff"))
    return team


@pytest.fixture
def archive(team, tmp_path):
    back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def everything():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }


def wipe():
    call_command("flush", interactive=False, verbosity=0)
    shutil.rmtree(default_storage.location)


def rewritten(archive, change):
    """A copy with valid checksums, after `change(manifest, entries)`."""
    with ZipFile(archive) as source, ZipFile(archive.with_name("changed.zip"), "w") as copy:
        entries = {name: source.read(name) for name in source.namelist()}
        change(manifest := json.loads(entries["manifest.json"]), entries)
        for name, content in (entries | {"manifest.json": json.dumps(manifest)}).items():
            copy.writestr(name, content)
    return archive.with_name("changed.zip")


def test_an_installation_goes_to_a_new_sqlite_folder_and_comes_back_the_same(team, tmp_path):
    """Under DATABASE_URL this crosses between the two databases, both ways."""
    deleted_id = make_user("brief").pk
    User.objects.filter(pk=deleted_id).delete()
    before, key = everything(), secret_key_file().read_text()
    back_up(tmp_path / "out.zip")
    env = os.environ | {"BAOBIAN_HOME": str(tmp_path / "elsewhere"), "DATABASE_URL": ""}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    for arguments in (("restore", "out.zip"), ("backup", "back.zip")):
        command = [sys.executable, "-m", "baobian", *arguments]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert (tmp_path / "elsewhere/secret-key").read_text() == key
    assert (tmp_path / "back.zip").stat().st_mode & 0o777 == 0o600
    wipe()
    restore(tmp_path / "back.zip")
    assert everything() == before
    assert default_storage.open("folder/文件").read() == b"\0\xff"
    assert make_user().pk > deleted_id
    for person in team.annotators:
        answer(person, team.project, "none")
    assert [row["id"] for row in export(team)] == ["D1", "D2"]


def test_people_work_during_a_backup_and_it_shows_one_moment(team, tmp_path, monkeypatch):
    def work():
        answer(team.annotators[0], team.project, "none")
        default_storage.delete("folder/文件")
        connection.close()

    def dump_after_some_work(model, out):
        if not worker.ident:
            worker.start()
            worker.join(20)
            assert not worker.is_alive()
        return dump_rows(model, out)

    before, worker = everything(), threading.Thread(target=work)
    monkeypatch.setattr(saving, "dump_rows", dump_after_some_work)
    back_up(tmp_path / "busy.zip")
    assert Judgment.objects.count() == 3
    wipe()
    restore(tmp_path / "busy.zip")
    assert everything() == before
    assert default_storage.exists("folder/文件")


def test_a_job_that_was_running_resumes_with_its_upload(team, tmp_path, clock, woken):
    corpus = import_corpus(team.organizer, file=jsonl([{"text": "新的"}]), name="新", split="none")
    Job.objects.filter(pk=corpus.job_id).update(state="running", attempt=1)
    back_up(tmp_path / "running.zip")
    wipe()
    restore(tmp_path / "running.zip")
    woken.clear()
    clock(minutes=1)
    requeue_silent_jobs()
    assert woken == [corpus.job_id]
    run_jobs()
    assert corpus.documents.get().text == "新的"


def test_an_older_backup_is_restored_and_then_migrated(team, tmp_path):
    current, gold = schema.applied_migrations(), export(team)
    schema.migrate_to([step for step in current if step[0] not in ("admin", "sessions")])
    try:
        assert "django_session" not in back_up(tmp_path / "old.zip").tables
    finally:
        schema.migrate_to(current)
    wipe()
    restore(tmp_path / "old.zip")
    assert schema.applied_migrations() == current
    assert export(team) == gold


def test_an_installation_in_use_is_not_overwritten(archive):
    before = everything()
    with pytest.raises(ConflictError, match="not empty"):
        restore(archive)
    assert everything() == before


def test_the_files_may_stay_when_only_the_database_moves_but_must_match(archive):
    call_command("flush", interactive=False, verbosity=0)
    with default_storage.open("folder/文件", "wb") as file:
        file.write(b"other")
    with pytest.raises(ConflictError, match="different file"):
        restore(archive)
    with default_storage.open("folder/文件", "wb") as file:
        file.write(b"\0\xff")
    restore(archive)
    assert default_storage.listdir("folder") == ([], ["文件"])


def test_a_damaged_or_newer_backup_changes_nothing(archive):
    def lose_the_people(manifest, entries):
        entries["tables/baobian_user.jsonl"] = b""
        manifest["tables"]["baobian_user"]["rows"] = 0

    wipe()
    before = everything()
    for cause, change in [
        ("newer", lambda manifest, _: manifest.update(format=2)),
        ("newer", lambda manifest, _: manifest["migrations"].append(["corpus", "9999_later"])),
        ("damaged", lambda manifest, _: manifest.pop("tables")),
        ("damaged", lambda _, entries: entries.pop("files/folder/文件")),
        ("damaged", lambda _, entries: entries.update({"tables/corpus_document.jsonl": b""})),
        ("damaged", lambda m, _: m["files"].update({"../out": m["files"]["folder/文件"]})),
        ("refused", lose_the_people),
    ]:
        with pytest.raises(InputError, match=cause):
            restore(rewritten(archive, change))
        assert everything() == before
        assert not default_storage.exists("folder/文件")
    whole = archive.read_bytes()
    with ZipFile(archive) as source:
        at = source.getinfo("tables/corpus_document.jsonl").header_offset + 100
    for content in (b"", whole[:-100], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        archive.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            restore(archive)


def test_a_failed_backup_leaves_no_file_and_none_is_overwritten(archive, monkeypatch):
    with pytest.raises(InputError, match="exists"):
        back_up(archive)
    monkeypatch.setattr(saving, "dump_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        back_up(archive.parent / "new" / "backup.zip")
    assert not list((archive.parent / "new").iterdir())


def test_every_table_is_in_the_backup(archive):
    with open_checked(archive) as (_, manifest):
        assert {*manifest.tables, "django_migrations"} == {*connection.introspection.table_names()}


@isolate_apps("baobian")
def test_each_kind_of_field_survives():
    samples = {
        models.BinaryField: b"\0\xff\\",
        models.BooleanField: True,
        models.DateField: date(2011, 8, 1),
        models.DateTimeField: datetime(2011, 8, 1, 23, 59, 59, 123456, UTC),
        models.DurationField: timedelta(days=-1, microseconds=5),
        models.FloatField: float("-inf"),
        models.JSONField: {"词": [1.5, None, 2**70]},
        models.TimeField: time(1, 2, 3, 4),
        models.UUIDField: uuid.UUID(int=7),
    }
    fields = {kind.__name__.lower(): kind(null=True) for kind in samples}
    values = dict(zip(fields, samples.values(), strict=True)) | {"price": Decimal("0.10")}
    fields["price"] = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    sample = type("Sample", (models.Model,), fields | {"__module__": "baobian.models"})
    with connection.schema_editor() as editor:
        editor.create_model(sample)
    try:
        sample.objects.bulk_create([sample(id=1, **values), sample(id=2)])
        dump_rows(sample, out := io.BytesIO())
        sample.objects.all().delete()
        load_rows(sample, list(fields_of(sample)), io.BytesIO(out.getvalue()))
        assert list(sample.objects.order_by("pk").values(*values)) == [
            values,
            dict.fromkeys(values),
        ]
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(sample)


def test_a_failed_login_does_not_keep_an_empty_installation_from_being_restored(archive, client):
    before = everything()
    wipe()
    client.post("/login/", {"username": "nobody", "password": "x", "csrfmiddlewaretoken": "x"})
    restore(archive)
    assert everything() == before
