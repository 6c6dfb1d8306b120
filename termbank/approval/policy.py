"""Whether a bank requires sign-off, who gives it, and how far each language has come."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import Count

from aligner.errors import UserError
from aligner.messages import language_name
from termbank.banks.locking import locked
from termbank.banks.models import Bank, Membership
from termbank.glossary.entries import Approval, Status
from termbank.glossary.languages import closest
from termbank.wording import gettext as _


def require_sign_off(bank: Bank, required: bool) -> None:
    """What is approved stays so, and what waits goes on waiting."""
    with locked(bank):
        bank.sign_off = required
        bank.save(update_fields=["sign_off"])


def name_approver(member: Membership, *, add: Collection[str] = (), remove: Collection[str] = ()) -> None:
    bank = member.bank
    require_own(bank, add)
    with locked(bank):
        row = Membership.objects.filter(pk=member.pk)
        wanted = {*(row.values_list("approves", flat=True).first() or ()), *add} - {*remove}
        member.approves = [language for language in bank.languages if language in wanted]
        row.update(approves=member.approves)


def relabel_approval(bank: Bank, codes: Mapping[str, str]) -> None:
    """Give languages other codes. Call it when `locked`."""
    for rows, name in ((bank.memberships.all(), "approves"), (bank.review_links.all(), "languages")):
        for pk, languages in rows.values_list("pk", name):
            rows.filter(pk=pk).update(**{name: list(dict.fromkeys(codes.get(code, code) for code in languages))})
    for old, new in codes.items():
        bank.notes.filter(language=old).update(language=new)


def require_own(bank: Bank, languages: Collection[str]) -> None:
    for language in languages:
        if language not in bank.languages:
            raise UserError(
                _("%(language)s is not one of this bank's languages.") % {"language": language_name(language)}
            )


def waiting_by_code(bank: Bank) -> dict[str, int]:
    """How many terms wait, by their own language code."""
    return dict(bank.terms.filter(waits=True).values_list("language").annotate(Count("concept")))


@dataclass
class Coverage:
    language: str
    approved: int  # terms in force, even if a change to them waits
    draft: int  # terms that wait, whether they are new or changed
    missing: int  # entries with no usable term


def coverage(bank: Bank, entry_count: int) -> list[Coverage]:
    """An entry has one preferred term in each language in which it has a usable one, so an index can count them."""
    terms, drafts, covered = Counter[str](), Counter[str](), Counter[str]()
    codes: dict[str, list[str]] = {language: [] for language in bank.languages}
    for code, status, count in bank.terms.values_list("language", "status").annotate(count=Count("*")):
        terms[language := closest(code, bank.languages)] += count
        codes.setdefault(language, [])
        if status == Status.PREFERRED:
            covered[language] += count
            codes[language].append(code)
    for language, regional in codes.items():
        if len(regional) > 1:  # one entry may have several of them
            preferred = bank.terms.filter(language__in=regional, status=Status.PREFERRED)
            covered[language] = preferred.aggregate(count=Count("concept", distinct=True))["count"]
    waiting = bank.terms.filter(waits=True).values_list("language", "approval").annotate(count=Count("*"))
    for code, approval, count in waiting:
        drafts[language := closest(code, bank.languages)] += count
        terms[language] -= count * (approval == Approval.DRAFT)
    return [Coverage(one, terms[one], drafts[one], entry_count - covered[one]) for one in codes]
