"""A page carries a digest of what it showed, so that an action can tell if that has changed."""

import hashlib

import orjson

from baobian.errors import ConflictError, gettext_noop


def stamp(*values: object) -> str:
    options = orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS
    return hashlib.sha256(orjson.dumps(values, str, options)).hexdigest()[:16]


def require_unchanged(seen: str | None, *values: object) -> None:
    """`seen` is None for a script, which has no page that could be outdated."""
    if seen is not None and seen != stamp(*values):
        raise outdated_error()


def outdated_error() -> ConflictError:
    return ConflictError(
        gettext_noop("This changed after you opened the page. Check it, then try again.")
    )
