"""What the commands that run a method share: --lexicon, --set, --seed and progress."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from analysis.methods.interface import Progress
from analysis.methods.parameters import read_parameters
from analysis.methods.resources import Lexicon
from analysis.methods.wordlists import LEXICON_SUFFIXES, read_lexicon
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_SECONDS_BETWEEN_REDRAWS = 0.2
SECONDS_BETWEEN_LINES = 10
_MAX_SEED = 2**31 - 1


def add_method_options(parser: ArgumentParser) -> None:
    """Adds `lexicon` (for `read_lexicons`), `set` (for `read_settings`) and `seed`."""
    parser.add_argument(
        "--lexicon",
        metavar="PATH",
        action="append",
        default=[],
        help="a published lexicon or a table of words, as a file, folder or zip; may be repeated",
    )
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set one of the method's parameters; may be repeated",
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=seed,
        default=0,
        help=f"for methods that draw at random, from 0 to {_MAX_SEED}",
    )


def seed(given: str) -> int:
    """argparse quotes this function's name when it refuses a value."""
    if not 0 <= (number := int(given)) <= _MAX_SEED:
        raise ValueError(given)
    return number


def read_lexicons(paths: Iterable[str]) -> list[Lexicon]:
    return [read_lexicon(Source.from_path(path, LEXICON_SUFFIXES)) for path in paths]


def read_settings(shape: type, settings: Iterable[str]) -> Any:
    """An instance of a method's `parameters`, from each NAME=VALUE."""
    given = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            message = gettext_noop("Write a setting as NAME=VALUE, not “%(setting)s”.")
            raise InputError(message, setting=setting)
        given[name.strip().replace("-", "_")] = value
    return read_parameters(shape, given)


@contextmanager
def showing_progress(title: str) -> Iterator[Progress]:
    """Write to standard error: one updated line in a terminal, or occasional lines in a log."""
    redraws = sys.stderr.isatty()
    pause = _SECONDS_BETWEEN_REDRAWS if redraws else SECONDS_BETWEEN_LINES
    due = time.monotonic() + pause

    def show(share: float) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + pause
            print(f"{title}: {share:4.0%}", end="\r" if redraws else "\n", file=sys.stderr)

    try:
        yield show
    finally:
        if redraws:
            print(" " * len(f"{title}: 100%"), end="\r", file=sys.stderr)
