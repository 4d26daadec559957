from django.urls import path

from analysis.suggestions import api, views

urlpatterns = [
    path("projects/<id:project_id>/suggestions/", views.suggestions, name="suggestions"),
    path("api/v1/projects/<id:project_id>/preannotate/", api.preannotate),
]
