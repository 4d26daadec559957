from django.urls import include, path

from analysis.method_settings import api

_api = [
    path("methods/", api.methods),
]

urlpatterns = [
    path("api/v1/", include(_api)),
]
