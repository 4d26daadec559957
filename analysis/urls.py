from django.urls import include, path

urlpatterns = [
    path("", include("analysis.campaigns.urls")),
    path("", include("analysis.learning.urls")),
    path("", include("analysis.lexicons.urls")),
    path("", include("analysis.llm.urls")),
    path("", include("analysis.method_settings.urls")),
    path("", include("analysis.runs.urls")),
    path("", include("analysis.seat.urls")),
    path("", include("analysis.studies.urls")),
    path("", include("analysis.suggestions.urls")),
]
