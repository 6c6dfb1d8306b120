"""A bank as those outside it see it: without drafts."""

from collections.abc import Iterator
from dataclasses import replace

from termbank.exports.scope import Scope
from termbank.glossary.entries import Entry
from termbank.glossary.status import in_force


class ApprovedScope(Scope):
    def entries(self) -> Iterator[Entry]:
        return filter(None, map(approved, super().entries()))


def approved(entry: Entry) -> Entry | None:
    terms = list(filter(in_force, entry.terms))
    if len(terms) == len(entry.terms):
        return entry
    languages = {term.language for term in terms}
    sections = {code: section for code, section in entry.sections.items() if code in languages}
    return replace(entry, terms=terms, sections=sections) if terms else None
