from django.urls import include, path

from analysis.learning import api, views

_api = [
    path("projects/<id:project_id>/learning/", api.learning),
    path("projects/<id:project_id>/learning/train/", api.train),
    path("projects/<id:project_id>/doubts/", api.doubts),
    path("projects/<id:project_id>/labellings/", api.labellings),
    path(
        "projects/<id:project_id>/labellings/<id:labelling_id>/rows/",
        api.labelled_rows,
        name="labelled-rows",
    ),
    path("projects/<id:project_id>/suggestions/", api.suggestions),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/learning/", views.learning, name="learning"),
    path("projects/<id:project_id>/learning/switch/", views.switch, name="learning-switch"),
    path("projects/<id:project_id>/learning/settings/", views.settings, name="learning-settings"),
    path("projects/<id:project_id>/learning/train/", views.train, name="learning-train"),
    path("projects/<id:project_id>/learning/label/", views.label, name="learning-label"),
    path("projects/<id:project_id>/doubts/", views.doubts, name="doubts"),
    path("projects/<id:project_id>/doubts/<id:doubt_id>/", views.settle_doubt, name="settle-doubt"),
]
