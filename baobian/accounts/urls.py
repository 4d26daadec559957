from django.contrib.auth.views import LogoutView
from django.urls import include, path

from baobian.accounts import api, views

_api = [
    path("token/", api.token),
    path("tokens/", api.tokens),
    path("users/", api.users),
    path("users/<id:user_id>/", api.user),
    path("users/<id:user_id>/password/", api.password),
    path("users/<id:user_id>/reset-link/", api.reset_link),
]

urlpatterns = [
    path("api/v1/", include(_api)),
    path("login/", views.LogIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", views.account, name="account"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("reset/<str:key>/", views.reset_password, name="reset-password"),
    path("setup/<str:key>/", views.setup, name="setup"),
    path("people/", views.people, name="people"),
    path("people/<id:user_id>/", views.person, name="person"),
    path("people/<id:user_id>/name/", views.rename, name="rename-person"),
    path("people/<id:user_id>/password/", views.set_password, name="set-password"),
    path("people/<id:user_id>/reset-link/", views.reset_link, name="reset-link"),
    path("people/<id:user_id>/active/", views.set_active, name="set-active"),
    path("people/<id:user_id>/organizer/", views.set_organizer, name="set-organizer"),
]
