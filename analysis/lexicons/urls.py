from django.urls import include, path

from analysis.lexicons import api, views

_api = [
    path("projects/<id:project_id>/lexicon/", api.from_gold),
    path("lexicons/", api.lexicons),
    path("lexicons/builtin/", api.builtin),
    path("lexicons/builtin/words/", api.builtin_words),
    path("lexicons/builtin/export/", api.export, name="export-lexicon"),
    path("lexicons/builtin/copy/", api.copy),
    path("lexicons/<id:lexicon_id>/", api.lexicon),
    path("lexicons/<id:lexicon_id>/words/", api.words),
    path("lexicons/<id:lexicon_id>/export/", api.export, name="export-lexicon"),
    path("lexicons/<id:lexicon_id>/copy/", api.copy),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("lexicons/", views.lexicons, name="lexicons"),
    path("lexicons/builtin/", views.lexicon_page, name="builtin-lexicon"),
    path("lexicons/builtin/copy/", views.copy, name="copy-lexicon"),
    path("lexicons/<id:lexicon_id>/", views.lexicon_page, name="lexicon"),
    path("lexicons/<id:lexicon_id>/copy/", views.copy, name="copy-lexicon"),
    path("lexicons/<id:lexicon_id>/rename/", views.rename, name="rename-lexicon"),
    path("lexicons/<id:lexicon_id>/delete/", views.delete, name="delete-lexicon"),
    path("projects/<id:project_id>/lexicon/", views.from_gold, name="gold-lexicon"),
]
