"""Who approves which of a bank's languages."""

from collections.abc import Collection
from functools import cache

from django.contrib.auth.models import User
from django.utils import timezone

from termbank.banks.models import Bank, Role
from termbank.glossary.approval import Signer
from termbank.glossary.languages import closest


def signer_for(bank: Bank, user: User | None) -> Signer:
    """Without sign-off, whoever may edit approves. With it, those named do, and admins where nobody is named."""
    name, is_owner = (user.username, user.is_superuser) if user else ("", False)
    # Read afresh, since a job may have held the bank for minutes.
    columns = ("user", "user__is_active", "role", "approves")
    rows = list(Bank.objects.filter(pk=bank.pk).values_list("sign_off", *(f"memberships__{one}" for one in columns)))
    members = {pk: (role, languages) for _required, pk, is_active, role, languages in rows if is_active}
    role, own = members.get(user and user.pk, ("", []))
    if not (rows and rows[0][0]):
        return Signer(name, _today(), lambda language: is_owner or role != Role.VIEWER, is_limited=False)
    named = {language for _role, languages in members.values() for language in languages}
    is_admin = role == Role.ADMIN or is_owner

    @cache
    def approves(language: str) -> bool:
        language = closest(language, bank.languages)
        return language in own or (is_admin and language not in named)

    return Signer(name, _today(), approves, is_admin=is_admin, source=bank.source_language)


def guest_signer(bank: Bank, name: str, languages: Collection[str]) -> Signer:
    """Someone with no account, whom a link lets approve these languages."""
    approves = cache(lambda language: closest(language, bank.languages) in languages)
    return Signer(name, _today(), approves, source=bank.source_language)


def _today() -> str:
    return timezone.localdate().isoformat()
