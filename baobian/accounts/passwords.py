"""Passwords without e-mail: generated for a list, set by an organizer, or chosen through a link."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.crypto import get_random_string

from baobian import audit
from baobian.accounts.access import people_managed_by, person_to_manage
from baobian.accounts.throttling import clear_failed_logins
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from baobian.stamps import require_unchanged

# No characters that are easily misread on paper: no 0, 1, i, l or o.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_RESET_KEY = re.compile(r"([0-9]{1,18})-([0-9]{1,18})-([0-9a-z-]+)")


def generate_password() -> str:
    """59 random bits."""
    return "-".join(get_random_string(4, _ALPHABET) for _ in range(3))


def check_strength(password: str, user: User) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError("%(cause)s", cause=" ".join(error.messages)) from error


def hash_list(passwords: Sequence[str]) -> list[str]:
    """hashlib releases the GIL, so the threads use every core."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(make_password, passwords))


def set_password(actor: User, user_id: int, password: str = "", *, seen: str | None = None) -> str:
    """Generates a password if none is given."""
    person, password = person_to_manage(actor, user_id), password or generate_password()
    require_unchanged(seen, person.password)
    check_strength(password, person)
    set_temporary_password(actor, person, make_password(password))
    return password


@transaction.atomic
def set_temporary_password(actor: User, person: User, hashed: str) -> None:
    """Ends the person's logins, tokens and reset links. The caller has checked permission."""
    _replace(person, hashed, is_handed=True)
    audit.record(actor, gettext_noop("Set a new password for %(name)s."), name=person.title)


def choose_password(person: User, password: str) -> None:
    """The caller knows that the person themselves is asking."""
    check_strength(password, person)
    if person.has_handed_password and check_password(password, person.password):
        raise InputError(gettext_noop("This is the password that you were given. Choose another."))
    _replace(person, make_password(password), is_handed=False)


def _replace(person: User, hashed: str, *, is_handed: bool) -> None:
    """Hashing is slow, so refuse if someone else has set a password in the meantime."""
    unchanged = User.objects.filter(pk=person.pk, password=person.password)
    if not unchanged.update(password=hashed, has_handed_password=is_handed):
        message = gettext_noop("The password of %(name)s was changed just now. Try again.")
        raise ConflictError(message, name=person.title)
    person.password, person.has_handed_password = hashed, is_handed
    clear_failed_logins(person.username)


def issue_reset_key(actor: User, user_id: int) -> str:
    person = person_to_manage(actor, user_id)
    if not person.is_active:
        raise InputError(gettext_noop("Reactivate the account first."))
    audit.record(actor, gettext_noop("Made a password link for %(name)s."), name=person.title)
    return f"{person.pk}-{actor.pk}-{_tokens_from(actor).make_token(person)}"


def person_resetting(key: str) -> User:
    """Checks the issuer's permission again, as the person may have been promoted meanwhile."""
    if (parts := _RESET_KEY.fullmatch(key)) and (
        issuer := User.objects.filter(pk=parts[2]).first()
    ):
        person = people_managed_by(issuer).filter(pk=parts[1], is_active=True).first()
        if person and _tokens_from(issuer).check_token(person, parts[3]):
            return person
    raise Http404


def reset_password(key: str, password: str) -> User:
    person = person_resetting(key)
    choose_password(person, password)
    audit.record(person, gettext_noop("Chose a new password through a link."))
    return person


def _tokens_from(issuer: User) -> PasswordResetTokenGenerator:
    tokens = PasswordResetTokenGenerator()
    tokens.key_salt = f"baobian.reset.{issuer.pk}"
    return tokens
