from django.urls import include, path

from annotation.calibration import api, views

_api = [
    path("", api.meeting),
    path("adopt/", api.adopt),
    path("end/", api.end),
]

_pages = [
    path("", views.meeting, name="calibration"),
    path("decide/", views.decide, name="calibration-decide"),
    path("mine/", views.lessons, name="my-calibration"),
]

urlpatterns = [
    path("api/v1/projects/<id:project_id>/calibration/", include(_api)),
    path("projects/<id:project_id>/calibration/", include(_pages)),
]
