from django.urls import include, path

from analysis.suggestions import api, views

_api = [
    path("projects/<id:project_id>/preannotate/", api.preannotate),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/suggestions/", views.suggestions, name="suggestions"),
]
