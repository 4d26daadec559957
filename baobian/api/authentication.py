from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from baobian.accounts.tokens import holder_of
from baobian.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := holder_of(key)):
            raise AuthenticationFailed(_("The token is not valid. Ask for a new one."))
        return user, None


def identity_of(user: User) -> str:
    """Ids start again in a new data folder at the same address, so an id is not enough."""
    return f"{user.pk}:{user.date_joined.timestamp():.0f}"


def require_page_owner(request: Request) -> None:
    """A browser's tabs share one login, so a page says whom it was made for."""
    owner, user = request.META.get("HTTP_X_PAGE_OWNER"), request.user
    if owner and isinstance(user, User) and owner != identity_of(user):
        detail = _("Someone else is now logged in in this browser.")
        raise AuthenticationFailed({"detail": detail, "code": "other_user"})
