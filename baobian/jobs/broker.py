"""The embedded broker: a folder with one file for each message.

Kombu's own file transport lets a worker read a file that is still being written, and keeps its
routing in files that a crash can leave empty.
"""

import json
import logging
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual

logger = logging.getLogger(__name__)


class Channel(virtual.Channel):
    """The four methods that Kombu asks of a transport."""

    @property
    def folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self.folder.glob(f"*.{queue}.msg"))

    def _put(self, queue: str, message: dict[str, Any], **options: object) -> None:
        draft = self.folder / f"{time.time_ns()}_{uuid.uuid4()}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(f".{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                data = path.read_bytes()
                path.unlink()  # Of two workers that read it, only one succeeds here.
                return json.loads(data)
            except FileNotFoundError:
                continue
            except ValueError:
                logger.warning("A damaged message was dropped. The sweeper sends its job again.")
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
    polling_interval = 0.1
