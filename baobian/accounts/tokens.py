"""API tokens. One works until it is revoked, the password changes or the account is deactivated."""

import hashlib
import secrets
from typing import cast

from django.db.models import QuerySet
from django.utils import timezone

from baobian.accounts.throttling import WINDOW, too_many
from baobian.db import select
from baobian.models import Token, User

MAX_NEW_TOKENS = 100
_BY_DIGEST = "FROM baobian_token JOIN baobian_user ON baobian_user.id = user_id WHERE digest = %s"


def issue_token(user: User) -> str:
    if user.tokens.filter(created_at__gt=timezone.now() - WINDOW).count() >= MAX_NEW_TOKENS:
        raise too_many()
    key = secrets.token_hex(20)
    Token.objects.create(digest=_digest(key), user=user, password_stamp=_digest(user.password))
    return key


def live_tokens(user: User) -> QuerySet[Token]:
    return user.tokens.filter(password_stamp=_digest(user.password))


def revoke_tokens(user: User) -> None:
    user.tokens.all().delete()


def user_of_token(key: str) -> User | None:
    for token, user in select((Token, User), _BY_DIGEST, [_digest(key)]):
        if user.is_active and token.password_stamp == _digest(user.password):
            return cast(User, user)
    return None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
