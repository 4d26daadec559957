from django.urls import include, path

urlpatterns = [
    # First, since patterns are tried in order and every answer comes here.
    path("", include("annotation.editor.urls")),
    path("", include("annotation.rulings.urls")),
    path("", include("annotation.items.urls")),
    path("", include("annotation.calibration.urls")),
    path("", include("annotation.projects.urls")),
    path("", include("annotation.schemes.urls")),
    path("", include("annotation.guidelines.urls")),
    path("", include("annotation.statistics.urls")),
    path("", include("annotation.team.urls")),
    path("", include("annotation.documents.urls")),
    path("", include("annotation.exchange.urls")),
    path("", include("annotation.releases.urls")),
]
