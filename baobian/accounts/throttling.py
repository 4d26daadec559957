"""Limit logins and sign-ups across all web servers, without locking out a whole class."""

import hashlib
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from rest_framework.throttling import BaseThrottle

from baobian.errors import InputError, ThrottledError, gettext_noop
from baobian.models import LoginAttempt, User

WINDOW = timedelta(minutes=10)
# A whole class may share one address, and one address must not be able to lock a person out.
MAX_FAILURES = {("name", "address"): 10, ("name",): 100, ("address",): 300}
MAX_SIGN_UPS = 30


def too_many() -> ThrottledError:
    message = gettext_noop("Too many attempts. Try again in %(minutes)s minutes.")
    return ThrottledError(message, minutes=WINDOW.seconds // 60)


class ThrottledBackend(ModelBackend):
    def authenticate(
        self,
        request: Any,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> User | None:
        if request is None:
            return super().authenticate(request, username, password, **others)
        # People type passwords into the name field, so only its digest is kept.
        who = {"name": _digest(username or ""), "address": _digest(_address_of(request))}
        _count_attempt(who, MAX_FAILURES)
        if user := AllowAllUsersModelBackend().authenticate(request, username, password, **others):
            LoginAttempt.objects.filter(**who).delete()
            if not user.is_active:  # Told only to someone who knows the password.
                raise InputError(gettext_noop("This account is deactivated. Ask your organizer."))
        return user


def count_sign_up(request: HttpRequest, form: str, *, expected: int = 0) -> None:
    """Call it outside any transaction, so that a refused sign-up counts too.

    Each `form` has its own count for an address. The limit is raised by `expected` people.
    """
    who = {"name": "", "address": _digest(f"{form} {_address_of(request)}")}
    _count_attempt(who, {("address",): MAX_SIGN_UPS + expected})


def clear_failed_logins(username: str) -> None:
    LoginAttempt.objects.filter(name=_digest(username)).delete()


def _count_attempt(who: dict[str, str], limits: Mapping[tuple[str, ...], int]) -> None:
    """Before the slow check, so that guesses sent in parallel all count."""
    with transaction.atomic():
        LoginAttempt.objects.filter(created_at__lt=timezone.now() - WINDOW).delete()
        for fields, most in limits.items():
            if LoginAttempt.objects.filter(**{name: who[name] for name in fields}).count() >= most:
                raise too_many()
        LoginAttempt.objects.create(**who)


def _address_of(request: HttpRequest) -> str:
    return BaseThrottle().get_ident(request) or ""  # type: ignore[arg-type]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
