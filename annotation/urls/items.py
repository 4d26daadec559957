"""Items, the audit log, and the ways to make accounts that involve projects or tables."""

from django.urls import path

from annotation.api import enrolling as enrolling_api
from annotation.api import items as items_api
from annotation.api import log as log_api
from annotation.services.browsing import CHANGES
from annotation.views import enrolling, items, log

urlpatterns = [
    path("api/v1/projects/<id:project_id>/items/", items_api.items),
    path("api/v1/projects/<id:project_id>/reopen/", items_api.reopen),
    path("api/v1/projects/<id:project_id>/checks/", items_api.checks),
    path("api/v1/items/<id:item_id>/history/", items_api.item),
    path("projects/<id:project_id>/items/", items.items, name="items"),
    *(
        path(
            f"projects/<id:project_id>/items/{change}/",
            items.change,
            {"change": change},
            name=f"{change}-items",
        )
        for change in CHANGES
    ),
    path("items/<id:item_id>/", items.item, name="item"),
    path("api/v1/projects/<id:project_id>/log/", log_api.log),
    path("api/v1/log/", log_api.log),
    path("projects/<id:project_id>/log/", log.log, name="project-log"),
    path("log/", log.log, name="site-log"),
    path("api/v1/users/class-list/", enrolling_api.class_list),
    path("api/v1/users/class-list/reset/", enrolling_api.reset_list),
    path("api/v1/invitations/", enrolling_api.invitations),
    path("api/v1/invitations/<id:invitation_id>/", enrolling_api.invitation),
    path("people/class-list/", enrolling.class_list, name="class-list"),
    path("people/class-list/passwords/", enrolling.password_sheet, name="password-sheet"),
    path("people/class-list/reset/", enrolling.reset_list, name="reset-list"),
    path("people/invitations/", enrolling.invitations, name="invitations"),
    path(
        "people/invitations/<id:invitation_id>/revoke/", enrolling.revoke, name="revoke-invitation"
    ),
    path("join/<str:key>/", enrolling.join, name="join"),
]
