from django.urls import include, path

from annotation.documents import api, views

_api = [
    path("corpora/<id:corpus_id>/documents/<id:position>/", api.document),
    path("corpora/<id:corpus_id>/documents/<id:position>/split/", api.split),
    path("projects/<id:project_id>/gold-statistics/", api.gold_statistics),
]

_pages = [
    path("documents/<id:position>/", views.document_page, name="document"),
    path("statistics/", views.corpus_statistics, name="corpus-statistics"),
    path("statistics/<id:project_id>/", views.gold_statistics, name="gold-statistics"),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("corpora/<id:corpus_id>/", include(_pages)),
]
