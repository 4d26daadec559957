from django.urls import include, path

from corpus.subsets import api, views

_api = [
    path("", api.subset_list),
    path("<id:subset_id>/", api.subset),
]

_pages = [
    path("", views.subsets_page, name="corpus-subsets"),
    path("<id:subset_id>/delete/", views.delete_subset, name="delete-subset"),
]

urlpatterns = [
    path("api/v1/corpora/<id:corpus_id>/subsets/", include(_api)),
    path("corpora/<id:corpus_id>/subsets/", include(_pages)),
]
