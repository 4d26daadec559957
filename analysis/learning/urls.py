from django.urls import include, path

from analysis.learning import api, views

_pages = [
    path("learning/", views.learning, name="learning"),
    path("learning/switch/", views.switch, name="learning-switch"),
    path("learning/settings/", views.settings, name="learning-settings"),
    path("learning/train/", views.train, name="learning-train"),
    path("learning/label/", views.label, name="learning-label"),
    path("doubts/", views.errors, name="suspected-errors"),
    path("doubts/<id:doubt_id>/", views.settle_error, name="settle-error"),
]
_api = [
    path("learning/", api.learning),
    path("learning/train/", api.train),
    path("doubts/", api.errors),
    path("labellings/", api.labellings),
    path("labellings/<id:labelling_id>/rows/", api.labelled_rows, name="labelled-rows"),
    path("suggestions/", api.suggestions),
]

urlpatterns = [
    path("projects/<id:project_id>/", include(_pages)),
    path("api/v1/projects/<id:project_id>/", include(_api)),
]
