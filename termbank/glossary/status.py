"""What a term's status and approval allow."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Protocol, TypeVar

from termbank.glossary.entries import Approval, Entry, Status, Term

USABLE = (Status.PREFERRED.value, Status.ADMITTED.value)
BANNED = (Status.DEPRECATED.value, Status.FORBIDDEN.value)

_RANKS = {Status.PREFERRED: 0, "": 1, Status.ADMITTED: 2, Status.DEPRECATED: 3, Status.FORBIDDEN: 4}


class Rated(Protocol):
    @property
    def status(self) -> str: ...
    @property
    def approval(self) -> str: ...


R = TypeVar("R", bound=Rated)


def is_usable(term: Rated) -> bool:
    return term.status not in BANNED


def names_concept(term: Rated) -> bool:
    """A deprecated term still turns up in texts with this sense. A forbidden one never had it."""
    return term.status != Status.FORBIDDEN


def in_force(term: Rated) -> bool:
    """Machines and checks go by these alone."""
    return term.approval != Approval.DRAFT


def with_drafts(entries: Iterable[Entry]) -> Iterator[Entry]:
    """For someone who asks for drafts: as if each draft term were approved. A drafted change is still no part of it."""
    for entry in entries:
        if all(map(in_force, entry.terms)):
            yield entry
        else:
            yield replace(entry, terms=[replace(term, approval=Approval.APPROVED.value) for term in entry.terms])


def rank(term: Rated) -> int:
    return _RANKS[term.status]


def best_first(terms: Iterable[R]) -> list[R]:
    """Preferred terms first and forbidden ones last; otherwise in the order given."""
    return sorted(terms, key=rank)


def by_language(entry: Entry) -> dict[str, list[Term]]:
    """An entry's terms, with the best of each language first."""
    groups: dict[str, list[Term]] = {}
    for term in entry.terms:
        groups.setdefault(term.language, []).append(term)
    for terms in groups.values():
        if len(terms) > 1:
            terms.sort(key=rank)
    return groups


def settle(entry: Entry, earlier: Mapping[int | None, Term] = {}) -> None:
    """Give every term a status and an approval, and each language with a usable term exactly one preferred one.

    `earlier` has the terms as they were, by id: one that has just been made preferred beats the one that was.
    Where a language has lost its preferred term, the oldest synonym takes its place.
    """

    def claim(term: Term) -> tuple[object, ...]:
        was = earlier.get(term.id)
        led = was is not None and was.status == Status.PREFERRED
        if term.status == Status.PREFERRED:
            return 0, led, was is not None and was.language != term.language
        return 1, not in_force(term), led, rank(term)

    leaders: dict[str, Term] = {}
    for term in entry.terms:
        term.approval = term.approval or Approval.APPROVED.value
        if is_usable(term):
            leader = leaders.setdefault(term.language, term)
            if leader is not term and claim(term) < claim(leader):
                leaders[term.language] = term
    for term in entry.terms:
        if is_usable(term):
            term.status = Status.PREFERRED.value if leaders[term.language] is term else Status.ADMITTED.value
