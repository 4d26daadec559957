import gc
import os
from collections import defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import settings

from baobian.celery import job_task
from tests.groups import GROUPS

DATABASE_FIXTURES = {"db", "django_db_setup", "live_server", "transactional_db"}
# Unlike the slow groups, CI never runs it.
ON_REQUEST = ("real_tools", "real_llm")
LONG_TESTS = ["deployment", "installation", "real_server", "any_database", "browser", "database"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """More processes than cores, as tests with a browser or a server spend time waiting."""
    if config.option.capture == "no":
        return 0  # Workers cannot print, so `-s` runs in one process.
    return min(os.cpu_count() + 1, 8)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for test in items:
        if test.get_closest_marker("django_db") or DATABASE_FIXTURES & set(test.fixturenames):
            test.add_marker("database")
        if "browser" in test.fixturenames:
            test.add_marker("browser")
    if config.args_source != config.ArgsSource.ARGS:
        # With no path given, a slow group runs only if `-m` names it.
        unnamed = {group for group in (*GROUPS, *ON_REQUEST) if group not in config.option.markexpr}
        config.hook.pytest_deselected(items=[test for test in items if markers(test) & unnamed])
        items[:] = [test for test in items if not markers(test) & unnamed]
    result = yield
    # Files of long tests go first, so that the processes finish together.
    in_file = defaultdict(set)
    for test in items:
        in_file[test.path] |= markers(test)
    items.sort(
        key=lambda test: ([name not in in_file[test.path] for name in LONG_TESTS], test.path)
    )
    gc.freeze()  # Each full collection would go through all that has been imported.
    return result


def markers(test):
    return {marker.name for marker in test.iter_markers()}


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


@pytest.fixture
def llm(db, monkeypatch):
    """The admin's language model, which gives the labels of `learning.helpers`."""
    from tests.analysis.learning.helpers import truth
    from tests.llm_stand_in import StandIn

    with StandIn(lambda request: {"label": truth(request.text)}) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("analysis.methods.llm.client.PAUSES", ())
        yield server
