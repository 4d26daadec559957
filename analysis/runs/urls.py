from django.urls import include, path

from analysis.runs import api, views

_api = [
    path("projects/<id:project_id>/runs/", api.runs),
    path("runs/<id:run_id>/", api.run),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/runs/", views.runs, name="runs"),
    path("runs/<id:run_id>/", views.run_page, name="run"),
]
