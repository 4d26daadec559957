"""The question that a page asks before any text leaves the server."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from analysis.llm.consent import ConsentError
from baobian.http import confirmation


def with_consent(request: HttpRequest, act: Callable[[str], HttpResponse]) -> HttpResponse:
    """`act` takes the service's `send_to`. The answer holds only for the address that was shown."""
    try:
        return act("")
    except ConsentError as needed:
        address, model = needed.endpoint.base_url, needed.endpoint.model
        question = _("Send the texts of “%(name)s” to the language model?")
        consequences = [
            _("They go to %(address)s, for the model %(model)s.")
            % {"address": address, "model": model},
            _(
                "The scheme, any guideline and labelled examples go with them. Whoever runs that "
                "server can read and keep all of this, and may charge for it."
            ),
        ]
        page = confirmation(request, question % {"name": needed.subject}, consequences, _("Agree"))
        return page or act(address)
