"""Making banks."""

from collections.abc import Sequence
from itertools import count

from django.contrib.auth.models import User
from django.db import transaction

from aligner.errors import UserError
from termbank.banks.analysis import current_analysis
from termbank.banks.domains import list_domains
from termbank.banks.models import Bank, Membership, Role
from termbank.banks.slugs import slug_of
from termbank.glossary.languages import parse_language
from termbank.wording import gettext as _

MAX_LANGUAGES = 100
_RESERVED_SLUGS = {"new"}


def parse_languages(names: Sequence[str]) -> list[str]:
    languages = list(dict.fromkeys(parse_language(name) for name in names if name.strip()))
    if not languages:
        raise UserError(_("A bank needs a language."))
    if len(languages) > MAX_LANGUAGES:
        raise UserError(_("A bank can have at most %(count)s languages.") % {"count": MAX_LANGUAGES})
    return languages


@transaction.atomic
def create_bank(
    *, name: str, languages: Sequence[str], domain: str = "", guidelines: str = "", user: User | None = None
) -> Bank:
    bank = Bank.objects.create(
        name=name,
        slug=_free_slug(name),
        domain=domain,
        guidelines=guidelines,
        languages=parse_languages(languages),
        analysis=current_analysis(),
    )
    list_domains(bank, [domain])
    if user:
        Membership.objects.create(bank=bank, user=user, role=Role.ADMIN)
    bank.role = Role.ADMIN
    return bank


def _free_slug(name: str) -> str:
    base = slug_of(name) or "bank"
    taken = _RESERVED_SLUGS | set(Bank.objects.filter(slug__startswith=base).values_list("slug", flat=True))
    slugs = (base if number == 1 else f"{base}-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)
