"""What the pages of a corpus share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect

from baobian.http import UserRequest
from corpus import access

View = Callable[..., HttpResponse]


def with_corpus(view: View) -> View:
    """Pass the view the corpus instead of its id, or show the job that is still importing it."""

    @wraps(view)
    def page(request: UserRequest, corpus_id: int, **more: Any) -> HttpResponse:
        corpus = access.corpus_for(request.user, corpus_id)
        return view(request, corpus, **more) if corpus.is_ready else redirect("job", corpus.job_id)

    return page


def back_to_page(request: UserRequest) -> HttpResponse:
    """The browser keeps its scroll position by the URL's fragment, unless a message is shown."""
    has_messages = bool(messages.get_messages(request))
    return redirect(request.get_full_path() + ("#top" if has_messages else ""))


def strict_number(values: QueryDict, name: str) -> int | None:
    """The integer that one of our buttons or links sent, if any. An invalid one is refused."""
    if (value := values.get(name)) is None:
        return None
    if not (value.isdecimal() and len(value) < 10):
        raise BadRequest
    return int(value)
