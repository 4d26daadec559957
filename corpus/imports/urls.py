from django.urls import include, path

from corpus.imports import api, views

_api = [
    path("", api.corpora),
    path("preview/", api.preview),
    path("<id:corpus_id>/", api.corpus),
    path("<id:corpus_id>/imports/", api.imports),
    path("<id:corpus_id>/imports/<id:import_id>/", api.report),
    path("<id:corpus_id>/imports/<id:import_id>/dropped/", api.dropped),
]

_pages = [
    path("", views.corpora, name="corpora"),
    path("import/", views.import_corpus, name="import-corpus"),
    path("import/preview/", views.preview, name="import-preview"),
    path("<id:corpus_id>/imports/", views.imports, name="corpus-imports"),
    path("<id:corpus_id>/imports/<id:import_id>/", views.report, name="corpus-import"),
    path(
        "<id:corpus_id>/imports/<id:import_id>/dropped/",
        views.download_dropped,
        name="corpus-import-dropped",
    ),
]

urlpatterns = [
    path("api/v1/corpora/", include(_api)),
    path("corpora/", include(_pages)),
]
