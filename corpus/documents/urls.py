from django.urls import include, path

from corpus.documents import api, views

_api = [
    path("documents/", api.documents),
    path("search/", api.search),
    path("statistics/", api.statistics),
    path("dictionary/", api.dictionary),
    path("settings/", api.settings),
    path("delete/", api.delete),
]

_pages = [
    path("", views.corpus_page, name="corpus"),
    path("search/", views.search_page, name="corpus-search"),
    path("dictionary/", views.dictionary_page, name="corpus-dictionary"),
    path("settings/", views.settings_page, name="corpus-settings"),
    path("archive/", views.archive, name="archive-corpus"),
    path("delete/", views.delete, name="delete-corpus"),
]

urlpatterns = [
    path("api/v1/corpora/<id:corpus_id>/", include(_api)),
    path("corpora/<id:corpus_id>/", include(_pages)),
]
