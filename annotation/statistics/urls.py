from django.urls import include, path

from annotation.statistics import api, views

_api = [
    path(
        "projects/<id:project_id>/progress/", api.figures, {"part": "progress"}, name="api-progress"
    ),
    path(
        "projects/<id:project_id>/agreement/",
        api.figures,
        {"part": "agreement"},
        name="api-agreement",
    ),
    path("projects/<id:project_id>/people/", api.figures, {"part": "people"}, name="api-people"),
    path(
        "projects/<id:project_id>/assistance/",
        api.figures,
        {"part": "assistance"},
        name="api-assistance",
    ),
    path("projects/<id:project_id>/waiting/", api.waiting),
    path("projects/<id:project_id>/work-done/", api.work_done),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/", views.project_page, name="project"),
    path("projects/<id:project_id>/requeue/", views.requeue, name="requeue"),
    path("projects/<id:project_id>/agreement/", views.agreement_page, name="agreement"),
    path("projects/<id:project_id>/people/", views.people_page, name="project-people"),
    path("projects/<id:project_id>/work-done/", views.work_done, name="work-done"),
    path("projects/<id:project_id>/members/", views.change_members, name="members"),
    path(
        "projects/<id:project_id>/members/<str:username>/withdraw/",
        views.withdraw,
        name="withdraw-answers",
    ),
]
