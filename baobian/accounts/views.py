"""Logging in, one's own account, and the pages that manage other people's."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from baobian.accounts import passwords, services, throttling, tokens
from baobian.accounts.access import people_managed_by, person_to_manage
from baobian.accounts.api import new_reset_link
from baobian.accounts.forms import (
    AccountForm,
    FirstAdminForm,
    GivenPasswordForm,
    LoginForm,
    OwnPasswordForm,
    RenameForm,
)
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.models import User
from baobian.paging import paginate
from baobian.stamps import stamp

_PEOPLE_PER_PAGE = 100


class LogIn(views.LoginView):
    form_class = LoginForm
    template_name = "baobian/accounts/login.html"
    extra_context = {"needs_first_admin": lambda: services.setup_key() is not None}


class ChangePassword(views.RedirectURLMixin, views.PasswordChangeView):
    request: UserRequest
    template_name = "baobian/accounts/password.html"
    next_page = "projects"

    def get_form_class(self) -> Any:
        """A temporary password was just typed at the login, so it is not asked for again."""
        return SetPasswordForm if self.request.user.has_handed_password else PasswordChangeForm

    def form_valid(self, form: Any) -> HttpResponse:
        with errors_in(form):
            passwords.choose_password(self.request.user, form.cleaned_data["new_password1"])
            update_session_auth_hash(self.request, self.request.user)
            messages.success(self.request, _("Your password has been changed."))
            return redirect(self.get_success_url())
        return self.form_invalid(form)


def log_in(request: HttpRequest, user: User) -> None:
    """For someone who has just chosen their password."""
    throttling.clear_failed_logins(user.username)
    login(request, user)


@login_not_required
def setup(request: HttpRequest, key: str) -> HttpResponse:
    services.check_setup_key(key)
    form = FirstAdminForm(request)
    if form.is_valid():
        with errors_in(form):
            data = form.cleaned_data
            log_in(request, services.create_first_admin(key, data["username"], data["password"]))
            return redirect("projects")
    return render(request, "baobian/accounts/setup.html", {"form": form})


@login_not_required
@never_cache
def reset_password(request: HttpRequest, key: str) -> HttpResponse:
    person, form = passwords.person_resetting(key), OwnPasswordForm(request)
    if form.is_valid():
        with errors_in(form):
            log_in(request, passwords.reset_password(key, form.cleaned_data["password"]))
            messages.success(request, _("Your password has been changed."))
            return redirect("projects")
    return render(request, "baobian/accounts/reset.html", {"form": form, "person": person})


@never_cache
def account(request: UserRequest) -> HttpResponse:
    if "revoke" in request.POST:
        tokens.revoke_tokens(request.user)
        return redirect("account")
    key = None
    if "issue" in request.POST:
        with errors_as_messages(request):
            key = tokens.issue_token(request.user)
    context = {"key": key, "token_count": tokens.live_tokens(request.user).count()}
    return render(request, "baobian/accounts/account.html", context)


def people(request: UserRequest) -> HttpResponse:
    found = services.find_people(request.user, request.GET.get("q", ""))
    form = AccountForm(request)
    if form.is_valid():
        with errors_in(form):
            user = services.create_account(request.user, **form.cleaned_data)
            messages.success(request, _("%(name)s can now log in.") % {"name": user.title})
            return redirect("people")
    context = {
        "form": form,
        "page": paginate(request, found, _PEOPLE_PER_PAGE),
        "managed": set(people_managed_by(request.user).values_list("pk", flat=True)),
    }
    return render(request, "baobian/accounts/people.html", context)


@require_safe
def person(request: UserRequest, user_id: int) -> HttpResponse:
    return _person_page(request, user_id)


@require_POST
def rename(request: UserRequest, user_id: int) -> HttpResponse:
    form = RenameForm(request, person_to_manage(request.user, user_id))
    if not form.is_valid():
        return _person_page(request, user_id, name_form=form)
    services.set_real_name(request.user, user_id, form.cleaned_data["real_name"])
    messages.success(request, _("The name has been saved."))
    return redirect("person", user_id)


@require_POST
@never_cache
def set_password(request: UserRequest, user_id: int) -> HttpResponse:
    form, generated = GivenPasswordForm(request), None
    if form.is_valid():
        with errors_in(form):
            given, seen = form.cleaned_data["password"], request.POST.get("seen")
            generated = passwords.set_password(request.user, user_id, given, seen=seen)
            if given:
                messages.success(request, _("The password has been changed."))
                return redirect("person", user_id)
    return _person_page(request, user_id, form=form, password=generated)


@require_POST
@never_cache
def reset_link(request: UserRequest, user_id: int) -> HttpResponse:
    with errors_as_messages(request):
        return _person_page(request, user_id, link=new_reset_link(request, request.user, user_id))
    return redirect("person", user_id)


@require_POST
def set_active(request: UserRequest, user_id: int) -> HttpResponse:
    with errors_as_messages(request):
        services.set_active(request.user, user_id, active="activate" in request.POST)
        return redirect("person", user_id)
    return redirect("people")


@require_POST
def set_organizer(request: UserRequest, user_id: int) -> HttpResponse:
    services.set_organizer(request.user, user_id, organizer="promote" in request.POST)
    return redirect("person", user_id)


def _person_page(request: UserRequest, user_id: int, **shown: object) -> HttpResponse:
    person = person_to_manage(request.user, user_id)
    forms = {"form": GivenPasswordForm(request), "name_form": RenameForm(request, person)}
    for form in forms.values():  # The one that was posted comes with `shown`.
        form.is_bound = False
    context = {"person": person, "seen": stamp(person.password), **forms}
    return render(request, "baobian/accounts/person.html", context | shown)
