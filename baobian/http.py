"""What page views share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext

from baobian.errors import UserError
from baobian.models import User
from baobian.stamps import stamp


class UserRequest(HttpRequest):
    """A request that has passed the login check, which every view has unless it opts out."""

    user: User


@contextmanager
def errors_in(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except UserError as error:
        form.add_error(None, error.render(gettext))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, error.render(gettext))


def confirmation(
    request: HttpRequest, question: str, consequences: Sequence[str], button: str
) -> HttpResponse | None:
    """The page that asks to confirm a posted action, or None once this same text was confirmed."""
    asked = stamp(question, *consequences)
    if (confirmed := request.POST.get("confirmed")) == asked:
        return None
    back = request.POST.get("came_from") or request.headers.get("Referer")
    own = ("csrfmiddlewaretoken", "confirmed", "came_from")
    context = {
        "question": question,
        "consequences": consequences,
        "button": button,
        "asked": asked,
        "has_changed": confirmed is not None,
        "posted": [(name, values) for name, values in request.POST.lists() if name not in own],
        "back": back if url_has_allowed_host_and_scheme(back, {request.get_host()}) else "/",
    }
    return render(request, "baobian/confirm.html", context)
