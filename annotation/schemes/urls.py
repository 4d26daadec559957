from django.urls import path

from annotation.schemes import views

urlpatterns = [path("projects/preview/", views.preview, name="scheme-preview")]
