from django.urls import include, path

from annotation.items import api, views

_api = [
    path("projects/<id:project_id>/requeue/", api.requeue),
    path("projects/<id:project_id>/members/<str:username>/withdraw/", api.withdraw),
    path("projects/<id:project_id>/items/", api.items),
    path("projects/<id:project_id>/reopen/", api.reopen),
    path("projects/<id:project_id>/checks/", api.checks),
    path("items/<id:item_id>/history/", api.item),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/items/", views.items, name="items"),
    path(
        "projects/<id:project_id>/items/reopen/",
        views.change,
        {"change": "reopen"},
        name="reopen-items",
    ),
    path(
        "projects/<id:project_id>/items/requeue/",
        views.change,
        {"change": "requeue"},
        name="requeue-items",
    ),
    path(
        "projects/<id:project_id>/items/check/",
        views.change,
        {"change": "check"},
        name="check-items",
    ),
    path(
        "projects/<id:project_id>/items/uncheck/",
        views.change,
        {"change": "uncheck"},
        name="uncheck-items",
    ),
    path("items/<id:item_id>/", views.item, name="item"),
]
