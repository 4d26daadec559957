from django.urls import include, path

from analysis.studies import api, views

_api = [
    path("corpora/<id:corpus_id>/studies/", api.studies),
    path("studies/<id:study_id>/", api.study),
    path("studies/<id:study_id>/rows/", api.rows, name="study-rows"),
    path("studies/<id:study_id>/project/", api.project),
    path("studies/<id:study_id>/lexicon/", api.from_study),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/<id:corpus_id>/studies/", views.studies, name="studies"),
    path("corpora/studies/<id:study_id>/", views.study_page, name="study"),
    path("corpora/studies/<id:study_id>/project/", views.new_project, name="study-project"),
    path("corpora/studies/<id:study_id>/delete/", views.delete, name="delete-study"),
]
