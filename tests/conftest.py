import gc
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import settings

from baobian.celery import job_task

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="leave out tests that use none")


def pytest_collection_modifyitems(config, items):
    def uses_database(test):
        return (
            test.get_closest_marker("django_db")
            or {"django_db_setup", "db", "live_server"}.intersection(test.fixturenames)
            or hasattr(test.module, "Server")
        )

    if config.getoption("--database-only"):
        items[:] = filter(uses_database, items)
    gc.freeze()  # Each full collection would go through all that has been imported.


@pytest.fixture(autouse=True)
def woken(monkeypatch):
    """The job ids sent to the broker. Tests with a real worker start a server of their own."""
    sent = []
    monkeypatch.setattr(job_task, "apply_async", lambda args, queue: sent.extend(args))
    return sent


@pytest.fixture
def clock(monkeypatch):
    """Call it with a `timedelta`'s arguments to move time on."""

    def move(**amount):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**amount))

    return move
