"""Logging in, and one's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UsernameField,
)
from django.forms import TextInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from baobian.accounts import passwords, services, throttling, tokens
from baobian.accounts.forms import FirstAdminForm, OwnPasswordForm
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.models import User


class LoginForm(AuthenticationForm):
    username = UsernameField(label=gettext_lazy("User name"), widget=TextInput({"autofocus": True}))

    def clean(self) -> dict[str, Any]:
        with errors_in(self):
            super().clean()
        return self.cleaned_data


class LogIn(views.LoginView):
    form_class = LoginForm
    template_name = "baobian/login.html"
    extra_context = {"needs_first_admin": lambda: services.setup_key() is not None}


class ChangePassword(views.RedirectURLMixin, views.PasswordChangeView):
    request: UserRequest
    template_name = "baobian/password.html"
    next_page = "projects"

    def get_form_class(self) -> Any:
        """A handed password was typed a moment ago, at the login."""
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
    throttling.forgive(user.username)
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
    return render(request, "baobian/setup.html", {"form": form})


@login_not_required
@never_cache
def reset_password(request: HttpRequest, key: str) -> HttpResponse:
    person, form = passwords.person_resetting(key), OwnPasswordForm(request)
    if form.is_valid():
        with errors_in(form):
            log_in(request, passwords.reset_password(key, form.cleaned_data["password"]))
            messages.success(request, _("Your password has been changed."))
            return redirect("projects")
    return render(request, "baobian/reset.html", {"form": form, "person": person})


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
    return render(request, "baobian/account.html", context)
