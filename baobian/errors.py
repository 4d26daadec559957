"""Errors that are shown to users.

They keep their message and its values apart, so that pure modules need no Django and a job's
error can be shown later in each reader's language.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogue without translating it yet."""
    return message


_AT_LINE = gettext_noop("Line %(line)s: %(cause)s")
_IN_FILE = gettext_noop("%(file)s: %(cause)s")
_IN_FILE_AT_LINE = gettext_noop("%(file)s, line %(line)s: %(cause)s")
_MAX_QUOTE_LENGTH = 200


class UserError(Exception):
    """`message` is marked with `gettext_noop` and has a `%(name)s` for each value."""

    def __init__(
        self, message: str, /, *, file: str | None = None, line: int | None = None, **values: object
    ) -> None:
        super().__init__(message)
        self.message, self.file, self.line = message, file, line
        self.values = {name: _shorten(str(value)) for name, value in values.items()}

    def __str__(self) -> str:
        return self.render(gettext_noop)

    def render(self, translate: Callable[[str], str]) -> str:
        cause = translate(self.message) % self.values
        if self.file:
            frame = _IN_FILE_AT_LINE if self.line else _IN_FILE
        elif self.line:
            frame = _AT_LINE
        else:
            return cause
        return translate(frame) % {"file": self.file, "line": self.line, "cause": cause}

    def to_json(self) -> dict[str, Any]:
        return {"message": self.message, "file": self.file, "line": self.line, **self.values}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        values = dict(stored)
        return cls(values.pop("message"), **values)


class InputError(UserError):
    """The file, answer or setting is wrong, and the message says how."""


class ConflictError(UserError):
    """The request is well formed, but things have changed since it was made."""


class ThrottledError(UserError):
    """The same request may succeed later."""


@contextmanager
def located(*, file: str | None = None, line: int | None = None) -> Iterator[None]:
    """Add the file and line to errors raised by code that does not know them."""
    try:
        yield
    except UserError as error:
        error.file, error.line = error.file or file, error.line or line
        raise


def _shorten(value: str) -> str:
    """Values quote users' input, which may be huge or not storable."""
    quoted = value if len(value) <= _MAX_QUOTE_LENGTH else value[:_MAX_QUOTE_LENGTH] + "…"
    return quoted.encode(errors="replace").decode().replace("\0", "?")
