from django.urls import include, path

from corpus.duplicates import api, views

_api = [
    path("duplicates/", api.duplicates),
    path("duplicates/aside/", api.exclude_copies),
    path("aside/", api.exclude),
]

_pages = [
    path("duplicates/", views.duplicates_page, name="corpus-duplicates"),
    path("aside/", views.excluded_page, name="corpus-aside"),
]

urlpatterns = [
    path("api/v1/corpora/<id:corpus_id>/", include(_api)),
    path("corpora/<id:corpus_id>/", include(_pages)),
]
