from django.urls import include, path

from annotation.team import api, views

_api = [
    path("users/class-list/", api.class_list),
    path("users/class-list/reset/", api.reset_list),
    path("invitations/", api.invitations),
    path("invitations/<id:invitation_id>/", api.invitation),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("people/class-list/", views.class_list, name="class-list"),
    path("people/class-list/passwords/", views.password_sheet, name="password-sheet"),
    path("people/class-list/reset/", views.reset_list, name="reset-list"),
    path("people/invitations/", views.invitations, name="invitations"),
    path("people/invitations/<id:invitation_id>/revoke/", views.revoke, name="revoke-invitation"),
    path("join/<str:key>/", views.join, name="join"),
]
