from django.urls import include, path

urlpatterns = [
    path("", include("corpus.imports.urls")),
    path("", include("corpus.documents.urls")),
    path("", include("corpus.duplicates.urls")),
    path("", include("corpus.subsets.urls")),
]
