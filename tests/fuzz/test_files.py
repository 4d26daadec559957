"""A damaged file gives a result that can be stored, or a message, and soon."""

import os
import re
import time

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from baobian.errors import UserError
from corpus.formats import Source
from tests.fuzz import EFFORT
from tests.fuzz.damage import damaged
from tests.fuzz.readers import READERS

FILES = [
    pytest.param(read, name, data.encode() if isinstance(data, str) else data, id=f"{kind}-{name}")
    for kind, (read, files) in READERS.items()
    for name, data in files.items()
]
# In a `repr`, NUL or half of a surrogate pair.
UNSTORABLE = re.compile(r"(?<!\\)\\(x00|ud[89a-f])")


def cpu_seconds():
    """Of this thread and of finished subprocesses, so that a busy machine adds nothing."""
    spent = os.times()
    return time.thread_time() + spent.children_user + spent.children_system


def timed(read, source):
    started = cpu_seconds()
    try:
        result = read(source)
    except UserError as error:
        result = str(error)
    return result, cpu_seconds() - started


@pytest.mark.parametrize(("read", "name", "sound"), FILES)
def test_a_damaged_file_is_read_or_refused(read, name, sound):
    read(Source(name, sound))

    each = 1 if name.endswith(".xlsx") else 8  # A workbook is read by a process of its own.

    @settings(
        max_examples=each * EFFORT + 1,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(st.integers(0, 19).flatmap(lambda n: damaged(sound) if n < 19 else st.binary()))
    def check(data):
        result, seconds = timed(read, Source(name, data))
        assert not UNSTORABLE.search(repr(result))
        if seconds >= 1:  # The first file of its kind may have loaded a library.
            _, seconds = timed(read, Source(name, data))
        assert seconds < 1

    check()
