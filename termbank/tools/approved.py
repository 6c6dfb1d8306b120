"""A bank as those outside it see it: without drafts."""

from collections.abc import Iterator
from dataclasses import replace

from termbank.banks.models import Bank
from termbank.exports.scope import Scope
from termbank.glossary.entries import Entry
from termbank.glossary.status import in_force


class ApprovedScope(Scope):
    def entries(self) -> Iterator[Entry]:
        return filter(None, (approved(entry, self.bank) for entry in super().entries()))


def approved(entry: Entry, bank: Bank) -> Entry | None:
    """With sign-off, nobody has approved a definition in a language that has no approved term."""
    terms = list(filter(in_force, entry.terms))
    if len(terms) == len(entry.terms) and not (bank.sign_off and entry.sections):
        return entry
    languages = {term.language for term in terms}
    sections = {code: section for code, section in entry.sections.items() if code in languages}
    return replace(entry, terms=terms, sections=sections) if terms else None
