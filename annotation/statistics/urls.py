from django.urls import include, path

from annotation.statistics import api, views

_api = [
    path("progress/", api.progress, name="api-progress"),
    path("agreement/", api.agreement, name="api-agreement"),
    path("people/", api.people, name="api-people"),
    path("models/", api.models, name="api-models"),
    path("assistance/", api.assistance, name="api-assistance"),
    path("waiting/", api.pending_actions),
    path("work-done/", api.work_done),
]

_pages = [
    path("", views.project_page, name="project"),
    path("requeue/", views.requeue, name="requeue"),
    path("agreement/", views.agreement_page, name="agreement"),
    path("people/", views.people_page, name="project-people"),
    path("models/", views.models_page, name="project-models"),
    path("work-done/", views.work_done, name="work-done"),
    path("members/", views.change_members, name="members"),
    path("members/<str:username>/withdraw/", views.withdraw, name="withdraw-answers"),
]

urlpatterns = [
    path("api/v1/projects/<id:project_id>/", include(_api)),
    path("projects/<id:project_id>/", include(_pages)),
]
