"""Uploaded files are kept in Django's storage, under names that users do not choose."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import File
from django.core.files.storage import default_storage


def store_upload(upload: File) -> str:
    name = uuid.uuid4().hex
    try:
        return default_storage.save(name, upload)
    except OSError:
        delete_upload(name)  # Half a file would keep a full disk full.
        raise


@contextmanager
def stored(file: File) -> Iterator[str]:
    """The file stays only if the block, which records its name, succeeds."""
    name = store_upload(file)
    try:
        yield name
    except BaseException:
        delete_upload(name)
        raise


def read_upload(stored_name: str) -> bytes:
    with default_storage.open(stored_name) as file:
        return bytes(file.read())


def delete_upload(stored_name: str) -> None:
    default_storage.delete(stored_name)
