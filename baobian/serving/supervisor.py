"""Starts processes, keeps them running, and ends them all together."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NoReturn, Self

from baobian.home import home

_GRACE_SECONDS = 5
_SECONDS_BETWEEN_STARTS = 2
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)

logger = logging.getLogger(__name__)


def stop_signal() -> threading.Event:
    stopped = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopped.set())
    return stopped


def replace_process(module_and_arguments: Sequence[str], defaults: Mapping[str, str]) -> NoReturn:
    """Replace this process, so that signals reach the real one and its memory is given back."""
    env = _environment(defaults)
    os.chdir(home())
    os.execve(sys.executable, _command(module_and_arguments), env)


def _command(module_and_arguments: Sequence[str]) -> list[str]:
    """-P and the working folder keep a stray `corpus` or `analysis` off the import path."""
    return [sys.executable, "-P", "-m", *module_and_arguments]


def _environment(defaults: Mapping[str, str]) -> dict[str, str]:
    return {**defaults, **os.environ, "BAOBIAN_HOME": str(home())}


class Child:
    def __init__(self, name: str, arguments: Sequence[str], env: Mapping[str, str]) -> None:
        self.name, self.arguments, self.env = name, arguments, env
        self._start()

    def _start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            _command(self.arguments),
            cwd=home(),
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
            preexec_fn=_end_with_parent if sys.platform == "linux" else None,
        )

    def revive(self) -> None:
        if self.process.poll() is None:
            return
        if time.monotonic() - self.started > _SECONDS_BETWEEN_STARTS:
            logger.warning("The %s stopped (%s); restarting it", self.name, self.process.returncode)
            self.kill()
            self._start()

    def end_by(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(0, deadline - time.monotonic()))
        self.kill()

    def kill(self) -> None:
        """End the whole group, so that no grandchild keeps the port."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Supervisor:
    def __init__(self, defaults: Mapping[str, str]) -> None:
        self.env = _environment(defaults)
        self.children: list[Child] = []

    def start(self, name: str, module_and_arguments: Sequence[str]) -> Child:
        self.children.append(Child(name, module_and_arguments, self.env))
        return self.children[-1]

    def dismiss(self, child: Child) -> None:
        """For an idle worker. On SIGTERM, it would print what looks like a server shutdown."""
        child.kill()
        self.children.remove(child)

    def revive(self) -> None:
        for child in self.children:
            child.revive()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self.children:
            child.process.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for child in self.children:
            child.end_by(deadline)


def _end_with_parent() -> None:
    """Even `kill -9` on the parent must leave nothing running."""
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
