"""Who sent a request, known from its headers before its body is read or a view runs."""

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.http import parse_cookie

from termbank.accounts.models import digest
from termbank.api.models import Token
from termbank.logs import KEY_PATTERN
from termbank.tools.models import Key


def token_holder(authorization: str) -> int | None:
    """The user's id."""
    match authorization.split():
        case [scheme, key] if scheme.lower() == "bearer":
            tokens = Token.objects.filter(digest=digest(key), user__is_active=True)
            return tokens.values_list("user_id", flat=True).first()
    return None


def key_in(path: str) -> tuple[int, str] | None:
    """The maker and the purpose of the key that an address holds."""
    if found := KEY_PATTERN.search(path):
        return Key.objects.filter(digest=digest(found[0])).values_list("user_id", "purpose").first()
    return None


def has_credentials(authorization: str, cookies: str) -> bool:
    key = parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME, "")
    return token_holder(authorization) is not None or (key.isalnum() and SESSION_KEY in SessionStore(key))
