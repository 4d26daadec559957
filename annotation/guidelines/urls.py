from django.urls import include, path

from annotation.guidelines import api, views

_api = [
    path("projects/<id:project_id>/guideline/", api.guideline),
    path("projects/<id:project_id>/guideline/examples/", api.examples),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/guideline/", views.guideline, name="guideline"),
    path("projects/<id:project_id>/guideline/edit/", views.edit, name="edit-guideline"),
]
