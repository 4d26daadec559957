from django.urls import path

from analysis.seat import api, views

urlpatterns = [
    path("projects/<id:project_id>/seat/", views.seat, name="seat"),
    path("api/v1/projects/<id:project_id>/seat/", api.seat),
]
