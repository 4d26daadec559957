from django.urls import path

from analysis.studies import api, views

urlpatterns = [
    path("corpora/<id:corpus_id>/studies/", views.studies, name="studies"),
    path("corpora/studies/<id:study_id>/", views.study_page, name="study"),
    path("corpora/studies/<id:study_id>/project/", views.new_project, name="study-project"),
    path("corpora/studies/<id:study_id>/delete/", views.delete, name="delete-study"),
    path("api/v1/corpora/<id:corpus_id>/studies/", api.studies),
    path("api/v1/studies/<id:study_id>/", api.study),
    path("api/v1/studies/<id:study_id>/rows/", api.rows, name="study-rows"),
    path("api/v1/studies/<id:study_id>/project/", api.project),
    path("api/v1/studies/<id:study_id>/lexicon/", api.save_lexicon),
]
