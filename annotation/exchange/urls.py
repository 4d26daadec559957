from django.urls import include, path

from annotation.exchange import api, views

_api = [
    path("projects/<id:project_id>/export/", api.export, name="export"),
    path("projects/<id:project_id>/labels/", api.labels),
    path("projects/from-labels/", api.from_labels),
    path("corpora/<id:corpus_id>/export/", api.export_corpus, name="api-corpus-export"),
    path("transfers/<id:transfer_id>/", api.transfer, name="api-transfer"),
    path("transfers/<id:transfer_id>/left-out/", api.left_out, name="left-out"),
    path("formats/", api.formats),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/exchange/", views.exchange, name="exchange"),
    path("projects/from-labels/", views.new_from_labels, name="new-from-labels"),
    path("corpora/<id:corpus_id>/export/", views.corpus_export, name="corpus-export"),
    path("transfers/<id:transfer_id>/again/", views.import_again, name="import-again"),
]
