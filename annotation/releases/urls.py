from django.urls import include, path

from annotation.releases import api, views

_api = [
    path("projects/<id:project_id>/releases/", api.releases),
    path("projects/<id:project_id>/releases/<id:number>/", api.release),
    path(
        "projects/<id:project_id>/releases/<id:number>/archive/",
        api.archive,
        name="release-archive",
    ),
    path("projects/<id:project_id>/releases/<id:number>/rows/", api.rows, name="release-rows"),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/releases/", views.releases, name="releases"),
    path("projects/<id:project_id>/releases/<id:number>/", views.release_page, name="release"),
]
