from django.urls import include, path

from corpus.duplicates import api, views

_api = [
    path("corpora/<id:corpus_id>/duplicates/", api.duplicates),
    path("corpora/<id:corpus_id>/duplicates/aside/", api.copies_aside),
    path("corpora/<id:corpus_id>/aside/", api.aside),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/<id:corpus_id>/duplicates/", views.duplicates_page, name="corpus-duplicates"),
    path("corpora/<id:corpus_id>/aside/", views.excluded_page, name="corpus-aside"),
]
