import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request

from termbank.accounts.models import digest
from termbank.api.models import Token
from termbank.wording import gettext as _

_USE_PRECISION = timedelta(minutes=5)  # so that reading does not write on every request


def create_token(user: User, *, name: str, read_only: bool = False) -> str:
    """Gives the key, which cannot be had again."""
    key = f"tb_{secrets.token_hex(24)}"
    Token.objects.create(user=user, name=name, read_only=read_only, digest=digest(key), ending=key[-4:])
    return key


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(digest=digest(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed(_("This token is not valid, or has been revoked."))
        now = timezone.now()
        if token.used_at is None or now - token.used_at > _USE_PRECISION:
            Token.objects.filter(pk=token.pk).update(used_at=now)
        return token.user, token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A token from the page “API tokens”."}


class TokenAllows(IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        self.message = _("This token can only read.")
        reading = request.method in SAFE_METHODS or getattr(view, "only_reads", False)
        return super().has_permission(request, view) and (reading or not getattr(request.auth, "read_only", False))
