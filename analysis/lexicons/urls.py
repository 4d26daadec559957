from django.urls import include, path

from analysis.lexicons import api, views

_pages = [
    path("", views.lexicons, name="lexicons"),
    path("builtin/", views.lexicon_page, name="builtin-lexicon"),
    path("builtin/copy/", views.copy, name="copy-lexicon"),
    path("<id:lexicon_id>/", views.lexicon_page, name="lexicon"),
    path("<id:lexicon_id>/copy/", views.copy, name="copy-lexicon"),
    path("<id:lexicon_id>/rename/", views.rename, name="rename-lexicon"),
    path("<id:lexicon_id>/delete/", views.delete, name="delete-lexicon"),
]
_api = [
    path("", api.lexicons),
    path("builtin/", api.builtin),
    path("builtin/words/", api.builtin_words),
    path("builtin/export/", api.export, name="export-lexicon"),
    path("builtin/copy/", api.copy),
    path("<id:lexicon_id>/", api.lexicon),
    path("<id:lexicon_id>/words/", api.words),
    path("<id:lexicon_id>/export/", api.export, name="export-lexicon"),
    path("<id:lexicon_id>/copy/", api.copy),
]

urlpatterns = [
    path("lexicons/", include(_pages)),
    path("projects/<id:project_id>/lexicon/", views.from_gold, name="gold-lexicon"),
    path("api/v1/projects/<id:project_id>/lexicon/", api.from_gold),
    path("api/v1/lexicons/", include(_api)),
]
