from django.urls import include, path

from corpus.imports import api, views

_api = [
    path("corpora/", api.corpora),
    path("corpora/preview/", api.preview),
    path("corpora/<id:corpus_id>/", api.corpus),
    path("corpora/<id:corpus_id>/imports/", api.imports),
    path("corpora/<id:corpus_id>/imports/<id:import_id>/", api.report),
    path("corpora/<id:corpus_id>/imports/<id:import_id>/dropped/", api.dropped),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/", views.corpora, name="corpora"),
    path("corpora/import/", views.import_corpus, name="import-corpus"),
    path("corpora/import/preview/", views.preview, name="import-preview"),
    path("corpora/<id:corpus_id>/imports/", views.imports, name="corpus-imports"),
    path("corpora/<id:corpus_id>/imports/<id:import_id>/", views.report, name="corpus-import"),
    path(
        "corpora/<id:corpus_id>/imports/<id:import_id>/dropped/",
        views.download_dropped,
        name="corpus-import-dropped",
    ),
]
