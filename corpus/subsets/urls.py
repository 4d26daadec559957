from django.urls import include, path

from corpus.subsets import api, views

_api = [
    path("corpora/<id:corpus_id>/subsets/", api.subset_list),
    path("corpora/<id:corpus_id>/subsets/<id:subset_id>/", api.subset),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/<id:corpus_id>/subsets/", views.subsets_page, name="corpus-subsets"),
    path(
        "corpora/<id:corpus_id>/subsets/<id:subset_id>/delete/",
        views.delete_subset,
        name="delete-subset",
    ),
]
