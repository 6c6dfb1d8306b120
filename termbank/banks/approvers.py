"""Who approves which of a bank's languages."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils import timezone

from termbank.banks.models import Bank, Role
from termbank.glossary.approval import Signer
from termbank.glossary.languages import closest


def signer_for(bank: Bank, user: User | None) -> Signer:
    """Without sign-off, whoever may edit approves. With it, those named do, and admins where nobody is named."""
    name = user.username if user else ""
    if not Bank.objects.filter(pk=bank.pk, sign_off=True).exists():
        return Signer(name, _today(), lambda language: True, is_limited=False)
    members = list(bank.memberships.filter(user__is_active=True).values_list("user", "role", "approves"))
    named = {language for _user, _role, languages in members for language in languages}
    role, own = next(((role, own) for pk, role, own in members if user and pk == user.pk), ("", []))
    is_admin = role == Role.ADMIN or bool(user and user.is_superuser)

    def approves(language: str) -> bool:
        language = closest(language, bank.languages)
        return language in own or (is_admin and language not in named)

    return Signer(name, _today(), approves, is_admin=is_admin)


def guest_signer(bank: Bank, name: str, languages: Collection[str]) -> Signer:
    """Someone with no account, whom a link lets approve these languages."""
    return Signer(name, _today(), lambda language: closest(language, bank.languages) in languages)


def _today() -> str:
    return timezone.localdate().isoformat()
