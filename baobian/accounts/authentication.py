from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from baobian.accounts.tokens import user_of_token
from baobian.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := user_of_token(key)):
            raise AuthenticationFailed(_("The token is not valid. Ask for a new one."))
        return user, None
