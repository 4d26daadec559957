from django.urls import path

from analysis.method_settings import api

urlpatterns = [path("api/v1/methods/", api.methods)]
