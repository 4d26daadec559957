from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

View = Callable[[HttpRequest], HttpResponse]

CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def security_middleware(get_response: View) -> View:
    """Refuse a huge body before it is read, and keep replies from running or caching anything."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES:
            return JsonResponse(
                {"detail": _("The request is too large.")},
                status=413,
                json_dumps_params={"ensure_ascii": False},
            )
        if "\0" in request.path:  # PostgreSQL could not even look for such a name.
            raise Http404
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


class UploadHandler(TemporaryFileUploadHandler):
    """An anonymous user's large form is read as empty, so that it cannot fill the disk."""

    def handle_raw_input(self, input_data: Any, meta: Any, content_length: int, *_: Any) -> Any:
        is_large = content_length > settings.FILE_UPLOAD_MAX_MEMORY_SIZE
        if is_large and self.request and not self.request.user.is_authenticated:
            return QueryDict(), MultiValueDict()
        return None
