from django.urls import include, path

from corpus.documents import api, views

_api = [
    path("corpora/<id:corpus_id>/documents/", api.documents),
    path("corpora/<id:corpus_id>/search/", api.search),
    path("corpora/<id:corpus_id>/statistics/", api.statistics),
    path("corpora/<id:corpus_id>/dictionary/", api.dictionary),
    path("corpora/<id:corpus_id>/settings/", api.settings),
    path("corpora/<id:corpus_id>/delete/", api.delete),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/<id:corpus_id>/", views.corpus_page, name="corpus"),
    path("corpora/<id:corpus_id>/search/", views.search_page, name="corpus-search"),
    path("corpora/<id:corpus_id>/dictionary/", views.dictionary_page, name="corpus-dictionary"),
    path("corpora/<id:corpus_id>/settings/", views.settings_page, name="corpus-settings"),
    path("corpora/<id:corpus_id>/archive/", views.archive, name="archive-corpus"),
    path("corpora/<id:corpus_id>/delete/", views.delete, name="delete-corpus"),
]
