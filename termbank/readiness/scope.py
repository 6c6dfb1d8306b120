"""Limit a glossary to a domain or a search."""

from collections.abc import Iterable

from aligner.text.normalize import fold
from termbank.glossary.entries import Entry, domains_of


def in_domain(text: str, domain: str) -> bool:
    return fold(domain) in map(fold, [text, *domains_of(text)])


def limited(entries: Iterable[Entry], domain: str = "", search: str = "") -> list[Entry]:
    wanted = fold(search)
    return [
        entry
        for entry in entries
        if (not domain or in_domain(entry.domain, domain))
        and (not wanted or any(wanted in fold(term.text) for term in entry.terms))
    ]
