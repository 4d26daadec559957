from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import set_language

from baobian import views
from baobian.accounts import admin
from baobian.api import reference


class IdConverter(IntConverter):
    """A number that is too long for the database gets 404."""

    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("corpus.urls")),
    path("", include("analysis.urls")),
    path("", include("baobian.accounts.urls")),
    path("", include("baobian.jobs.urls")),
    path("api/", reference.page, name="api-reference"),
    path("api/openapi.json", reference.schema, name="api-schema"),
    path("healthz", views.health),
    path("metrics", views.metrics),
    path("language/", login_not_required(set_language), name="set_language"),
    path("admin/", admin.site.urls),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
