from django.urls import include, path

from annotation.releases import api, views

_api = [
    path("", api.releases),
    path("<id:number>/", api.release),
    path("<id:number>/archive/", api.archive, name="release-archive"),
    path("<id:number>/rows/", api.rows, name="release-rows"),
]

_pages = [
    path("", views.releases, name="releases"),
    path("<id:number>/", views.release_page, name="release"),
]

urlpatterns = [
    path("api/v1/projects/<id:project_id>/releases/", include(_api)),
    path("projects/<id:project_id>/releases/", include(_pages)),
]
