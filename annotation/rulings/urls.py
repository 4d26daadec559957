from django.urls import include, path

from annotation.rulings import api, views

_api = [
    path("projects/<id:project_id>/disputes/", api.disputes),
    path("items/<id:item_id>/ruling/", api.ruling),
    path("items/<id:item_id>/document/", api.document),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/rulings/", views.rulings, name="rulings"),
]
