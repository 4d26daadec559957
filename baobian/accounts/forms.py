from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserChangeForm, UsernameField
from django.utils.translation import gettext_lazy as _

from baobian.accounts.api import MAX_USERNAME_LENGTH
from baobian.fields import form_field
from baobian.forms import Form, KeepsOthersChanges
from baobian.http import UserRequest, errors_in
from baobian.models import User

_PASSWORD_HELP = _("At least 8 characters, and not a common one.")


def _password_field(label: Any, help_text: Any = "", *, required: bool = True) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(
        label=label, help_text=help_text, required=required, strip=False, widget=widget
    )


class LoginForm(AuthenticationForm):
    username = UsernameField(label=_("User name"), widget=forms.TextInput({"autofocus": True}))

    def clean(self) -> dict[str, Any]:
        with errors_in(self):
            super().clean()
        return self.cleaned_data


class NameForm(Form):
    real_name = form_field(User, "real_name", label=_("Real name"))


class RenameForm(KeepsOthersChanges, NameForm):
    def __init__(self, request: UserRequest, person: User) -> None:
        super().__init__(request)
        self.initial = {"real_name": person.real_name}


class GivenPasswordForm(Form):
    password = _password_field(
        _("New password"), _("Leave it empty to generate one."), required=False
    )


class OwnPasswordForm(Form):
    password = _password_field(_("Password"), _PASSWORD_HELP)
    repeated = _password_field(_("Password again"))

    def clean_repeated(self) -> None:
        if self.cleaned_data["repeated"] != self.cleaned_data.get("password"):
            raise forms.ValidationError(_("The two passwords differ."))


class FirstAdminForm(OwnPasswordForm):
    field_order = ["username"]
    username = UsernameField(label=_("User name"), max_length=MAX_USERNAME_LENGTH)


class SignUpForm(NameForm, FirstAdminForm):
    field_order = ["username", "real_name"]


class AccountForm(NameForm):
    field_order = ["username"]
    username = UsernameField(label=_("User name"), max_length=MAX_USERNAME_LENGTH)
    password = _password_field(
        _("Password"), _("At least 8 characters. They replace it at their first login.")
    )
    organizer = forms.BooleanField(
        label=_("Organizer"),
        help_text=_("May import corpora, create accounts and run projects."),
        required=False,
    )

    def __init__(self, request: UserRequest) -> None:
        super().__init__(request)
        if not request.user.is_superuser:
            del self.fields["organizer"]


class AdminAccountForm(KeepsOthersChanges, UserChangeForm):
    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self.instance.pk)
        if "username" in self.changed_data and others.filter(username__iexact=name).exists():
            raise forms.ValidationError(_("The name “%(name)s” is taken."), params={"name": name})
        return name
