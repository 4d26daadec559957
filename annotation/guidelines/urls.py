from django.urls import include, path

from annotation.guidelines import api, views

_api = [
    path("", api.guideline),
    path("examples/", api.examples),
]

_pages = [
    path("", views.guideline, name="guideline"),
    path("edit/", views.edit, name="edit-guideline"),
]

urlpatterns = [
    path("api/v1/projects/<id:project_id>/guideline/", include(_api)),
    path("projects/<id:project_id>/guideline/", include(_pages)),
]
