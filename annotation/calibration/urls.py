from django.urls import include, path

from annotation.calibration import api, views

_api = [
    path("projects/<id:project_id>/calibration/", api.meeting),
    path("projects/<id:project_id>/calibration/adopt/", api.adopt),
    path("projects/<id:project_id>/calibration/end/", api.end),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/calibration/", views.meeting, name="calibration"),
    path("projects/<id:project_id>/calibration/decide/", views.decide, name="calibration-decide"),
    path("projects/<id:project_id>/calibration/mine/", views.lessons, name="my-calibration"),
]
