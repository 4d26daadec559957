"""Replies, and where they are kept so that none is paid for twice."""

import re
import sqlite3
from pathlib import Path
from typing import NamedTuple, Protocol

import orjson

COMPLETE, CUT_OFF, REFUSED = "complete", "cut off", "refused"
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Reply(NamedTuple):
    text: str
    ending: str
    prompt_tokens: int
    reply_tokens: int
    # The most tokens that it was allowed. With more, a reply that was cut off is asked again.
    limit: int


class Store(Protocol):
    """A dict will do. Only the thread that iterates a pass uses it. A key has 64 characters."""

    def get(self, key: str, /) -> Reply | None: ...

    def __setitem__(self, key: str, reply: Reply, /) -> None: ...


class FileStore:
    """A SQLite file, which several commands may use at once."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, timeout=30, isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS reply (key TEXT PRIMARY KEY, reply BLOB)"
        )

    def get(self, key: str, /) -> Reply | None:
        row = self._database.execute("SELECT reply FROM reply WHERE key = ?", [key]).fetchone()
        return Reply(**orjson.loads(row[0])) if row else None

    def __setitem__(self, key: str, reply: Reply, /) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO reply VALUES (?, ?)", [key, orjson.dumps(reply._asdict())]
        )

    def close(self) -> None:
        self._database.close()
