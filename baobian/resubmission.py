"""A form that is sent again, by a double click or a reload, gets the first reply.

Django masks the CSRF token anew for each page, so the token and the fields identify one submission.
"""

import hashlib
import logging
import time
from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from typing import Any

import orjson
from django.conf import settings
from django.contrib import messages
from django.db import DatabaseError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, UnreadablePostError
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from baobian.middleware import View
from baobian.models import Submission
from baobian.views import refuse

KEPT_FOR = timedelta(days=1)
MAX_WAIT_SECONDS = 30
# After this, the person has seen the first reply, and its "Saved" would claim a second change.
_DOUBLE_CLICK_SECONDS = 10

logger = logging.getLogger(__name__)


class ResubmissionMiddleware:
    """Comes before the session and CSRF middleware, as a login's reply sets both cookies."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if claim := getattr(request, "submission", None):
            claim.finish(response)
        return response

    def process_view(self, request: Any, view: View, *_: Any) -> HttpResponse | None:
        if request.method == "POST" and not getattr(view, "csrf_exempt", False):
            with suppress(UnreadablePostError):
                if "csrfmiddlewaretoken" in request.POST:
                    return _Claim(request).take()
        return None


class _Claim:
    def __init__(self, request: Any) -> None:
        self.request, self.key, self.has_written = request, _key_of(request), False
        self.digest = hashlib.sha256(self.key).hexdigest()
        self.session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self._watching = ExitStack()

    def take(self) -> HttpResponse | None:
        """None lets the view run. Waits while an equal submission is being handled."""
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while time.monotonic() < deadline:
            row, is_new = Submission.objects.get_or_create(digest=self.digest)
            if is_new:
                self.request.submission = self
                self._watching.enter_context(connection.execute_wrapper(self._watch))
                return None
            if row.reply is not None:
                return self._replay(orjson.loads(self._cipher(bytes(row.reply))))
            time.sleep(0.05)
        cause = _("This form was already sent, but its result is unknown. Check before you retry.")
        return refuse(self.request, 409, cause)

    def finish(self, response: HttpResponse) -> None:
        """A submission that failed or changed nothing is forgotten, and can be sent again."""
        self._watching.close()
        row = Submission.objects.filter(digest=self.digest)
        try:
            with transaction.atomic():
                if self.has_written and response.status_code < 400 and not response.streaming:
                    row.update(reply=self._cipher(orjson.dumps(self._describe(response))))
                else:
                    row.delete()
                Submission.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        except DatabaseError as error:  # The action itself is done, and its reply must say so.
            logger.warning("A form's reply was not kept: %s", error)

    def _watch(self, execute: Any, sql: str, *arguments: Any) -> Any:
        self.has_written |= sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *arguments)

    def _describe(self, response: HttpResponse) -> dict[str, Any]:
        renewed = response.cookies.get(settings.SESSION_COOKIE_NAME)
        return {
            "at": timezone.now().timestamp(),
            "sessions": [self.session, renewed.value if renewed else self.session],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "body": response.content.decode("latin-1"),
        }

    def _replay(self, first: dict[str, Any]) -> HttpResponse | None:
        if self.session not in first["sessions"]:
            return None  # The sender has logged out, so the login or CSRF check refuses it.
        headers, body = first["headers"], first["body"].encode("latin-1")
        build = (
            partial(HttpResponseRedirect, to) if (to := headers.get("Location")) else HttpResponse
        )
        response = build(content=body, status=first["status"], headers=headers)
        for cookie in first["cookies"]:
            response.cookies.load(cookie)
        is_late = timezone.now().timestamp() - first["at"] > _DOUBLE_CLICK_SECONDS
        if is_late and to:
            messages.info(self.request, _("This form was already sent. Nothing was done again."))
        return response

    def _cipher(self, data: bytes) -> bytes:
        """Encrypts and decrypts. A reply may show passwords, and only its request has the key."""
        stream = hashlib.shake_256(self.key).digest(len(data))
        return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def _key_of(request: HttpRequest) -> bytes:
    sent = repr((request.get_full_path(), list(request.POST.lists())))
    key = salted_hmac(__name__, sent, algorithm="sha256")
    for field, files in request.FILES.lists():
        for file in files:
            key.update(repr((field, file.name, file.size)).encode())
            for chunk in file.chunks():
                key.update(chunk)
            file.seek(0)
    return key.digest()
