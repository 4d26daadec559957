from django.urls import path

from analysis.runs import api, views

urlpatterns = [
    path("projects/<id:project_id>/runs/", views.runs, name="runs"),
    path("runs/<id:run_id>/", views.run_page, name="run"),
    path("api/v1/projects/<id:project_id>/runs/", api.runs),
    path("api/v1/runs/<id:run_id>/", api.run),
]
