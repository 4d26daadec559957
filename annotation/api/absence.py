"""An open page shows these words to someone whose project has gone from under them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound


@contextmanager
def absence_explained() -> Iterator[None]:
    try:
        yield
    except Http404:
        raise NotFound(
            _("This has been deleted, or you are not a member of its project. Ask the organizer.")
        ) from None
