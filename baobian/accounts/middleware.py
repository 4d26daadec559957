from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from baobian.views import refuse

_ALWAYS_ALLOWED = {"password_change", "reset-password", "login", "logout", "set_language"}


class OwnPasswordMiddleware(MiddlewareMixin):
    """Someone who logs in with a password that they were given must first choose their own."""

    def process_view(self, request: HttpRequest, *others: Any) -> HttpResponse | None:
        # A token comes with no session, and a session's user is loaded only once a request.
        if not (request.session.session_key and request.resolver_match):
            return None
        if request.resolver_match.url_name in _ALWAYS_ALLOWED or request.path == "/healthz":
            return None
        if not getattr(request.user, "has_handed_password", False):
            return None
        if request.path.startswith("/api/v1/"):
            return refuse(request, 403, _("Choose your own password first."))
        wanted = request.get_full_path() if request.method == "GET" else "/"
        return redirect_to_login(wanted, "password_change")
