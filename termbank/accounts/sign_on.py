"""Single sign-on through OpenID Connect: the provider, and the account that goes with its answer."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from aligner.errors import UserError
from termbank.accounts.models import Identity
from termbank.accounts.services import find_user, full_url
from termbank.wording import gettext as _

log = logging.getLogger(__name__)

NAMES = ("preferred_username", "email", "name")


@cache
def _client(issuer: str, client_id: str, secret: str) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": 10},
    )


@contextmanager
def _provider() -> Iterator[Any]:
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield _client(*settings.SIGN_ON)
    except RequestException as error:
        log.warning("The single sign-on provider cannot be used (%s)", type(error).__name__)
        raise UserError(_("The single sign-on provider cannot be reached. Try again, or tell an admin.")) from error
    except (AuthlibBaseError, JoseError) as error:
        log.warning("A single sign-on was refused (%s, %r)", type(error).__name__, str(error.error)[:40])
        raise _refused() from error


def _refused() -> UserError:
    return UserError(_("Single sign-on was refused, or took too long. Try again."))


def leave_for_provider(request: HttpRequest) -> HttpResponse:
    with _provider() as provider:
        return provider.authorize_redirect(request, full_url(request, reverse("accounts:signed-on")))


def verified_claims(request: HttpRequest) -> dict[str, Any]:
    """The library checks the state, the nonce, the signature, the expiry and these."""
    issuer, client_id, _secret = settings.SIGN_ON
    required = {
        "iss": {"essential": True, "values": [issuer, f"{issuer}/"]},
        "aud": {"essential": True, "values": [client_id]},
        "sub": {"essential": True},
    }
    with _provider() as provider:
        token = provider.authorize_access_token(request, claims_options=required)
        if "id_token" not in token:
            raise _refused()
        claims = dict(token["userinfo"])
        if not any(map(claims.get, NAMES)) and "userinfo_endpoint" in provider.server_metadata:
            return dict(provider.userinfo(token=token)) | claims
        return claims


def account_for(claims: Mapping[str, Any]) -> User:
    """A newcomer gets an account of their own, with no password and no bank."""
    known = Identity.objects.filter(**_identity(claims)).select_related("user")
    if not known.exists():
        try:
            with transaction.atomic():
                Identity.objects.create(user=User.objects.create_user(_free_name(claims)), **_identity(claims))
        except IntegrityError:  # another tab, or a namesake, at this very moment
            raise _refused() from None
    user = known.get().user
    if not user.is_active:
        raise UserError(_("Your account is blocked. An admin of this installation can unblock it."))
    return user


@transaction.atomic
def connect(user: User, claims: Mapping[str, Any]) -> None:
    """For someone who has just proved both. An account that they made by signing on too early gives way, if unused."""
    identity, _new = Identity.objects.get_or_create(**_identity(claims), defaults={"user": user, "connected": True})
    if (other := identity.user) != user:
        if other.is_superuser or not other.is_active or other.has_usable_password() or other.memberships.exists():
            raise UserError(
                _("That single sign-on already belongs to the account “%(name)s”.") % {"name": other.username}
            )
        identity.user, identity.connected = user, True
        identity.save()


def _identity(claims: Mapping[str, Any]) -> dict[str, str]:
    return {"issuer": settings.SIGN_ON[0], "subject": str(claims["sub"])}


def _free_name(claims: Mapping[str, Any]) -> str:
    given = User.normalize_username(str(next(filter(None, map(claims.get, NAMES)), "")))
    base = re.sub(r"[^\w.@+-]+", "-", given)[:140].strip("-") or "user"
    names = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(name for name in names if not find_user(name))
