"""Reading many rows as they were at one moment, while people go on working."""

import io
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from queue import SimpleQueue
from tempfile import TemporaryFile

from django.db import connection, transaction
from django.utils import translation

from baobian.home import home


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is now, however long that takes, without blocking any writer.

    Nothing can be written inside. Within another transaction, that one's view is kept.
    """
    if not transaction.get_autocommit():
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SELECT 1")  # The view is fixed by the first query.
            yield
    else:
        with _read_only_sqlite(), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM sqlite_master").fetchall()
            yield


def stream_from_snapshot(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Make the chunks, lazily, in a snapshot. An error before the first one is raised here.

    A thread makes them as fast as it can, into a file, so a reader who is slow or stops keeps
    no transaction open: that would stop either database from removing the queue's old rows.
    """
    if not transaction.get_autocommit():
        rest = iter(chunks)
        return chain([next(rest, b"")], rest)
    spooled = _spool(chunks)
    next(spooled)
    return spooled


def _spool(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Begins with an empty chunk, once the first real one is ready."""
    sizes: SimpleQueue[int] = SimpleQueue()
    seeking, unwanted, language = threading.Lock(), threading.Event(), translation.get_language()

    def make() -> None:
        try:
            with translation.override(language), snapshot():
                for chunk in filter(None, chunks):
                    if unwanted.is_set():
                        break
                    with seeking:
                        file.seek(0, io.SEEK_END)
                        sizes.put(file.write(chunk))
        finally:
            sizes.put(0)
            connection.close()

    connection.close()  # The pool gets it back, however long the reader takes.
    # Not in /tmp, which is often kept in memory.
    with TemporaryFile(dir=home() / "cache") as file, ThreadPoolExecutor(1) as thread:
        making, start = thread.submit(make), 0
        try:
            if not (size := sizes.get()):
                making.result()
            yield b""
            while size:
                with seeking:
                    file.seek(start)
                    chunk = file.read(size)
                yield chunk
                start, size = start + size, sizes.get()
            making.result()
        finally:
            unwanted.set()


@contextmanager
def _read_only_sqlite() -> Iterator[None]:
    """Without autocommit, `atomic` begins with a savepoint, which does not take the write lock."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA query_only = ON")
        transaction.set_autocommit(False)
        try:
            yield
        finally:
            transaction.rollback()
            transaction.set_autocommit(True)
            cursor.execute("PRAGMA query_only = OFF")
