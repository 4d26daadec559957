from django.urls import include, path

from annotation.projects import api, views

_api = [
    path("projects/", api.projects),
    path("projects/<id:project_id>/", api.project),
    path("projects/<id:project_id>/members/", api.members),
    path("projects/<id:project_id>/members/<str:username>/", api.member),
    path("projects/<id:project_id>/new-documents/", api.new_documents),
    path("projects/<id:project_id>/topics/", api.topics),
    path("projects/<id:project_id>/pairs/", api.pairs),
    path("projects/<id:project_id>/log/", api.log),
    path("log/", api.log),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("", views.projects, name="projects"),
    path("projects/new/", views.new_project, name="new-project"),
    path("projects/<id:project_id>/settings/", views.settings_page, name="project-settings"),
    path("projects/<id:project_id>/settings/state/", views.set_state, name="project-state"),
    path("projects/<id:project_id>/settings/grow/", views.add_documents, name="grow-project"),
    path("projects/<id:project_id>/settings/pairs/", views.pairs_page, name="project-pairs"),
    path("projects/<id:project_id>/settings/delete/", views.delete, name="delete-project"),
    path("projects/<id:project_id>/log/", views.log, name="project-log"),
    path("log/", views.log, name="site-log"),
]
