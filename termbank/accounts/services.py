"""One-time links, which stand in for a mail server: the first admin, invitations and password resets."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from aligner.errors import UserError
from termbank.accounts.locking_out import end_access
from termbank.accounts.models import Link, digest
from termbank.banks.access import banks_for, with_role
from termbank.banks.models import Bank, Membership
from termbank.wording import gettext as _

LIFETIMES = {
    Link.Kind.FIRST_START: timedelta(days=7),
    Link.Kind.INVITATION: timedelta(days=7),
    Link.Kind.RESET: timedelta(days=1),
}


def _issue(kind: Link.Kind, **fields: Any) -> str:
    key = secrets.token_urlsafe(24)
    Link.objects.filter(expires_at__lte=timezone.now()).delete()
    Link.objects.create(kind=kind, digest=digest(key), expires_at=timezone.now() + LIFETIMES[kind], **fields)
    # In the query, not the path: Django logs the path of a request that fails.
    return f"{reverse(f'accounts:{kind.value}')}?key={key}"


def full_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_start_path() -> str | None:
    """The path of a link that creates the first admin, or None once there is one."""
    return None if has_admin() else _issue(Link.Kind.FIRST_START)


def invitation_path(*, bank: Bank, role: str, label: str, created_by: User) -> str:
    return _issue(Link.Kind.INVITATION, bank=bank, role=role, label=label, created_by=created_by)


@transaction.atomic
def reset_path(user: User, *, created_by: User | None = None) -> str:
    """A blocked account loses its password at once, so that unblocking it cannot let the old one in."""
    Link.objects.filter(kind=Link.Kind.RESET, user=user).delete()
    User.objects.filter(pk=user.pk, is_active=False).update(password=make_password(None))
    return _issue(Link.Kind.RESET, user=user, created_by=created_by)


def find_link(kind: Link.Kind, key: str) -> Link | None:
    """A link works only while its maker could still make it."""
    link = (
        Link.objects.open().filter(kind=kind, digest=digest(key)).select_related("bank", "user", "created_by").first()
    )
    if link is None:
        return None
    if kind == Link.Kind.FIRST_START:
        return None if has_admin() else link
    maker = link.created_by
    if maker is None:
        return link
    if kind == Link.Kind.RESET:
        return link if maker.is_active and maker.is_superuser else None
    bank = banks_for(maker).filter(invitations=link).first()
    return link if maker.is_active and bank and with_role(bank).can_manage else None


def link_at(kind: Link.Kind, path: str) -> Link | None:
    return find_link(kind, path.partition("?key=")[2]) if path else None


@transaction.atomic
def redeem(link: Link, user: User) -> None:
    """Save `user`, who may be new, and give them what the link stands for. Of two who try at once, one succeeds."""
    spent = (
        Link.objects.filter(kind=link.kind) if link.kind == Link.Kind.FIRST_START else Link.objects.filter(pk=link.pk)
    )
    if not spent.delete()[0]:
        raise UserError(_("This link has already been used."))
    if link.kind == Link.Kind.RESET:
        user.save(update_fields=["password"])
        end_access(user)
        return
    user.is_superuser |= link.kind == Link.Kind.FIRST_START
    user.save()
    if link.bank:
        Membership.objects.update_or_create(bank=link.bank, user=user, defaults={"role": link.role})


def find_user(name: str) -> User | None:
    """Names are told apart without regard to case."""
    name = User.normalize_username(name.strip())
    return User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
