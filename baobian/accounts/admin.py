"""Django's admin: accounts here, and whatever an app's own `admin` module adds."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from baobian import audit
from baobian.accounts import services, throttling
from baobian.accounts.forms import AdminAccountForm, LoginForm
from baobian.errors import gettext_noop
from baobian.http import errors_as_messages
from baobian.models import User


class Site(admin.AdminSite):
    site_header = site_title = _("Baobian")
    enable_nav_sidebar = False
    login_form = LoginForm

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and request.user.is_superuser

    def get_urls(self) -> list[Any]:
        autodiscover_modules("admin")
        return super().get_urls()


site = Site()
User._meta.app_config.verbose_name = _("People")


@admin.register(User, site=site)
class AccountAdmin(UserAdmin):
    form = AdminAccountForm
    change_form_template = "admin/account_form.html"
    fieldsets = [
        (None, {"fields": ["username", "real_name", "password"]}),
        (None, {"fields": ["is_active", "is_organizer", "is_superuser"]}),
    ]
    list_display = [
        "username",
        "real_name",
        "is_active",
        "is_organizer",
        "is_superuser",
        "last_login",
    ]
    list_filter = ["is_active", "is_organizer", "is_superuser"]
    search_fields = ["username", "real_name"]
    actions = ["deactivate", "reactivate"]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody locks themselves out, so there is always an admin."""
        return ["is_active", "is_superuser"] if obj == request.user else []

    def save_model(self, request: Any, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.created_by, obj.has_handed_password = request.user, True
            obj.save()
            services.record_creation(request.user, obj)
            return
        before = User.objects.get(pk=obj.pk)
        changed = set(form.changed_data)
        obj.is_staff = obj.is_superuser
        if obj.organizes and {"is_organizer", "is_superuser"} & changed:
            services.detach_from_creator(obj)
        obj.save()
        if changed & {"username", "real_name"}:
            audit.record(request.user, services.RENAMED, old=before.title, new=obj.title)
        for switch, messages in services.SWITCHED.items():
            if switch in changed:
                audit.record(request.user, messages[getattr(obj, switch)], name=obj.title)
        if not obj.is_active:
            transaction.on_commit(lambda: services.release_assignments(obj))

    def user_change_password(self, request: Any, id: str, form_url: str = "") -> HttpResponse:
        """Django saves this form without `save_model`."""
        before = self.get_object(request, id)
        response = super().user_change_password(request, id, form_url)
        person = self.get_object(request, id)
        if request.method == "POST" and before and person and person.password != before.password:
            person.has_handed_password = person != request.user
            person.save(update_fields=["has_handed_password"])
            throttling.clear_failed_logins(person.username)
            message = (
                gettext_noop("Set a new password for %(name)s.")
                if person.has_usable_password()
                else gettext_noop("Removed the password of %(name)s.")
            )
            audit.record(request.user, message, name=person.title)
        return response

    @admin.action(description=_("Remove: deactivate, free their items and keep their answers"))
    def deactivate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        self._set_active(request, people, active=False)

    @admin.action(description=_("Let them log in again"))
    def reactivate(self, request: HttpRequest, people: QuerySet[User]) -> None:
        self._set_active(request, people, active=True)

    def _set_active(self, request: Any, people: QuerySet[User], *, active: bool) -> None:
        changed = 0
        for person in people.exclude(is_active=active):
            with errors_as_messages(request):
                services.set_active(request.user, person.pk, active=active)
                changed += 1
        self.message_user(request, _("Accounts changed: %(count)s.") % {"count": changed})
