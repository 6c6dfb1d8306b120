"""Whoever signs off, a member or a link's guest, and the entries that are theirs to see."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from termbank.approval.models import ReviewLink, VerdictQuerySet
from termbank.approval.policy import waiting_by_code
from termbank.banks.approvers import guest_signer, signer_for
from termbank.banks.models import Bank, Term
from termbank.banks.search import search_entries
from termbank.glossary.approval import Signer
from termbank.glossary.languages import closest

# It goes into exports with the name. No account's name has a space or a bracket.
THROUGH_A_LINK = "(review link)"


@dataclass(frozen=True)
class Reviewer:
    bank: Bank
    signer: Signer
    user: User | None = None
    link: ReviewLink | None = None

    @classmethod
    def member(cls, bank: Bank, user: User) -> "Reviewer":
        return cls(bank, signer_for(bank, user), user)

    @classmethod
    def guest(cls, link: ReviewLink, name: str) -> "Reviewer":
        return cls(link.bank, guest_signer(link.bank, f"{name} {THROUGH_A_LINK}", link.languages), link=link)

    @property
    def languages(self) -> list[str]:
        return list(filter(self.signer.approves, self.bank.languages))

    def sees(self, language: str) -> bool:
        """A guest sees the link's languages, and one other to judge them by."""
        if self.link is None:
            return True
        bank = self.bank
        beside = bank.target_language if self.link.languages == [bank.source_language] else bank.source_language
        return closest(language, bank.languages) in (beside, *self.link.languages)

    def own_entries(self, ids: Collection[int]) -> list[int]:
        if self.link:
            return sorted(self.link.entries.filter(concept__in=ids).values_list("concept", flat=True))
        # Given the bank as well as many ids, SQLite would read the whole bank.
        rows = self.bank.concepts.model.with_deleted.filter(pk__in=ids).values_list("pk", "bank")
        return sorted(pk for pk, bank in rows if bank == self.bank.pk)

    def verdicts(self) -> VerdictQuerySet:
        own = {"link": self.link, "username": self.signer.name} if self.link else {"user": self.user}
        return self.bank.verdicts.filter(**own).order_by("-pk")

    def waiting_terms(self, language: str = "") -> QuerySet[Term]:
        """In one of the bank's languages, or else in all that they approve."""
        codes = [
            code
            for code in waiting_by_code(self.bank)
            if (closest(code, self.bank.languages) == language if language else self.signer.approves(code))
        ]
        return self.bank.terms.filter(waits=True, language__in=codes)

    def waiting_entries(self, language: str = "", query: str = "") -> Sequence[int]:
        """Oldest first."""
        ids = set(self.waiting_terms(language).values_list("concept", flat=True))
        if self.link:
            ids.intersection_update(self.link.entries.values_list("concept", flat=True))
        if query:
            ids.intersection_update(search_entries(self.bank, query))
        return sorted(ids)
