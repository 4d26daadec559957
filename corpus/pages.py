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


def on_corpus(view: View) -> View:
    """Hand the view the corpus in place of its id, or show the job that is still importing it."""

    @wraps(view)
    def page(request: UserRequest, corpus_id: int, **more: Any) -> HttpResponse:
        corpus = access.corpus_for(request.user, corpus_id)
        return view(request, corpus, **more) if corpus.is_ready else redirect("job", corpus.job_id)

    return page


def back_to_page(request: UserRequest) -> HttpResponse:
    """The browser keeps the form's fragment, and so its place, unless a message waits."""
    has_news = bool(messages.get_messages(request))
    return redirect(request.get_full_path() + ("#top" if has_news else ""))


def number_in(values: QueryDict, name: str) -> int | None:
    """The whole number that a button or link of ours sent, if it did."""
    if (value := values.get(name)) is None:
        return None
    if not (value.isdecimal() and len(value) < 10):
        raise BadRequest
    return int(value)
