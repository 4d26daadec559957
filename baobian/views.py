import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from baobian.models import Job
from baobian.outages import explain_deletion, explain_outage


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


@login_not_required
def metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "")
    if not (
        settings.METRICS_TOKEN and constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}")
    ):
        raise Http404
    from baobian.metrics import report

    return HttpResponse(report(), content_type="text/plain; version=0.0.4; charset=utf-8")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = _("The request was malformed, too large, or for a host name that is not allowed.")
    return refuse(request, 400, cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or _("Your role does not allow this."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, 403, _("The form has expired. Go back, reload it and try again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 404, _("There is nothing here, or it is not shared with you."))


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and (outage := explain_outage(error)):
        response = refuse(request, 503, outage.render(_))
        response["Retry-After"] = "5"
        return response
    if error and (deleted := explain_deletion(error)):
        return refuse(request, 409, deleted.render(_))
    return refuse(request, 500, _("Something went wrong on the server. Its log has more."))


def refuse(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    context: dict[str, object] = {"status": status, "cause": cause}
    if status >= 500:
        context["user"] = None  # Looking the user up may be what failed.
    return render(request, "baobian/error.html", context, status=status)
