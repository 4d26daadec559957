from django.urls import include, path

from annotation.items import api, views

_api = [
    path("projects/<id:project_id>/items/", api.items),
    path("projects/<id:project_id>/reopen/", api.reopen),
    path("projects/<id:project_id>/checks/", api.checks),
    path("projects/<id:project_id>/requeue/", api.requeue),
    path("projects/<id:project_id>/members/<str:username>/withdraw/", api.withdraw),
    path("items/<id:item_id>/history/", api.item),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("projects/<id:project_id>/items/", views.items, name="items"),
    *(
        path(
            f"projects/<id:project_id>/items/{change}/",
            views.change,
            {"change": change},
            name=f"{change}-items",
        )
        for change in ("reopen", "requeue", "check", "uncheck")
    ),
    path("items/<id:item_id>/", views.item, name="item"),
]
