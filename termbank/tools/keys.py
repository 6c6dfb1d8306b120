"""Making, finding and revoking the keys that go into other programs' settings."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.accounts.models import digest
from termbank.banks.access import get_bank
from termbank.banks.models import Bank, Role
from termbank.exports.exporting import file_name
from termbank.exports.scope import Scope
from termbank.formats.writers import get_profile
from termbank.logs import KEY_PREFIX
from termbank.tools.models import Key
from termbank.wording import gettext as _

Purpose = Key.Purpose
# Who may make a key. It works only while its maker still could.
ROLES: dict[str, Role] = {Purpose.CHECKING: Role.VIEWER, Purpose.FILE: Role.TRANSLATOR, Purpose.PAGE: Role.ADMIN}
MAX_KEYS = 100  # of one person in one bank
_USE_PRECISION = timedelta(minutes=5)  # so that reading does not write on every request


def make_key(
    bank: Bank,
    *,
    user: User,
    purpose: str,
    name: str,
    scope: Scope | None = None,
    format: str = "",
    release: bool = False,
    pictures: bool = False,
    other_languages: bool = False,
) -> tuple[Key, str]:
    """Gives the row and the key itself, which cannot be had again."""
    get_bank(user, bank.slug, ROLES[purpose])
    if not (name := clean(name)):
        raise UserError(_("Give it a name."))
    if bank.keys.filter(user=user).count() >= MAX_KEYS:
        raise UserError(_("You have %(count)s keys to this bank. Revoke one first.") % {"count": MAX_KEYS})
    secret = KEY_PREFIX + secrets.token_hex(20)
    key = Key(bank=bank, user=user, purpose=purpose, name=name[:100], digest=digest(secret), ending=secret[-4:])
    scope = scope if scope and purpose != Purpose.CHECKING else Scope.whole(bank)
    key.source_language, key.target_language, key.domain = scope.source_language, scope.target_language, scope.domain
    if purpose == Purpose.FILE:
        key.format, key.release = get_profile(format).name, release
        key.pictures = pictures and not release  # a release comes as it was frozen
    key.other_languages = other_languages and purpose == Purpose.PAGE
    key.save()
    return key, secret


def scope_of(key: Key) -> Scope:
    return Scope(key.bank, key.source_language, key.target_language, key.domain)


def path_of(key: Key, secret: str) -> str:
    if key.purpose == Purpose.FILE:  # some tools go by the ending
        return reverse("keyed:file", args=[secret, file_name(scope_of(key), key.profile)])
    if key.purpose == Purpose.PAGE:
        return reverse("keyed:page", args=[secret])
    return reverse("keyed:check", args=[secret]).removesuffix("check")


def find_key(secret: str, purpose: str) -> Key | None:
    keys = Key.objects.filter(digest=digest(secret), purpose=purpose, user__is_active=True)
    key = keys.select_related("user", "bank").first()
    if key is None:
        return None
    try:
        key.bank = get_bank(key.user, key.bank.slug, ROLES[purpose])
    except (Http404, PermissionDenied):
        return None
    if key.used_at is None or timezone.now() - key.used_at > _USE_PRECISION:
        Key.objects.filter(pk=key.pk).update(used_at=timezone.now())
    return key


def keys_for(bank: Bank, user: User) -> QuerySet[Key]:
    """Those that a person sees and may revoke: their own, and for an admin everyone's."""
    keys = bank.keys.select_related("user")
    return keys if bank.can_manage else keys.filter(user=user)


def lapsed(bank: Bank, keys: list[Key]) -> set[int]:
    """Those whose maker could no longer make them."""
    roles = dict(bank.memberships.values_list("user_id", "role"))
    return {
        key.pk
        for key in keys
        if not key.user.is_superuser
        and not (key.user_id in roles and Role(roles[key.user_id]).covers(ROLES[key.purpose]))
    }
